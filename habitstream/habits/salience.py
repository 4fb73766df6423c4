"""The default method: which of a user's phrases a listener would name."""

from collections.abc import Iterable, Iterator, Set
from math import prod
from typing import NamedTuple

from habitstream.habits import neighbours
from habitstream.habits.change import Judgement
from habitstream.habits.content import ALWAYS, might_be_content, reads_as_a_noun
from habitstream.habits.families import WHOLE, Candidate, is_piece, one_of_each_family
from habitstream.habits.method import Catchphrase, Kind
from habitstream.habits.neighbours import Company
from habitstream.habits.norms import RARE, Norms, everyday_phrases
from habitstream.habits.phrases import LEANING, Phrase
from habitstream.habits.profile import FADE, OCCASION, Entry, Profile, respelled
from habitstream.habits.ranker import LONGEST_CONVERSATION, Ranker, evidence, novelty
from habitstream.habits.register import Blend, blend, blended
from habitstream.habits.tally import MOST_USES, Tally
from habitstream.habits.units import Unit

# A phrase is gained at a score of 1. It is kept down to the first of these in one conversation, and to the second once
# a long history stands behind it.
KEEP = (0.5, 0.1)
FEWEST_TURNS = 4  # that hold the phrase
FEWEST_OCCASIONS = 3.5  # for one with a verb or adjective of its own, which might be the topic of a few turns
LEAST_RATIO = 1.8  # of the user's rate to the population's
SILENCE = 12  # a habit is lost when its own rate promised so many uses and none came
MOST_CATCHPHRASES = 8
# Casual and formal talk vary more than their populations show. So there, each better habit multiplies the score needed.
CROWDING = 2.5


class Totals(NamedTuple):
    clock: int
    exposure: float
    blend: Blend
    keep: float  # the score that a habit needs to stay one


class Standing(NamedTuple):
    """A phrase's counts with the open turn added."""

    entry: Entry
    phrase: Phrase  # its usual spelling
    uses: float
    expected: float
    company: Company


class Salience:
    """Scores the phrases that a user says well above the rate of people in the same register."""

    def __init__(self, norms: Norms, ranker: Ranker) -> None:
        self.norms = norms
        self.ranker = ranker

    def scorer(self, profile: Profile) -> "Scorer":
        return Scorer(self, profile)


class Scorer:
    """Looks only at the phrases just said and at the habits held: any other score can only have fallen."""

    def __init__(self, method: Salience, profile: Profile) -> None:
        self._norms, self._ranker, self._profile = method.norms, method.ranker, profile
        self._watched: set[int] = set()  # of the open turn: those that moved, and those that were gained
        self._is_looping = False  # then the open turn may be the loop again, and gains wait for its end

    def moved(self, text: str, unit: Unit, step: int) -> None:
        self._watched.update([phrase.key for phrase, _ in unit.uses])

    def end_turn(self, topic: str | None, counted: bool) -> None:
        self._watched = set()

    def judge(self, turn: Tally, is_looped: bool) -> tuple[Judgement, dict[int, Catchphrase] | None]:
        self._is_looping = is_looped
        found = self.committed() if is_looped else self._best(turn.said.keys(), turn)[0]
        spelled = everyday_phrases(turn, self._norms).union(found)
        held = self._profile.habits
        moves = (found.keys(), None) if held is None else (found.keys() - held, held - found.keys())
        return Judgement(spelled, *moves), None if is_looped else found

    def committed(self) -> dict[int, Catchphrase]:
        return self._best(set(), Tally())[0]

    def catchphrases(self, turn: Tally) -> dict[int, Catchphrase]:
        found, passed = self._best(set() if self._is_looping else self._watched, turn)
        self._watched.intersection_update(passed)
        return found

    def _best(self, said: Set[int], turn: Tally) -> tuple[dict[int, Catchphrase], Iterable[int]]:
        """Return the catchphrases, and the keys of those and of their families."""
        profile = self._profile
        habits = profile.habits or frozenset()
        keys = said | (habits if profile.habits is not None else profile.entries.keys())
        totals = self.totals(turn)
        held = {}
        for standing in self.standings(keys, turn, totals):
            key = standing.phrase.key
            if candidate := self._candidate(standing, turn, totals, key in habits):
                held[key] = candidate
        best = _named(held, habits, totals) if len(held) > 1 else held
        return {key: held[key].found for key in best}, held

    def totals(self, turn: Tally) -> Totals:
        clock, exposure, grammar = self._profile.totals_after(turn)
        conversations = max(1, exposure / LONGEST_CONVERSATION)
        return Totals(clock, exposure, blend(*grammar), max(KEEP[0] / conversations**3, KEEP[1]))

    def standings(self, keys: Iterable[int], turn: Tally, totals: Totals) -> Iterator[Standing]:
        """Yield the phrases that are said in enough turns, and well above the population's rate."""
        entries = self._profile.entries
        for key in keys:
            entry, said = entries.get(key), turn.said.get(key)
            if entry is None or entry.turns + bool(said) < FEWEST_TURNS or not (said or entry.spellings):
                continue
            expected = totals.exposure * blended(self._norms.of(key), totals.blend)
            uses = entry.uses * FADE ** (totals.clock - entry.last_turn) + (turn.worth(len(said)) if said else 0)
            if uses < LEAST_RATIO * expected:
                continue
            spellings, counters = entry.spellings, entry.neighbours
            if said:
                spellings = respelled(spellings, said[:MOST_USES])
                counters = neighbours.counted(counters, said[:MOST_USES])
            yield Standing(entry, spellings[0][0], uses, expected, neighbours.company(counters))

    def _candidate(self, standing: Standing, turn: Tally, totals: Totals, is_held: bool) -> Candidate | None:
        entry, phrase, uses, expected, company = standing
        intercept = blended(self._ranker.registers, totals.blend)
        in_100_turns = 100 * (1 - FADE) / (1 - FADE**totals.clock)
        share_of_turns = min(uses, entry.turns + 1) * in_100_turns / 100
        intercept += novelty(expected / totals.exposure, share_of_turns)
        factors = self._ranker.factors(phrase, evidence(phrase, uses, expected, totals.exposure, company), intercept)
        if (score := prod(factors.values())) < (totals.keep if is_held else 1):
            return None
        said = turn.said.get(phrase.key, ())
        promised_since = (totals.clock - entry.last_turn) * uses * in_100_turns / 100
        if not said and promised_since > SILENCE:
            return None
        if not is_held and self._might_be_content(standing, turn, totals):
            return None
        rates = uses * in_100_turns, expected * in_100_turns
        counts = entry.times + len(said), *rates, factors, entry.turns + bool(said)
        found = Catchphrase(phrase.spelling, score, *counts, _kind(phrase, company))
        return Candidate(phrase, uses, expected < RARE * totals.exposure, found)

    def _might_be_content(self, standing: Standing, turn: Tally, totals: Totals) -> bool:
        """Whether a phrase that scores as a habit might yet be a topic, a name, or a piece of one."""
        entry, phrase, uses, expected, company = standing
        wholes = (said[0][0] for said in turn.said.values() if is_piece(phrase, said[0][0]))
        usual = (whole for whole in wholes if self._profile.entries.get(whole.key, Entry()).uses + 1 >= WHOLE * uses)
        if phrase.shape in ("predicate", "clause") and not phrase.is_general:
            latest = min(1, (totals.clock - entry.last_turn) / OCCASION) if phrase.key in turn.said else 0
            if entry.occasions + latest < FEWEST_OCCASIONS:
                return True
        elif expected >= RARE * totals.exposure:
            return any(reads_as_a_noun(whole, self._norms) for whole in usual)
        return might_be_content(phrase, company, usual, self._norms)


def _named(held: dict[int, Candidate], habits: Set[int], totals: Totals) -> list[int]:
    """Return the keys that a listener would name, best first."""
    polite = totals.blend[0]
    crowding = polite + (1 - polite) * CROWDING
    named: list[int] = []
    for key in one_of_each_family(held, habits):
        if held[key].found.score >= (totals.keep if key in habits else 1) * crowding ** len(named):
            named.append(key)
    return named[:MOST_CATCHPHRASES]


def _kind(phrase: Phrase, company: Company) -> Kind:
    if phrase.shape == "filler":
        return "hesitation"
    is_glued_on = phrase.shape == "adverb" and company.closes >= ALWAYS and company.opens <= 1 - ALWAYS
    return "ending" if is_glued_on or phrase.shape in LEANING else "expression"
