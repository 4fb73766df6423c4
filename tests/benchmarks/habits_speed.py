"""What catchphrases and the session cost, as ratios of CPU time in one run: python -m tests.benchmarks.habits_speed

Each turn is cleaned first, and the session is timed on the cleaner's recorded answers. Run one view a process, as the
second finds warm caches: `text`, or `kana`.
"""

import gc
import sys

from habitstream import HabitStream
from habitstream.repairs.window import Window
from tests.benchmarks.speed import timed, tokenise, whole_turn
from tests.shared import scorer, speech_turns


class Cleaned:
    """A window that has done its work on one turn."""

    raw, pauses = "", ()

    def __init__(self, window, text):
        window.feed(text)
        self.settled_units, self._pending = list(window.settled_units), window.pending_units()
        window.finish()
        self.stable, self._result, self._units = window.stable, window.result(), window.settled_units

    def feed(self, text):
        pass

    def finish(self):
        self.settled_units, self._pending = self._units, []

    def pending_units(self):
        return self._pending

    def result(self):
        return self._result


def cost(session, text):
    session._window = Cleaned(Window(session._repairs), text)
    return timed(whole_turn, session, text)


def from_a_cold_start(stream, turns):
    sessions, spent, unit = {user: stream.session(user) for user, _ in turns}, 0.0, 0.0
    for start in range(0, len(turns), 100):
        batch = turns[start : start + 100]
        unit += timed(tokenise, [text for _, text in batch])
        spent += sum(cost(sessions[user], text) for user, text in batch)
    return spent / unit


def veteran_against_newcomers(stream, turns):
    veteran, newcomers = stream.session(None), {user: stream.session(None) for user, _ in turns}
    for _, text in turns:
        whole_turn(veteran, text)
    old, new = [], []
    for index, (user, text) in enumerate(turns):
        pair = [(old, veteran), (new, newcomers[user])]
        for times, session in pair if index % 2 else reversed(pair):  # the second finds warm caches
            times.append(cost(session, text))
    return sum(old) / sum(new)


if __name__ == "__main__":
    view = sys.argv[1] if sys.argv[1:] else "text"
    turns, stream = [(turn["user"], scorer().view(turn, view)[0]) for turn in speech_turns()], HabitStream()
    gc.freeze()  # or else a collection would charge a turn for walking the corpus
    print(f"a turn, {view}: {from_a_cold_start(stream, turns):.2f} T")
    print(f"with {len(turns):,} turns behind: {veteran_against_newcomers(stream, turns):.2f}x a new user's")
