// Draws updates. What a user said only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

const KEPT_TURNS = 200;
const FULL_BAR = 5; // the score that fills a bar, until one passes it
const habitRows = new Map();

export function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function showStatus(text, connected) {
  byId("status").textContent = text;
  byId("status").classList.toggle("connected", connected);
}

export function showNotice(text) {
  byId("notice").textContent = text;
}

export function showUpdate(reply, endsTurn) {
  const transcript = byId("transcript");
  const following = transcript.scrollHeight - transcript.scrollTop - transcript.clientHeight < 60;
  byId("live").replaceChildren(...(endsTurn ? [] : marked(reply)));
  if (endsTurn && reply.raw) {
    byId("turns").appendChild(element("li")).append(...marked(reply));
    if (byId("turns").childElementCount > KEPT_TURNS) byId("turns").firstChild.remove();
    showNotice(reply.save_error ? `Not saved. ${reply.save_error}` : "");
  }
  byId("welcome").hidden = Boolean(reply.raw || byId("turns").firstChild);
  if (following) transcript.scrollTop = transcript.scrollHeight;
  showHabits(reply.catchphrases);
  byId("hint").textContent = reply.hint;
  byId("no-hint").hidden = Boolean(reply.hint);
}

export function clear() {
  byId("turns").replaceChildren();
  showNotice("");
  showUpdate({ raw: "", stable: "", removed: [], catchphrases: [], hint: "" }, true);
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
    pieces.push(element("del", span.text, { title: `Confidence ${Math.round(span.confidence * 100)}%` }));
    position = span.end;
  }
  keepUntil(letters.length);
  return pieces.filter((piece) => piece.textContent);
}

/** Rows last while their phrase does, so that a bar slides to its new length. */
function showHabits(catchphrases) {
  for (const [phrase, row] of habitRows) {
    if (catchphrases.some((habit) => habit.phrase === phrase)) continue;
    row.remove();
    habitRows.delete(phrase);
  }
  catchphrases.forEach((habit, rank) => {
    if (!habitRows.has(habit.phrase)) habitRows.set(habit.phrase, habitRow(habit.phrase));
    const row = habitRows.get(habit.phrase);
    const present = byId("habits").children[rank] ?? null;
    if (present !== row) byId("habits").insertBefore(row, present);
    const [, score, bar, reason] = row.children;
    score.textContent = habit.score.toFixed(2);
    bar.style.width = `${(100 * habit.score) / Math.max(1.1 * catchphrases[0].score, FULL_BAR)}%`;
    reason.textContent = explained(habit);
  });
  byId("no-habits").hidden = catchphrases.length > 0;
}

function explained({ count, rate, population_rate: others, factors }) {
  const short = (number) => Number(number.toPrecision(2));
  const product = Object.entries(factors).map(([name, value]) => `${name} ${short(value)}`).join(" × ");
  return `Said ${count} times: ${short(rate)} in 100 turns, others ${short(others)}.\n${product}`;
}

function habitRow(phrase) {
  const row = element("li");
  row.append(
    element("b", phrase, { lang: "ja" }),
    element("data", "", { title: "Score" }),
    element("div", "", { className: "bar" }),
    element("p", "", { className: "note" }),
  );
  return row;
}
