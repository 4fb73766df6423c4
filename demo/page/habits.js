// Draws the catchphrases and the style hint, and says why they are what they are.

import { byId, element, setText } from "./dom.js";

const FULL_BAR = 5; // the score that fills a bar, until one passes it
const WITHHELD = {
  hesitation: "is a hesitation, which an agent should not copy",
  informal: "is too informal for a polite agent to echo",
  unlisted: "is not on the list of phrases that are fit for an agent",
  denied: "is a phrase that this service was told not to echo",
};
const habitRows = new Map();

export function showHabits({ catchphrases, hint }) {
  showRows(catchphrases);
  setText("hint", hint);
  setText("no-hint", hint ? "" : whyNoHint(catchphrases));
}

export function showForgotten(isForgotten) {
  byId("forgotten").hidden = !isForgotten;
}

function whyNoHint(catchphrases) {
  if (!catchphrases.length) return "Empty, because there is no catchphrase yet.";
  if (catchphrases.some(({ withheld }) => !withheld)) return "Empty until this turn ends.";
  const reasons = catchphrases.map(({ phrase, withheld }) => `「${phrase}」 ${WITHHELD[withheld]}`);
  return `Empty, because ${reasons.join(", and ")}.`;
}

/** Rows last while their phrase does, so that a bar slides to its new length. */
function showRows(catchphrases) {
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

function explained({ count, turns, rate, population_rate: others }) {
  const said = turns ? `Said ${count} times, in ${turns} ${turns > 1 ? "turns" : "turn"}.` : `Said ${count} times.`;
  if (rate > 100 * others) return `${said} Other people hardly ever say it.`;
  return `${said} That is about ${Number((rate / others).toPrecision(2))} times as often as other people say it.`;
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
