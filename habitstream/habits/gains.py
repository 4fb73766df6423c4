"""What several steps of a session did to the user's catchphrases, in all."""

from collections.abc import Iterable
from dataclasses import replace

from habitstream.update import Update


def with_all_gains(updates: Iterable[Update]) -> Update:
    """Return the last update, with the phrases gained and lost over them all. One that came and went is neither."""
    moved: dict[str, bool] = {}
    for update in updates:
        for phrase in update.gained + update.lost:
            if moved.pop(phrase, None) is None:
                moved[phrase] = phrase in update.gained
    gained = tuple(phrase for phrase, came in moved.items() if came)
    lost = tuple(phrase for phrase, came in moved.items() if not came)
    return update if (gained, lost) == (update.gained, update.lost) else replace(update, gained=gained, lost=lost)
