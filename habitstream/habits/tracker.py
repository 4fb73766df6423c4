"""One conversation's open turn, and what it has been told of the user's habits."""

from collections.abc import Mapping

from habitstream.habits.change import Change
from habitstream.habits.hint import Hint
from habitstream.habits.method import Catchphrase, HabitMethod
from habitstream.habits.profile import Profile
from habitstream.habits.tally import Tally
from habitstream.habits.units import read_unit


class Tracker:
    """One conversation's view of a profile, with the open turn's provisional counts. One thread at a time uses it."""

    def __init__(self, method: HabitMethod, profile: Profile, hint: Hint | None = None) -> None:
        self._profile = profile
        self._hint = hint or Hint()
        self._turn = Tally()
        self._found: Mapping[int, Catchphrase] = {}
        self._explained: list[Catchphrase] | None = None
        self._scored_at: int | None = None  # the profile's turns when `_found` was right
        self._line: str | None = None
        with profile.lock:
            self._scorer = method.scorer(profile)
            self._seen_turns = profile.turns  # any more come from elsewhere
            self._for_hint = self._scores()
        self._announced = {key: found.phrase for key, found in self._found.items()}

    def add_unit(self, text: str) -> None:
        """Count a clean unit of the open turn."""
        unit = read_unit(text)
        self._turn.add(unit)
        self._scorer.moved(unit, 1)
        self._scored_at = None

    def revoke_unit(self) -> None:
        """Take back the last unit added."""
        self._scorer.moved(self._turn.revoke(), -1)
        self._scored_at = None

    def open_change(self, id: str | None) -> Change:
        """Return the change that `commit` would make now, and commit nothing."""
        with self._profile.lock:
            return self._judged(id)[0]

    def commit(self, topic: str | None, id: str | None) -> Change | None:
        """End the open turn, and add it to the profile. Return None, and add nothing, if `id` was seen lately.

        The change is already in this profile: it is for a store, and for other processes' copies.
        """
        profile = self._profile
        with profile.lock:
            self._catch_up()
            change, found = self._judged(id)
            if counted := profile.add(change):
                profile.recent.add(self._turn.units)
            self._scorer.end_turn(topic, counted)
            self._turn, self._seen_turns = Tally(), profile.turns
            if counted and found is not None:
                self._found, self._explained, self._scored_at = found, None, profile.turns
            else:
                self._scored_at = None
            self._for_hint, self._line = self._scores(), None
        return change if counted else None

    def rescore(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Bring the scores up to date, and return the phrases gained and lost since the last call.

        A phrase is lost in the spelling in which it was gained.
        """
        now, before = self._scores(), self._announced
        if now.keys() == before.keys():
            return (), ()
        self._announced = {key: before.get(key, found.phrase) for key, found in now.items()}
        gained = tuple(found.phrase for key, found in now.items() if key not in before)
        return gained, tuple(phrase for key, phrase in before.items() if key not in now)

    def catchphrases(self) -> list[Catchphrase]:
        """Return the catchphrases, best first, with the open turn counted."""
        found = self._scores()
        if self._explained is None:
            self._explained = [self._hint.explained(catchphrase) for catchphrase in found.values()]
        return list(self._explained)

    def style_hint(self) -> str:
        """Return the hint as of the end of this conversation's last turn, or of its start."""
        if not self._turn.units and self._seen_turns != self._profile.turns:
            self._scores()
        if self._line is None:
            self._line = self._hint.line(self._for_hint.values())
        return self._line

    def _judged(self, id: str | None) -> tuple[Change, Mapping[int, Catchphrase] | None]:
        is_looped = self._profile.recent.is_loop(self._turn.units)
        judgement, found = self._scorer.judge(self._turn, is_looped)
        return Change.of(self._turn, id, judgement, is_looped), found

    def _scores(self) -> Mapping[int, Catchphrase]:
        if self._scored_at != self._profile.turns:
            with self._profile.lock:
                self._catch_up()
                self._found, self._explained = self._scorer.catchphrases(self._turn), None
                self._scored_at = self._profile.turns
        return self._found

    def _catch_up(self) -> None:
        """Take as known the habits that turns from the store, or from another conversation, have brought."""
        if self._seen_turns != self._profile.turns:
            self._seen_turns = self._profile.turns
            known = self._scorer.committed()
            self._announced = {key: found.phrase for key, found in known.items()} | self._announced
            if not self._turn.units:
                self._for_hint, self._line = known, None
