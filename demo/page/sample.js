// Plays turns as a recogniser would give them: growing interims, and a final at each pause.

const LETTER_MS = 70;
const UNIT_MS = 200;
const TURN_MS = 600;

/** Speaks into the link until the signal aborts, which ends the turn with the words so far. */
export async function play(turns, link, signal, isPaused) {
  let heard = "";
  const stoppedAfter = async (ms) => {
    do await new Promise((resolve) => setTimeout(resolve, ms));
    while (isPaused() && !signal.aborted);
    return signal.aborted;
  };
  signal.onabort = () => link.send("end_turn", heard);
  for (const { text, topic } of turns) {
    for (const unit of text.split(/(?<=[、。？！])/)) {
      for (const letter of unit) {
        link.send("preview", (heard += letter));
        if (await stoppedAfter(LETTER_MS)) return;
      }
      heard = "";
      link.send("end_unit", unit);
      if (await stoppedAfter(UNIT_MS)) return;
    }
    link.send("end_turn", "", topic);
    if (await stoppedAfter(TURN_MS)) return;
  }
}
