"""One live conversation."""

from habitstream.errors import InputError
from habitstream.habits import Catchphrase, Tracker
from habitstream.repairs.method import RepairMethod
from habitstream.repairs.window import Window
from habitstream.update import Update

MAX_TURN_CHARACTERS = 100_000  # about five hours of speech


class Session:
    """One live conversation, made by `HabitStream.session`. Call it from one thread at a time."""

    def __init__(self, repairs: RepairMethod, tracker: Tracker | None) -> None:
        self._repairs = repairs
        self._tracker = tracker
        self._closed = False
        self._start_turn()

    def preview(self, text: str) -> Update:
        """Show a revisable tail after all that was fed. It is never counted, and the next call discards it."""
        self._check(text)
        window = self._window.fork()
        window.feed(text)
        clean, removed = window.result()
        return Update(window.raw, clean, self._window.stable, removed)

    def feed(self, text: str) -> Update:
        """Append text or syllables for good, in chunks of any size."""
        self._check(text)
        self._window.feed(text)
        return self._update(self._count_units())

    def end_unit(self) -> Update:
        """Mark a pause or a recogniser's final. Scores move now."""
        self._check("")
        self._window.end_unit()
        return self._update(self._count_units())

    def end_turn(self, *, topic: str | None = None, id: str | None = None) -> Update:
        """End the turn and count it once, under its topic. A turn `id` seen lately is not counted again."""
        self._check("")
        self._window.finish()
        self._count_units()
        if self._tracker:
            self._tracker.commit(topic, id)
        update = self._update(rescore=True)
        self._start_turn()
        return update

    def catchphrases(self) -> list[Catchphrase]:
        """Return the user's catchphrases, best first: none for a plain speaker."""
        return self._tracker.catchphrases() if self._tracker else []

    def style_hint(self) -> str:
        """Return a line for the LLM's instructions, or nothing. It changes only between turns."""
        return self._tracker.style_hint() if self._tracker else ""

    def close(self) -> None:
        """End the conversation. An open turn is not counted: call `end_turn` first to keep it."""
        self._closed = True

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start_turn(self) -> None:
        self._window = Window(self._repairs)
        self._counted_for_good = 0
        self._revocable: list[str] = []

    def _check(self, text: str) -> None:
        if self._closed:
            raise InputError("The session is closed. Open another with HabitStream.session().")
        if not isinstance(text, str):
            raise InputError(f"Text must be a str, not {type(text).__name__}.")
        if len(self._window.raw) + len(text) > MAX_TURN_CHARACTERS:
            raise InputError(f"A turn is limited to {MAX_TURN_CHARACTERS:,} characters. End this one first.")

    def _count_units(self) -> bool:
        """Make the tracker's provisional counts those of the clean units that have ended. Return whether they moved."""
        if not self._tracker:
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
            self._tracker.revoke_unit()
        for unit in units[len(counted) :]:
            self._tracker.add_unit(unit)
        return True

    def _update(self, rescore: bool) -> Update:
        gained, lost = self._tracker.rescore() if self._tracker and rescore else ((), ())
        clean, removed = self._window.result()
        return Update(self._window.raw, clean, self._window.stable, removed, gained, lost)
