// Listens through the browser's own speech recognition.

const SILENCE_MS = 1200; // after a final, this ends a spoken turn
const IS_ANDROID = /Android/.test(navigator.userAgent);

export const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

const PROBLEMS = {
  "not-allowed": "The microphone is blocked. It needs your permission, and a page on https or localhost.",
  "audio-capture": "No microphone was found.",
  network: "The browser cannot reach its speech service.",
};

/** Speaks into the link until the signal aborts. Rejects with a message for the visitor if recognition fails. */
export function listen(link, signal) {
  const recognition = Object.assign(new Recognition(), { lang: "ja-JP", continuous: true, interimResults: true });
  let silence;
  let hasInterims = false;
  let sentUnits = 0;
  let sentLetters = 0; // of the next unit, if a turn ended inside it
  let tail = "";
  const endTurn = () => {
    clearTimeout(silence);
    link.send("end_turn", tail);
    sentLetters += tail.length;
    tail = "";
  };
  recognition.onresult = (event) => {
    if (signal.aborted) return;
    clearTimeout(silence);
    const results = [...event.results];
    const isTalking = results.some((result) => !result.isFinal);
    hasInterims ||= isTalking;
    const units = IS_ANDROID || !hasInterims ? cumulativeUnits(results) : separateUnits(results);
    while (sentUnits < units.length - 1) {
      link.send("end_unit", units[sentUnits++].slice(sentLetters));
      sentLetters = 0;
    }
    tail = (units[sentUnits] ?? "").slice(sentLetters);
    link.send("preview", tail);
    if (!isTalking) silence = setTimeout(endTurn, SILENCE_MS);
  };
  signal.onabort = () => {
    endTurn();
    recognition.abort();
  };
  return new Promise((resolve, reject) => {
    recognition.onerror = ({ error }) => {
      if (error !== "no-speech" && error !== "aborted") {
        reject(new Error(PROBLEMS[error] ?? `Speech recognition failed: ${error}.`));
      }
    };
    recognition.onend = resolve;
    recognition.start();
  });
}

const wordsOf = (result) => result[0].transcript.trim();

/** Returns the text of each final, and last the interims, which may still change. */
function separateUnits(results) {
  const interims = results.filter((result) => !result.isFinal);
  return [...results.filter((result) => result.isFinal).map(wordsOf), interims.map(wordsOf).join("")];
}

/** Chrome on Android calls its interims final, and each holds the whole utterance so far. The last may still change. */
function cumulativeUnits(results) {
  const spoken = results.filter(wordsOf);
  return spoken.filter((result, index) => !spoken[index + 1] || !replaces(spoken[index + 1], result)).map(wordsOf);
}

function replaces(later, earlier) {
  if (IS_ANDROID && earlier[0].confidence === 0) return true; // its mark of an interim
  const [before, after] = [earlier, later].map((result) => wordsOf(result).replace(/\s/g, ""));
  return after.startsWith(IS_ANDROID ? before.slice(0, Math.ceil(before.length / 2)) : before); // it revises endings
}
