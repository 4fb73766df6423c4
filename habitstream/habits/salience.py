"""The default method: how far a phrase's count lies above chance, weighed by how much a listener notices it."""

import math
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from habitstream.habits.method import Catchphrase
from habitstream.habits.phrases import Unit
from habitstream.habits.population import Population
from habitstream.habits.profile import FADE, Entry, Profile
from habitstream.habits.tally import Tally

KEEP = 0.55  # a phrase is gained at a score of 1, and kept down to this
FEWEST_TURNS = 4  # that hold the phrase
MOST_CATCHPHRASES = 8
SILENCE = 12  # a habit is lost when its own rate promised so many uses and none came
WHOLE = 0.7  # an extension with this share of a phrase's uses takes its place


@dataclass(frozen=True)
class Settings:
    """The model's free numbers. The defaults are those that tests/benchmarks/habits.py chooses on all speakers."""

    shape: float = 30  # of the gamma distribution of plain speakers' rates round the population's
    chance: float = 0.4  # uses that anybody may make of any phrase
    word: float = 16  # the surprise, times the root of the length, that an adverb or interjection needs
    ending: float = 26
    plain: float = 45


@dataclass
class _Watch:
    """The phrases of a profile that scored at least KEEP. A score only falls until its phrase is said again."""

    turn: int = 0
    keys: set[str] = field(default_factory=set)


class Salience:
    """Scores phrases by the deviance of their faded counts under a gamma-Poisson model of a plain speaker."""

    def __init__(self, population: Population, settings: Settings = Settings()) -> None:  # noqa: B008, RUF100
        self.population = population
        self.settings = settings
        self.weights = {"word": 1 / settings.word, "ending": 1 / settings.ending, "plain": 1 / settings.plain}
        self._watches: WeakKeyDictionary[Profile, _Watch] = WeakKeyDictionary()

    def scorer(self, profile: Profile) -> "_Scorer":
        return _Scorer(self, profile, self._watches.setdefault(profile, _Watch()))

    def surprise(self, uses: float, expected: float) -> float:
        """Return the log-likelihood ratio, in nats, of the user's own rate against the population's."""
        expected += self.settings.chance
        if uses <= expected:
            return 0.0
        shape = self.settings.shape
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
        watched, held = set(), []
        for key in watch.keys | self._open_keys:
            entry = profile.entries.get(key)
            if entry is None or entry.turns + (key in turn.counts) < FEWEST_TURNS:
                continue
            if key in turn.counts:
                entry = profile.entry_after(key, turn)
            faded = FADE ** (turns - entry.last_turn)
            uses, rate = entry.peaks[0] * faded, method.population.rate(key)
            surprise = method.surprise(uses, rate * exposure)
            length, kind = math.sqrt(len(key)), method.weights[entry.spellings[0][0].kind]
            if (score := surprise * length * kind) < KEEP:
                continue
            watched.add(key)
            if self._earned(entry, rate, 1 / (length * kind)) and not _fell_silent(entry, exposure, faded):
                in_100_turns = 100 * (1 - FADE) / (1 - FADE**turns)
                spelling = entry.spellings[0][0].spelling
                rates = uses * in_100_turns, rate * exposure * in_100_turns
                factors = {"surprise": surprise, "length": length, "kind": kind}
                held.append((key, Catchphrase(spelling, score, entry.times, *rates, factors)))
        if turn.syllables:
            self._open_keys &= watched
        else:
            watch.keys = watched
        return _distinct(held) if len(held) > 1 else [found for _, found in held]

    def _earned(self, entry: Entry, rate: float, needed: float) -> bool:
        """Whether the score reached 1 at one of the phrase's last uses. This steadies it with no state but counts."""
        peaks = entry.peaks[: 2 * (entry.turns - FEWEST_TURNS + 1)]
        return any(self._method.surprise(peaks[i], rate * peaks[i + 1]) >= needed for i in range(0, len(peaks), 2))


def _fell_silent(entry: Entry, exposure: float, faded: float) -> bool:
    uses, then = entry.peaks[:2]
    return uses * (exposure - then * faded) > SILENCE * max(then, 1_000)


def _distinct(held: list[tuple[str, Catchphrase]]) -> list[Catchphrase]:
    """Keep one of each family of pieces and extensions: the best, or its extension if that is what is mostly said."""
    held.sort(key=lambda item: (-item[1].score, item[0]))
    whole = [
        (key, found)
        for key, found in held
        if not any(key != other and key in other and longer.rate >= WHOLE * found.rate for other, longer in held)
    ]
    kept: list[tuple[str, Catchphrase]] = []
    for key, found in whole:
        if not any(_related(key, found.phrase, other, better.phrase) for other, better in kept):
            kept.append((key, found))
    return [found for _, found in kept[:MOST_CATCHPHRASES]]


def _related(key: str, spelling: str, other_key: str, other_spelling: str) -> bool:
    return key in other_key or other_key in key
