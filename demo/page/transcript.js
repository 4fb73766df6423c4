// Draws the turns: as they were said, with their cuts, and as clean text.

import { byId, element, setText } from "./dom.js";

const KEPT_TURNS = 200; // in the transcript. The clean text keeps them all
let cleanTurns = [];

export function showTurn(reply, endsTurn) {
  if (endsTurn && reply.raw) cleanTurns.push(reply.text);
  following("transcript", () => {
    byId("live").replaceChildren(...(endsTurn ? [] : marked(reply)));
    if (endsTurn && reply.raw) byId("turns").appendChild(element("li")).append(...marked(reply));
    if (byId("turns").childElementCount > KEPT_TURNS) byId("turns").firstChild.remove();
  });
  const clean = [...cleanTurns, endsTurn ? "" : reply.text].filter(Boolean).join("\n");
  if (clean !== byId("clean").textContent) setText("copy", "Copy");
  following("clean", () => setText("clean", clean));
  byId("copy").disabled = !clean;
}

/** Shows each [text, label] as a turn that the service has yet to answer. */
export function showWaiting(turns) {
  const rows = turns.map(([text, label]) => {
    const row = element("li", text);
    row.append(element("small", label, { lang: "en" }));
    return row;
  });
  following("transcript", () => byId("waiting").replaceChildren(...rows));
}

export function clearTranscript() {
  cleanTurns = [];
  byId("turns").replaceChildren();
  showTurn({ raw: "" }, true);
}

export async function copyCleanText() {
  try {
    await navigator.clipboard.writeText(byId("clean").textContent);
    setText("copy", "Copied");
  } catch {
    getSelection().selectAllChildren(byId("clean")); // a page on plain http has no clipboard
    setText("copy", "Selected: now copy it");
  }
}

/** Makes a change, and keeps the end of a box in view unless the visitor has scrolled away from it. */
function following(id, change) {
  const box = byId(id);
  const wasAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
  change();
  if (wasAtEnd) box.scrollTop = box.scrollHeight;
}

/** Returns the raw text as stable, interim and removed pieces. Offsets count code points, so strings become arrays. */
function marked({ raw, stable, removed }) {
  const letters = [...raw];
  const pieces = [];
  let stableLeft = [...stable].length;
  let position = 0;
  const keepUntil = (end) => {
    const split = Math.min(end, position + stableLeft);
    stableLeft -= split - position;
    pieces.push(element("span", letters.slice(position, split).join(""), { className: "stable" }));
    pieces.push(element("span", letters.slice(split, end).join(""), { className: "interim" }));
  };
  for (const span of removed) {
    keepUntil(span.start);
    const title = `A ${span.kind}, with ${Math.round(span.confidence * 100)}% confidence`;
    pieces.push(element("del", span.text, { className: span.kind, title }));
    position = span.end;
  }
  keepUntil(letters.length);
  return pieces.filter((piece) => piece.textContent);
}
