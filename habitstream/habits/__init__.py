"""Catchphrases: the shape that a session relies on. No method scores yet."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Catchphrase:
    phrase: str
    score: float
    count: int


class Change:
    """What one committed turn adds to a profile."""


class Profile:
    """One user's committed counts, shared by that user's sessions and threads."""


class Tracker:
    """One conversation's view of a profile, with the open turn's provisional counts."""

    def add_unit(self, text: str) -> None:
        """Count a clean unit of the open turn."""

    def revoke_unit(self) -> None:
        """Take back the last unit added."""

    def commit(self, topic: str | None, id: str | None) -> Change | None:
        """Add the open turn to the profile. Return None, and add nothing, if `id` was seen lately."""
        return None

    def rescore(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Bring the scores up to date, and return the phrases gained and lost."""
        return (), ()

    def catchphrases(self) -> list[Catchphrase]:
        return []

    def style_hint(self) -> str:
        return ""


class Habits:
    """A scoring method with its frozen population."""

    def __init__(self, method: str, population: str | os.PathLike[str] | None) -> None:
        pass

    def tracker(self, profile: Profile) -> Tracker:
        return Tracker()
