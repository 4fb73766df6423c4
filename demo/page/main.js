// Connects the controls to a link.

import { readAddress, writeAddress } from "./address.js";
import { byId, element } from "./dom.js";
import { showForgotten, showHabits } from "./habits.js";
import { Link } from "./link.js";
import { Recognition, listen } from "./microphone.js";
import { play } from "./sample.js";
import setup from "./setup.js";
import { showKeeping, showNotice, showTrouble } from "./status.js";
import { clearTranscript, copyCleanText, showTurn, showWaiting } from "./transcript.js";
import { CONNECTING } from "./troubles.js";

const box = byId("text");
let links = []; // earlier ones stay while they have turns to deliver
let link;
let token;
let isStalled = false;
let speaker = null; // the sample or microphone that is talking

const listener = {
  trouble(trouble) {
    isStalled = Boolean(trouble?.advice);
    showTrouble(trouble);
    listener.waiting();
  },
  forgotten: () => showForgotten(true),
  update(reply, endsTurn) {
    showTurn(reply, endsTurn);
    showHabits(reply);
    if (reply.save_error) showNotice(`That turn is not saved yet. ${reply.save_error}`);
  },
  rejected(text, reason) {
    box.value = text + box.value;
    showNotice(reason);
  },
  waiting() {
    links = links.filter((other) => other === link || other.waitingTurns.length);
    const label = (other) => (other.user === link.user ? "waiting" : `waiting, as ${other.user || "nobody"}`);
    const rows = links.flatMap((other) => other.waitingTurns.map((text) => [text, label(other)]));
    showWaiting(isStalled && link.openText ? [...rows, [link.openText, "waiting, not ended"]] : rows);
  },
};

function startConversation(user) {
  stopSpeaker();
  box.value = (link?.openText ?? "") + box.value;
  link?.retire();
  byId("user").value = user;
  links.push((link = new Link(byId("user").value, token, listener)));
  writeAddress(link.user, token);
  clearTranscript();
  showHabits({ catchphrases: [], hint: "" });
  showForgotten(false);
  listener.trouble(CONNECTING);
  showKeeping(link.user, setup.records);
  link.configure(byId("fillers").checked);
  sendTyped("preview");
}

function followAddress() {
  const given = readAddress();
  token = given.token;
  byId("user").readOnly = Boolean(token);
  // A sample is nobody's speech, so it plays anonymously, which a user's token does not allow.
  byId("samples").hidden = Boolean(token && given.user);
  if (link?.user === given.user) link.useToken(token);
  else startConversation(given.user);
}

/** Whatever is sent next goes to the id on screen, whether or not the visitor confirmed it. */
function useShownId() {
  if (byId("user").value !== link.user) startConversation(byId("user").value.trim());
}

function sendTyped(type) {
  useShownId();
  const length = [...(link.openText + box.value)].length;
  if (length > setup.longestTurn) {
    const [most, given] = [setup.longestTurn, length].map((number) => number.toLocaleString("en"));
    showNotice(`A turn is limited to ${most} characters, and this one has ${given}. Shorten it to send it.`);
    link.send("preview");
    return;
  }
  showNotice("");
  link.send(type, box.value);
  if (type !== "preview") box.value = "";
}

/** Makes a button start and stop `talk(speaker)`. Only one speaker talks at a time. */
function toggles(button, isSample, talk) {
  button.setAttribute("aria-pressed", false);
  button.onclick = async () => {
    const wasTalking = speaker?.button === button;
    stopSpeaker();
    if (wasTalking) return;
    if (isSample) startConversation("");
    else useShownId();
    const own = (speaker = { button, isSample, isPaused: false, control: new AbortController() });
    button.setAttribute("aria-pressed", true);
    showControls();
    await talk(own).catch((error) => showNotice(error.message));
    if (speaker === own) stopSpeaker();
  };
}

function stopSpeaker() {
  speaker?.control.abort();
  speaker?.button.setAttribute("aria-pressed", false);
  speaker = null;
  showControls();
}

function showControls() {
  const forSample = speaker?.isPaused ? "Resume" : "Pause";
  byId("pause").textContent = speaker?.isSample ? forSample : "Mark a pause";
  byId("pause").disabled = speaker?.isSample === false;
  byId("end").disabled = Boolean(speaker);
}

box.oninput = () => {
  stopSpeaker();
  sendTyped("preview");
};
byId("say").onsubmit = (event) => {
  event.preventDefault();
  sendTyped("end_turn");
  box.focus();
};
byId("pause").onclick = () => {
  if (speaker) {
    speaker.isPaused = !speaker.isPaused;
    showControls();
  } else {
    sendTyped("end_unit");
    box.focus();
  }
};
byId("fillers").onchange = () => {
  link.configure(byId("fillers").checked);
  if (!speaker) sendTyped("preview");
  if (link.openText && !speaker) showNotice("This turn has begun, so the switch takes effect from the next.");
};
byId("copy").onclick = copyCleanText;
byId("user").oninput = stopSpeaker;
byId("user").onchange = useShownId;
byId("who").onsubmit = (event) => {
  event.preventDefault();
  startConversation(byId("user").value.trim());
};
window.onhashchange = followAddress;
window.onbeforeunload = (event) => {
  if (links.some((other) => other.waitingTurns.length)) event.preventDefault();
};

if (Recognition) {
  byId("speak").hidden = false;
  byId("speech-note").textContent =
    "Speak uses your browser's speech recognition, which may send the audio to the browser's maker.";
  toggles(byId("speak"), false, (own) => listen(link, own.control.signal));
}
for (const { name, turns } of setup.samples) {
  const button = byId("samples").appendChild(element("button", name));
  toggles(button, true, (own) => play(turns, link, own.control.signal, () => own.isPaused));
}
byId("fillers").checked = setup.removesFillers;
followAddress();
