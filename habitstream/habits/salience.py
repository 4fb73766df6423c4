"""The default method: how far a phrase's count lies above chance, weighed by how much a listener notices it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from habitstream.habits.families import one_of_each_family
from habitstream.habits.method import Catchphrase
from habitstream.habits.phrases import Unit
from habitstream.habits.population import Population
from habitstream.habits.profile import FADE, Entry, Profile
from habitstream.habits.tally import Tally

KEEP = 0.5  # a phrase is gained at a score of 1, and kept down to this
FEWEST_TURNS = 4  # that hold the phrase
LEAST_RATIO = 3  # of the user's rate to the population's, to gain a phrase
SILENCE = 12  # a habit is lost when its own rate promised so many uses and none came
MOST_CATCHPHRASES = 8
SPOKEN_DENSITY = 0.087  # phrases a syllable. Where people use fewer, as in chat, each stands out more.


class Settings(NamedTuple):
    """The numbers that labels chose. tests/benchmarks/habits.py cross-validates the choice."""

    shape: float = 15  # of the gamma distribution of plain speakers' rates round the population's
    chance: float = 0.2  # uses that anybody may make of any phrase
    marker: float = 11.5  # the surprise, times the root of the length, that each kind of phrase needs
    ending: float = 20
    plain: float = 40


@dataclass
class _Watch:
    """The phrases of a profile that scored at least KEEP. A score only falls until its phrase is said again."""

    turn: int = 0
    keys: set[str] = field(default_factory=set)
    reported: set[str] = field(default_factory=set)  # at the end of the last turn


class Salience:
    """Scores phrases by the deviance of their faded counts under a gamma-Poisson model of a plain speaker."""

    def __init__(self, population: Population, settings: Settings | None = None) -> None:
        self.rate = population.rate
        self._shape, self._chance, marker, ending, plain = settings or Settings()
        density = min(max(population.density / SPOKEN_DENSITY, 0.7), 1)
        needed = {"marker": marker, "ending": ending, "adverb": ending, "plain": plain}
        self.weights = {kind: 1 / (density * surprise) for kind, surprise in needed.items()}
        self._watches: WeakKeyDictionary[Profile, _Watch] = WeakKeyDictionary()

    def scorer(self, profile: Profile) -> "_Scorer":
        return _Scorer(self, profile, self._watches.setdefault(profile, _Watch()))

    def surprise(self, uses: float, expected: float) -> float:
        """Return the log-likelihood ratio, in nats, of the user's own rate against the population's."""
        expected += self._chance
        if uses <= expected:
            return 0.0
        shape = self._shape
        return uses * math.log(uses / expected) - (uses + shape) * math.log((uses + shape) / (expected + shape))


class _Scorer:
    def __init__(self, method: Salience, profile: Profile, watch: _Watch) -> None:
        self._method, self._profile, self._watch = method, profile, watch
        self._open_keys: set[str] = set()  # of the open turn: those that moved, and those that scored at least KEEP

    def moved(self, text: str, unit: Unit, step: int) -> None:
        self._open_keys.update([phrase.key for phrase in unit.phrases])

    def end_turn(self, topic: str | None, counted: bool) -> None:
        self._open_keys = set()

    def catchphrases(self, turn: Tally) -> list[Catchphrase]:
        profile, watch, method = self._profile, self._watch, self._method
        if watch.turn != profile.turns:
            watch.keys.update(profile.said_since(watch.turn))
            watch.turn = profile.turns
        turns, exposure = profile.totals_after(turn)
        watched, held = set(), {}
        for key in watch.keys | self._open_keys:
            entry, is_open = profile.entries.get(key), key in turn.counts
            if entry is None or entry.turns + is_open < FEWEST_TURNS:
                continue
            rate = method.rate(key)
            expected = rate * exposure
            if is_open:
                if entry.peaks[0] + sum(turn.counts[key].values()) <= 2 * expected:
                    continue  # too few even without fading, as most are
                entry = profile.entry_after(key, turn)
            faded = FADE ** (turns - entry.last_turn)
            uses = entry.peaks[0] * faded
            if uses <= 2 * expected:
                continue
            usual = entry.spellings[0][0]
            surprise, length, kind = method.surprise(uses, expected), math.sqrt(len(key)), method.weights[usual.kind]
            if (score := surprise * length * kind) < KEEP:
                continue
            watched.add(key)
            if self._earned(entry, rate, 1 / (length * kind)) and not _fell_silent(entry, exposure, faded):
                in_100_turns = 100 * (1 - FADE) / (1 - FADE**turns)
                factors = {"surprise": surprise, "length": length, "kind": kind}
                rates = uses * in_100_turns, expected * in_100_turns
                held[key] = Catchphrase(usual.spelling, score, entry.times, *rates, factors)
        if len(held) > 1:
            held = one_of_each_family(held, watch.reported)
        if turn.syllables:
            self._open_keys &= watched
        else:
            watch.keys, watch.reported = watched, set(held)
        return list(held.values())[:MOST_CATCHPHRASES]

    def _earned(self, entry: Entry, rate: float, needed: float) -> bool:
        """Whether the phrase was gained at one of its last uses and kept since. This needs no state but the counts."""
        peaks, surprise = entry.peaks, self._method.surprise
        for index in range(0, min(len(peaks), 2 * (entry.turns - FEWEST_TURNS + 1)), 2):
            uses, expected = peaks[index], rate * peaks[index + 1]
            if uses >= LEAST_RATIO * expected and surprise(uses, expected) >= needed:
                return True
            if surprise(uses - 1, expected) < KEEP * needed:
                break
        return False


def _fell_silent(entry: Entry, exposure: float, faded: float) -> bool:
    uses, then = entry.peaks[:2]
    return uses * (exposure - then * faded) > SILENCE * max(then, 1_000)  # twenty turns are too few to promise a rate
