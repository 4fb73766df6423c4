// Draws the catchphrases and the style hint, and says why they are what they are.

import { byId, element, setText } from "./dom.js";

const FULL_BAR = 1000; // the score that fills a bar, until one passes it. Bars are logarithmic
const WITHHELD = {
  hesitation: "is a hesitation, which an agent should not copy",
  informal: "is too informal for a polite agent to echo",
  unlisted: "is not on the list of phrases that are fit for an agent",
  denied: "is a phrase that this service was told not to echo",
};
const habitRows = new Map();
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;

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
    score.textContent = `score ${rounded(habit.score)}`;
    const full = Math.max(catchphrases[0].score, FULL_BAR);
    bar.style.width = `${(100 * Math.log1p(habit.score)) / Math.log1p(full)}%`;
    reason.textContent = explained(habit);
  });
  byId("no-habits").hidden = catchphrases.length > 0;
}

function explained({ count, turns, rate, population_rate: others }) {
  const said = turns > 1 ? `Said ${count} times, in ${turns} turns.` : `Said ${count} times.`;
  if (rate > 100 * others) return `${said} Other people hardly ever say it.`;
  return `${said} That is about ${rounded(rate / others)} times as often as other people say it.`;
}

function habitRow(phrase) {
  const row = element("li");
  row.append(
    element("b", phrase, { lang: "ja" }),
    element("data"),
    element("div", "", { className: "bar" }),
    element("p", "", { className: "note" }),
  );
  return row;
}
