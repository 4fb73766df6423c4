"""One live conversation."""

from collections.abc import Iterable
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from habitstream.errors import InputError
from habitstream.habits import Catchphrase, Habits, Profile, Tracker
from habitstream.repairs.cleaner import Cleaner
from habitstream.repairs.window import Window
from habitstream.store.cache import ProfileCache
from habitstream.store.user import User
from habitstream.update import Update

if TYPE_CHECKING:
    from habitstream.store.receipt import Receipt

MAX_TURN_CHARACTERS = 100_000  # about five hours of speech
MAX_LABEL_CHARACTERS = 1_000


def checked_label(value: object, what: str) -> str | None:
    """Return a user id, topic or turn id as it is compared: a whole number as its digits, and "" as None."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"A {what} must be a string or a whole number, not {type(value).__name__}.")
    if len(text := str(value)) > MAX_LABEL_CHARACTERS:
        raise InputError(f"A {what} is limited to {MAX_LABEL_CHARACTERS:,} characters.")
    return text or None


def named_settings(caution: object, protect: object, remove_fillers: object) -> dict[str, Any]:
    """Return the arguments of `configure` that were given, unchecked, with the protected words read into a tuple."""
    if isinstance(protect, Iterable) and not isinstance(protect, str):
        protect = tuple(protect)
    given = {"caution": caution, "protect": protect, "remove_fillers": remove_fillers}
    return {name: value for name, value in given.items() if value is not ...}


class Session:
    """One live conversation, made by `HabitStream.session`. Call it from one thread at a time.

    Only `end_turn` does I/O, and only with a store.

    Attributes:
        user: The user's id as it is compared, or None if they are anonymous.
        settings: The arguments of `configure` that are in force for the open turn, as pairs.
        receipt: A future for the last call to the store, whose result is None or why it failed. None without a store.
    """

    def __init__(self, repairs: Cleaner, habits: Habits | None, profiles: ProfileCache, user: str | None) -> None:
        self.user = user
        self._repairs = repairs
        self._configured: dict[str, Any] = {}
        self._habits = habits
        self._profiles = profiles
        self._user: User | None = None
        self.receipt: Receipt | None = None
        if habits and user is not None:
            self._user, self.receipt = profiles.open(user)
        self._profile: Profile | None = None
        self._tracker = habits.tracker(Profile()) if habits and user is None else None
        self._window: Window
        self._previewed: Window | None = None
        self._preview = ""
        self._closed = False
        self._start_turn()

    def preview(self, text: str) -> Update:
        """Show a revisable tail after all that was fed. It is never counted, and the next call discards it."""
        self._check(text)
        if not (window := self._preview_extended_to(text)):
            window = self._window.fork()
            window.feed(text)
        self._previewed, self._preview = window, text
        clean, removed = window.result()
        return Update(window.raw, clean, self._window.stable, removed, pauses=self._window.pauses)

    def feed(self, text: str) -> Update:
        """Append text or syllables for good, in chunks of any size."""
        self._check(text)
        if window := self._preview_extended_to(text):
            self._window.settled_units += window.settled_units
            window.settled_units, self._window = self._window.settled_units, window
        else:
            self._window.feed(text)
        return self._update(self._count_units())

    def end_unit(self) -> Update:
        """Mark a pause or a recogniser's final. Scores move now."""
        self._check("")
        self._previewed = None
        self._window.end_unit()
        return self._update(self._count_units())

    def end_turn(self, *, topic: str | int | None = None, id: str | int | None = None, wait: bool = True) -> Update:
        """End the turn and count it once, under its topic. A turn `id` seen lately is not counted again.

        With a store it waits for the turn to be saved. With `wait=False` it does not, and `receipt` tells the outcome.
        """
        self._check("")
        topic, id = checked_label(topic, "topic"), checked_label(id, "turn id")
        self._window.finish()
        self._count_units()
        saved, error = False, None
        if self._tracker and self._user:
            self.receipt = self._profiles.commit(self._user, self._tracker, topic, id)
            if self.receipt and wait:
                error = self.receipt.error(wait=True)
                saved = error is None
        elif self._tracker:
            self._tracker.commit(topic, id)
        update = self._update(True, saved, error)
        self._start_turn()
        return update

    def configure(
        self,
        *,
        caution: float | EllipsisType | None = ...,
        protect: Iterable[str] | EllipsisType = ...,
        remove_fillers: bool | EllipsisType = ...,
    ) -> None:
        """Replace the settings named, for this session: from the next turn, or now if nothing has been fed.

        They mean what they do in `HabitStream`, so `caution=1` cuts nothing and `caution=None` is the default.
        """
        self._check("")
        named = named_settings(caution, protect, remove_fillers)
        self._repairs = self._repairs.configured(caution, named.get("protect", ...), remove_fillers)
        self._configured |= named
        if not self._window.raw:
            self._start_turn()

    def catchphrases(self) -> list[Catchphrase]:
        """Return the user's catchphrases, best first: none for a plain speaker."""
        tracker = self._current_tracker()
        return tracker.catchphrases() if tracker else []

    def style_hint(self) -> str:
        """Return a line for the LLM's instructions, or nothing. It changes only between turns."""
        tracker = self._current_tracker()
        return tracker.style_hint() if tracker else ""

    def close(self) -> None:
        """End the conversation. An open turn is not counted: call `end_turn` first to keep it."""
        self._closed = True

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _preview_extended_to(self, text: str) -> Window | None:
        """Most interims and finals only extend the last interim, and a window's result does not depend on chunking."""
        window, self._previewed = self._previewed, None
        if not (window and text.startswith(self._preview)):
            return None
        window.feed(text[len(self._preview) :])
        return window

    def _start_turn(self) -> None:
        self._window = Window(self._repairs)
        self.settings = tuple(self._configured.items())
        self._previewed = None
        self._counted_for_good = 0
        self._revocable: list[str] = []

    def _check(self, text: str) -> None:
        if self._closed:
            raise InputError("The session is closed. Open another with HabitStream.session().")
        if not isinstance(text, str):
            raise InputError(f"Text must be a str, not {type(text).__name__}.")
        if len(self._window.raw) + len(text) > MAX_TURN_CHARACTERS:
            raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")

    def _current_tracker(self) -> Tracker | None:
        """Follow a profile that was loaded or forgotten since the last call."""
        if self._user and self._user.profile is not self._profile and self._habits:
            self._profile = self._user.profile
            self._tracker = self._habits.tracker(self._profile)
            for unit in self._window.settled_units[: self._counted_for_good] + self._revocable:
                self._tracker.add_unit(unit)
        return self._tracker

    def _count_units(self) -> bool:
        """Make the tracker's provisional counts those of the clean units that have ended. Return whether they moved."""
        if not (tracker := self._current_tracker()):
            return False
        settled = self._window.settled_units[self._counted_for_good :]
        pending = self._window.pending_units()
        units, counted = settled + pending, self._revocable
        self._counted_for_good += len(settled)
        self._revocable = pending
        if units == counted:
            return False
        while counted != units[: len(counted)]:
            counted.pop()
            tracker.revoke_unit()
        for unit in units[len(counted) :]:
            tracker.add_unit(unit)
        return True

    def _update(self, rescore: bool, saved: bool = False, save_error: str | None = None) -> Update:
        gained, lost = self._tracker.rescore() if self._tracker and rescore else ((), ())
        clean, removed = self._window.result()
        window = self._window
        return Update(window.raw, clean, window.stable, removed, gained, lost, saved, save_error, window.pauses)
