"""The entry point: models and profiles, shared by sessions."""

import dataclasses
import os
from collections.abc import Iterable
from typing import Any

from habitstream.errors import InputError
from habitstream.habits import Habits, Hint
from habitstream.repairs import make_cleaner
from habitstream.repairs.method import RepairMethod
from habitstream.session import Session, checked_label
from habitstream.store.cache import ProfileCache


class HabitStream:
    """Loads the models once, and serves any number of sessions and threads.

    Args:
        habits: False only cleans.
        repair_method: `"default"`, `"araki"` or a `RepairMethod`.
        caution: The confidence, from 0 to 1, that a cut needs. Higher cuts less, and 1 cuts nothing.
        protect: Words, such as product and place names, that no cut may touch.
        remove_fillers: Whether hesitations such as えー go too. They still count as habits.
        habit_method: `"default"` or `"ohno"`.
        population: A file from `habitstream build`, in place of the bundled population.
        hint_style: `"polite"`, or `"casual"`, which also echoes dialect and the user's own endings.
        hint_allow: Phrases that the hint may echo in any style, if they are the user's habits.
        hint_deny: Phrases that it never echoes, alone or inside another.
        hint_template: The hint's wording, with `{phrases}` where the phrases go.
        store: Where profiles outlive the process: the path of an SQLite file, or a `redis://` URL.
        max_profiles: How many users stay in memory after their sessions: 1,000 with a store, and 10,000 without.
    """

    def __init__(
        self,
        *,
        habits: bool = True,
        repair_method: str | RepairMethod = "default",
        caution: float | None = None,
        protect: Iterable[str] = (),
        remove_fillers: bool = False,
        habit_method: str = "default",
        population: str | os.PathLike[str] | None = None,
        hint_style: str = "polite",
        hint_allow: Iterable[str] = (),
        hint_deny: Iterable[str] = (),
        hint_template: str | None = None,
        store: str | os.PathLike[str] | None = None,
        max_profiles: int | None = None,
    ) -> None:
        self._repairs = make_cleaner(repair_method).configured(caution, protect, remove_fillers)
        hint = Hint(hint_style, hint_allow, hint_deny, hint_template)
        self._habits = Habits(habit_method, population, hint) if habits else None
        self._profiles = ProfileCache(store, max_profiles)
        self._closed = False

    @property
    def store_name(self) -> str | None:
        """Where profiles are stored, without any password."""
        return self._profiles.writer.store.name if self._profiles.writer else None

    @property
    def store_error(self) -> str | None:
        """Why the store last failed, unless a turn has been saved since."""
        return self._profiles.writer.error if self._profiles.writer else None

    def session(self, user: str | int | None = None, *, wait: bool = True) -> Session:
        """Open a conversation. None is an anonymous user, who is never stored.

        With a store it waits for the user's profile. With `wait=False` it does not, and the profile joins in later.
        """
        self._check_open()
        session = Session(self._repairs, self._habits, self._profiles, None if user is None else _named(user))
        if session.receipt and wait:
            session.receipt.error(wait=True)  # a failure shows in the next `end_turn`
        return session

    def export(self, user: str | int) -> dict[str, Any] | None:
        """Return all that is kept about a user as JSON-ready data, or None if nothing is. It may raise StoreError."""
        self._check_open()
        name = _named(user)
        profile = self._profiles.current(name)
        kept = self._profiles.export(name, profile)
        if not kept["turns"] and not kept["turn_id_hashes"]:
            return None
        found = self._habits.tracker(profile).catchphrases() if self._habits else []
        return {"user": name, "catchphrases": list(map(dataclasses.asdict, found)), **kept}

    def forget(self, user: str | int) -> bool:
        """Erase a user from memory and from the store, and return whether there was one. It may raise StoreError."""
        self._check_open()
        return self._profiles.forget(_named(user))

    def close(self) -> None:
        """Save what still waits for the store, and release it. Open sessions go on cleaning, but save nothing."""
        self._closed = True
        if self._profiles.writer:
            self._profiles.writer.close()

    def __enter__(self) -> "HabitStream":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise InputError("The HabitStream is closed.")


def _named(user: object) -> str:
    if not (name := checked_label(user, "user id")):
        raise InputError("The user id is empty. Only a session can be anonymous, by passing None.")
    return name
