// Connects the controls to a link.

import { Link } from "./link.js";
import { Recognition, listen, play } from "./speakers.js";
import { byId, clear, element, showNotice, showStatus, showUpdate } from "./view.js";

// A fragment is never sent to a server, so #user=ID&token=TOKEN stays out of the page's access log.
const given = new URLSearchParams(location.hash.slice(1));
const token = given.get("token");
let link;
let speaker = null; // the sample or microphone that is talking

function startOver(user) {
  speaker?.abort();
  link?.close();
  clear();
  byId("text").value = "";
  byId("user").value = user;
  byId("keeping").textContent = user
    ? "Counts of short phrases are saved under this id. Transcripts are not."
    : "Without an id, nothing is saved.";
  link = new Link(user, token, { status: showStatus, notice: showNotice, update: showUpdate });
}

/** Makes a button start and stop `talk(signal)`. Only one speaker talks at a time. */
function toggles(button, talk, prepare = () => {}) {
  button.setAttribute("aria-pressed", false);
  button.onclick = async () => {
    const wasTalking = button.getAttribute("aria-pressed") === "true";
    speaker?.abort();
    if (wasTalking) return;
    prepare();
    const own = (speaker = new AbortController());
    own.signal.addEventListener("abort", () => button.setAttribute("aria-pressed", false));
    button.setAttribute("aria-pressed", true);
    await talk(own.signal).catch((error) => showNotice(error.message));
    own.abort();
  };
}

function sendTyped(type) {
  speaker?.abort();
  link.send(type, byId("text").value);
  if (type !== "preview") byId("text").value = "";
  byId("text").focus();
}

byId("text").oninput = () => sendTyped("preview");
byId("pause").onclick = () => sendTyped("end_unit");
byId("say").onsubmit = (event) => {
  event.preventDefault();
  sendTyped("end_turn");
};
byId("who").onsubmit = (event) => {
  event.preventDefault();
  startOver(byId("user").value.trim());
};
window.onhashchange = () => location.reload();

if (Recognition) {
  byId("speak").hidden = false;
  byId("speech-note").textContent =
    "Speak uses your browser's speech recognition, which may send the audio to the browser's maker.";
  toggles(byId("speak"), (signal) => listen(link, signal));
}

byId("user").readOnly = Boolean(token);
startOver(given.get("user") ?? "");

// A sample is nobody's speech, so it plays anonymously, which a user's token does not allow.
byId("samples").hidden = Boolean(token && given.get("user"));
for (const { name, turns } of await (await fetch("samples.json")).json()) {
  const button = byId("samples").appendChild(element("button", name));
  toggles(button, (signal) => play(turns, link, signal), () => startOver(""));
}
