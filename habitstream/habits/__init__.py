"""Catchphrases: each user's counts, and the methods that score them against a frozen population."""

import os

from habitstream.errors import InputError
from habitstream.files import bundled
from habitstream.habits.change import Change
from habitstream.habits.hint import Hint
from habitstream.habits.lexicon import lexicon
from habitstream.habits.method import Catchphrase, HabitMethod
from habitstream.habits.norms import Norms
from habitstream.habits.ohno import Ohno
from habitstream.habits.population import Population
from habitstream.habits.profile import Profile
from habitstream.habits.ranker import Ranker
from habitstream.habits.salience import Salience
from habitstream.habits.tracker import Tracker

__all__ = ["Catchphrase", "Change", "Habits", "Hint", "Profile", "Tracker"]


class Habits:
    """A scoring method, `"default"` or `"ohno"`, with its population: a file, or None for the bundled one."""

    def __init__(self, method: str, population: str | os.PathLike[str] | None, hint: Hint | None = None) -> None:
        if method not in ("default", "ohno"):
            raise InputError(f"There is no habit method {method!r}. Choose 'default' or 'ohno'.")
        self._hint = hint or Hint()
        lexicon()  # so that a missing file shows now, and not in a turn
        default = Population.load(bundled("models") / "population.hsm")
        own = None if population is None else Population.load(population)
        self._method: HabitMethod = (
            Ohno(own or default) if method == "ohno" else Salience(Norms(default, own), Ranker(**default.ranker))
        )

    def tracker(self, profile: Profile) -> Tracker:
        """Start a conversation of the user whose profile this is."""
        return Tracker(self._method, profile, self._hint)
