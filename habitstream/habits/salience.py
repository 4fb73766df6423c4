"""The default method: which of a user's phrases a listener would name."""

import re
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import islice

from habitstream.habits import neighbours
from habitstream.habits.change import Judgement
from habitstream.habits.disguises import hides_a_noun
from habitstream.habits.families import Candidate, one_of_each_family
from habitstream.habits.method import Catchphrase, Kind
from habitstream.habits.neighbours import Company
from habitstream.habits.norms import RARE, UNKNOWN, Norms
from habitstream.habits.phrases import LEANING, Phrase
from habitstream.habits.profile import FADE, OCCASION, Entry, Profile, respelled
from habitstream.habits.ranker import LONGEST_CONVERSATION, Ranker, novelty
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
ALWAYS, MOSTLY = 0.8, 0.5  # of a phrase's uses
# Casual and formal talk vary more than their populations show. So there, each better habit multiplies the score needed.
CROWDING = 2.5
_SCRAP = re.compile("[っー]$|^[ぁ-ゖ]{2}$")


@dataclass(slots=True)
class Totals:
    clock: int
    exposure: float
    blend: Blend
    keep: float  # the score that a habit needs to stay one
    intercept: float
    turns: float  # faded


Standing = tuple[int, Entry, float, float]  # a phrase's key and entry, its uses with the open turn, and those expected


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
        self._unscored: list[Unit] = []  # of the open turn
        self._passed: Collection[int] = ()  # the phrases that scored high enough earlier in the open turn
        self._doubted: dict[int, int] = {}  # the turn in which a phrase last passed for a noun
        self._is_looping = False  # then the open turn may be the loop again, and gains wait for its end

    def moved(self, unit: Unit, step: int) -> None:
        self._unscored.append(unit)

    def end_turn(self, topic: str | None, counted: bool) -> None:
        self._unscored, self._passed = [], ()

    def judge(self, turn: Tally, is_looped: bool) -> tuple[Judgement, dict[int, Catchphrase] | None]:
        self._is_looping = is_looped
        self._unscored, self._passed = turn.units.copy(), ()  # the whole turn is looked at again
        found = self.committed() if is_looped else self._best(turn.said.keys(), turn)[0]
        spelled = self._norms.everyday_phrases(turn)
        spelled.update(found)
        held = self._profile.habits
        moves = (found.keys(), None) if held is None else (found.keys() - held, held - found.keys())
        return Judgement(spelled, *moves), None if is_looped else found

    def committed(self) -> dict[int, Catchphrase]:
        return self._best(set(), Tally())[0]

    def catchphrases(self, turn: Tally) -> dict[int, Catchphrase]:
        moved = {phrase.key for unit in self._unscored for phrase, _ in unit.uses}.union(self._passed)
        found, self._passed = self._best(set() if self._is_looping else moved, turn)
        self._unscored = []
        return found

    def _best(self, said: Set[int], turn: Tally) -> tuple[dict[int, Catchphrase], Collection[int]]:
        """Return the catchphrases, and the keys of those and of their families."""
        profile = self._profile
        habits = profile.habits or frozenset()
        keys = said | (habits if profile.habits is not None else profile.entries.keys())
        totals = self.totals(turn)
        held = {}
        for standing in self.standings(keys, turn, totals):
            if candidate := self._candidate(standing, turn, totals, standing[0] in habits):
                held[standing[0]] = candidate
        best = _named(held, habits, totals) if len(held) > 1 else held
        return {key: held[key].found for key in best}, held

    def totals(self, turn: Tally) -> Totals:
        clock, exposure, grammar = self._profile.totals_after(turn)
        conversations, registers = max(1, exposure / LONGEST_CONVERSATION), blend(*grammar)
        keep, turns = max(KEEP[0] / conversations**3, KEEP[1]), (1 - FADE**clock) / (1 - FADE)
        return Totals(clock, exposure, registers, keep, blended(self._ranker.registers, registers), turns)

    def standings(self, keys: Iterable[int], turn: Tally, totals: Totals) -> Iterator[Standing]:
        """Yield the phrases that are said in enough turns, and well above the population's rate."""
        entries, (polite, casual, formal) = self._profile.entries, totals.blend
        for key in keys:
            if (entry := entries.get(key)) is None or entry.turns < FEWEST_TURNS - 1:
                continue
            uses = entry.uses * FADE ** (totals.clock - entry.last_turn)
            if said := turn.said.get(key):
                uses += turn.worth(len(said))
            elif entry.turns < FEWEST_TURNS or not entry.spellings:
                continue
            norm = self._norms.of(key)
            expected = totals.exposure * (norm.polite * polite + norm.casual * casual + norm.formal * formal)
            if uses >= LEAST_RATIO * expected:
                yield key, entry, uses, expected

    def _candidate(self, standing: Standing, turn: Tally, totals: Totals, is_held: bool) -> Candidate | None:
        key, entry, uses, expected = standing
        ranker, said, needed = self._ranker, turn.said.get(key, []), totals.keep if is_held else 1
        phrase = (respelled(entry.spellings, said[:MOST_USES]) if said else entry.spellings)[0][0]
        bonus = novelty(expected / totals.exposure, min(uses, entry.turns + 1) / totals.turns)
        surprise = ranker.surprise(uses, expected, totals.exposure, totals.intercept + bonus)
        length, kind = ranker.length(phrase), ranker.kind(phrase)
        if surprise * length * kind * ranker.best_edges < needed:
            return None
        company = neighbours.company(neighbours.counted(entry.neighbours, said[:MOST_USES]))
        factors = {"surprise": surprise, "length": length, "kind": kind, "edges": ranker.edges(company)}
        score, is_rare = surprise * length * kind * factors["edges"], expected < RARE * totals.exposure
        silent_turns = totals.clock - entry.last_turn
        if score < needed or (not said and silent_turns * uses / totals.turns > SILENCE):
            return None
        occasions = entry.occasions + (min(1, silent_turns / OCCASION) if said else 0)
        if not is_held and (_is_a_passing_word(phrase, occasions) or _is_a_piece(phrase, company, is_rare)):
            return None
        if not is_held and key not in self._passed and self._may_be_a_noun(phrase, entry, turn, totals):
            return None
        rates = 100 * uses / totals.turns, 100 * expected / totals.turns
        counts = entry.times + len(said), *rates, factors, entry.turns + bool(said)
        return Candidate(phrase, uses, is_rare, Catchphrase(phrase.spelling, score, *counts, _kind(phrase, company)))

    def _may_be_a_noun(self, phrase: Phrase, entry: Entry, turn: Tally, totals: Totals) -> bool:
        """Whether the phrase is a noun in kana, or a piece of one, in this turn or in the last one that held it."""
        is_unknown, key = self._norms.of(phrase.key) is UNKNOWN, phrase.key
        uses = ((unit.text, said.spelling) for unit in turn.units for said, _ in unit.uses if said.key == key)
        places = list(islice(uses, MOST_USES)) or [(phrase.spelling, phrase.spelling)]
        if any(hides_a_noun(*place, is_unknown) for place in places):
            self._doubted[key] = totals.clock
            return True
        return self._doubted.get(key) == entry.last_turn


def _has_content(phrase: Phrase) -> bool:
    return phrase.shape in ("predicate", "clause") and not phrase.is_general


def _is_a_passing_word(phrase: Phrase, occasions: float) -> bool:
    return _has_content(phrase) and occasions < FEWEST_OCCASIONS


def _is_a_piece(phrase: Phrase, company: Company, is_rare: bool) -> bool:
    """Whether it only ever comes with one neighbour. What many people say may: ね follows です."""
    one_neighbours_share = max(company.same_left, company.same_right)
    if len(phrase.spelling) == 1 and phrase.shape == "filler":  # any word in kana may start or end so
        return one_neighbours_share >= MOSTLY
    is_cut_short = bool(_SCRAP.search(phrase.spelling)) and phrase.shape == "adverb" and company.closes < MOSTLY
    return (is_rare or _has_content(phrase)) and (is_cut_short or one_neighbours_share >= ALWAYS)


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
