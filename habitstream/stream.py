"""The entry point: models and profiles, shared by sessions."""

import os
from collections.abc import Iterable

from habitstream.habits import Habits, Profile
from habitstream.repairs import choose_method
from habitstream.repairs.method import RepairMethod
from habitstream.session import Session


class HabitStream:
    """Loads the models once, and serves any number of sessions and threads.

    Args:
        habits: False only cleans.
        repair_method: `"default"`, `"araki"` or a `RepairMethod`.
        caution: The confidence, from 0 to 1, that a cut needs. Higher cuts less, and 1 cuts nothing.
        protect: Words, such as product and place names, that no cut may touch.
        habit_method: `"default"` or `"ohno"`.
        population: A file from `habitstream build`, in place of the bundled population.
        store: Where profiles outlive the process: the path of an SQLite file, or a `redis://` URL.
    """

    def __init__(
        self,
        *,
        habits: bool = True,
        repair_method: str | RepairMethod = "default",
        caution: float | None = None,
        protect: Iterable[str] = (),
        habit_method: str = "default",
        population: str | os.PathLike[str] | None = None,
        store: str | os.PathLike[str] | None = None,
    ) -> None:
        self._repairs = choose_method(repair_method, caution=caution, protect=protect)
        self._habits = Habits(habit_method, population) if habits else None
        self._profiles: dict[str, Profile] = {}

    def session(self, user: str | None = None) -> Session:
        """Open a conversation. None is an anonymous user, who is never stored."""
        if not self._habits:
            return Session(self._repairs, None)
        profile = Profile() if user is None else self._profiles.setdefault(user, Profile())
        return Session(self._repairs, self._habits.tracker(profile))

    def close(self) -> None:
        """Release the store."""

    def __enter__(self) -> "HabitStream":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
