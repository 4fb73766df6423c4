"""What a habit method is, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from habitstream.habits.change import Judgement
from habitstream.habits.profile import Profile
from habitstream.habits.tally import Tally
from habitstream.habits.units import Unit

Kind = Literal["hesitation", "ending", "expression"]
Withheld = Literal["", "hesitation", "informal", "unlisted", "denied"]


@dataclass(frozen=True)
class Catchphrase:
    """A habit of speech, and why it counts as one.

    Attributes:
        phrase: In the user's most common spelling.
        score: The product of `factors`. By the default method a phrase is gained at 1.
        count: How often the user has said it, in any spelling and without fading.
        rate: The user's uses in 100 turns.
        population_rate: Other people's uses in 100 turns. The default method takes turns as long as the user's.
        factors: `surprise`, `length`, `kind` and `edges` by the default method, or Ohno and Matsubara's `fp1` to `fp4`.
        turns: How many of the user's turns held it.
        kind: A `hesitation` such as えーと, a sentence's `ending`, or any other `expression`.
        withheld: Empty if the hint may echo it. Else why not: it is a `hesitation`, it is `informal` and only the
            casual style echoes it, it is `unlisted` and only `hint_allow` lets it in, or it is `denied`.
    """

    phrase: str
    score: float
    count: int
    rate: float
    population_rate: float
    factors: dict[str, float] = field(hash=False)
    turns: int = 0
    kind: Kind = "expression"
    withheld: Withheld = ""


class Scorer(Protocol):
    """One conversation's scores. It is made, ends turns and scores under the profile's lock."""

    def moved(self, unit: Unit, step: int) -> None:
        """Note that a unit joined the open turn (1) or left it (-1)."""

    def end_turn(self, topic: str | None, counted: bool) -> None:
        """Note that the open turn has ended, and whether the profile took it."""

    def judge(self, turn: Tally, is_looped: bool) -> tuple[Judgement, Mapping[int, Catchphrase] | None]:
        """Say what of the open turn may be kept as text, and if it is known, the catchphrases once it is added."""

    def committed(self) -> Mapping[int, Catchphrase]:
        """Return the catchphrases of the profile alone, best first."""

    def catchphrases(self, turn: Tally) -> Mapping[int, Catchphrase]:
        """Return those of the profile plus the open turn, best first, each under a key that outlasts its spelling."""


class HabitMethod(Protocol):
    """A way to score against one population. Sessions and threads share it."""

    def scorer(self, profile: Profile) -> Scorer: ...
