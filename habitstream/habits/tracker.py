"""One conversation's open turn, and what it has been told of the user's habits."""

from collections.abc import Sequence
from dataclasses import replace

from habitstream.habits.hint import Hint
from habitstream.habits.method import Catchphrase, HabitMethod
from habitstream.habits.phrases import Unit, read_unit
from habitstream.habits.profile import Change, Profile
from habitstream.habits.tally import Tally


class Tracker:
    """One conversation's view of a profile, with the open turn's provisional counts. One thread at a time uses it."""

    def __init__(self, method: HabitMethod, profile: Profile, hint: Hint | None = None) -> None:
        self._hint = hint or Hint()
        self._profile = profile
        self._units: list[tuple[str, Unit]] = []
        self._turn = Tally()
        self._found: Sequence[Catchphrase] = ()
        self._scored_at: int | None = None  # the profile's turns when `_found` was right
        self._for_hint: Sequence[Catchphrase] | None = None  # None from the end of a turn until the next scores
        with profile.lock:
            self._scorer = method.scorer(profile)
        self._announced = [found.phrase for found in self._scores()]

    def add_unit(self, text: str) -> None:
        """Count a clean unit of the open turn."""
        if self._for_hint is None:
            self._scores()
        self._units.append((text, read_unit(text)))
        self._move(*self._units[-1], 1)

    def revoke_unit(self) -> None:
        """Take back the last unit added."""
        self._move(*self._units.pop(), -1)

    def open_change(self, id: str | None) -> Change:
        """Return the change that `commit` would make now, and commit nothing."""
        return Change.of(self._turn, id)

    def commit(self, topic: str | None, id: str | None) -> Change | None:
        """End the open turn, and add it to the profile. Return None, and add nothing, if `id` was seen lately.

        The change is already in this profile: it is for a store, and for other processes' copies.
        """
        change = Change.of(self._turn, id)
        with self._profile.lock:
            counted = self._profile.add(change)
            self._scorer.end_turn(topic, counted)
        self._units, self._turn = [], Tally()
        self._scored_at = self._for_hint = None
        return change if counted else None

    def rescore(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Bring the scores up to date, and return the phrases gained and lost since the last call."""
        before, now = self._announced, [found.phrase for found in self._scores()]
        if now == before:
            return (), ()
        self._announced = now
        old, new = set(before), set(now)
        return tuple(p for p in now if p not in old), tuple(p for p in before if p not in new)

    def catchphrases(self) -> list[Catchphrase]:
        """Return the catchphrases, best first, with the open turn counted."""
        return list(self._scores())

    def style_hint(self) -> str:
        """Return the hint as of the end of this conversation's last turn."""
        if self._for_hint is None:
            self._scores()
        return self._hint.line(self._for_hint or ())

    def _move(self, text: str, unit: Unit, step: int) -> None:
        self._turn.add(unit, step)
        self._scorer.moved(text, unit, step)
        self._scored_at = None

    def _scores(self) -> Sequence[Catchphrase]:
        if self._scored_at != self._profile.turns:
            with self._profile.lock:
                found = self._scorer.catchphrases(self._turn)
                self._found = [replace(c, withheld=self._hint.verdict(c.phrase, c.kind).withheld) for c in found]
                self._scored_at = self._profile.turns
            if self._for_hint is None:
                self._for_hint = self._found
        return self._found
