// What the page says about itself. Problems stand beside the text box, where a phone shows them too.

import { byId, setText } from "./dom.js";

let advice = ""; // about the connection, for as long as its trouble lasts
let notice = ""; // about the last thing that the visitor did

export function showTrouble(trouble) {
  setText("status", trouble?.status ?? "Connected");
  byId("status").classList.toggle("connected", !trouble);
  advice = trouble?.advice.trim() ?? "";
  showNotice(notice);
}

export function showNotice(text) {
  notice = text;
  setText("notice", [advice, notice].filter(Boolean).join("\n"));
}

export function showKeeping(user, records) {
  const profile = user
    ? "Counts of short phrases are saved under this id. Samples play without it."
    : "Without an id, catchphrases last only while this page stays connected.";
  setText("keeping", records ? profile : `${profile} No transcript is saved.`);
  byId("recording").hidden = !records;
}
