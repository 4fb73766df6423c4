// What can talk besides the keyboard. Each speaks into a link until its signal aborts.

const LETTER_MS = 70;
const UNIT_MS = 200;
const TURN_MS = 600;
const SILENCE_MS = 1200; // after a final, this ends a spoken turn

export const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

const PROBLEMS = {
  "not-allowed": "The microphone is blocked. It needs your permission, and a page on https or localhost.",
  "audio-capture": "No microphone was found.",
  network: "The browser cannot reach its speech service.",
};

/** Plays turns as a recogniser would give them: growing interims, and a final at each pause. */
export async function play(turns, link, signal) {
  const stoppedAfter = (ms) => new Promise((resolve) => setTimeout(() => resolve(signal.aborted), ms));
  signal.onabort = () => link.send("end_turn");
  for (const { text, topic } of turns) {
    for (const unit of text.split(/(?<=[、。？！])/)) {
      let heard = "";
      for (const letter of unit) {
        link.send("preview", (heard += letter));
        if (await stoppedAfter(LETTER_MS)) return;
      }
      link.send("end_unit", unit);
      if (await stoppedAfter(UNIT_MS)) return;
    }
    link.send("end_turn", "", topic);
    if (await stoppedAfter(TURN_MS)) return;
  }
}

/** Listens through the browser's recogniser. Rejects with a message for the visitor if that fails. */
export function listen(link, signal) {
  const recognition = Object.assign(new Recognition(), { lang: "ja-JP", continuous: true, interimResults: true });
  let silence;
  let finals = 0;
  let interim = "";
  const endTurn = () => {
    clearTimeout(silence);
    link.send("end_turn", interim);
    interim = "";
  };
  recognition.onresult = ({ results }) => {
    if (signal.aborted) return;
    clearTimeout(silence);
    while (results[finals]?.isFinal) link.send("end_unit", results[finals++][0].transcript.trim());
    interim = [...results].slice(finals).map((result) => result[0].transcript.trim()).join("");
    if (interim) link.send("preview", interim);
    else silence = setTimeout(endTurn, SILENCE_MS);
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
