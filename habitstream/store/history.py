"""From what a store holds of a user to their profile."""

from collections.abc import Iterable

from habitstream.errors import StoreError
from habitstream.habits import Change, Profile
from habitstream.store.base import History


def rebuilt(history: History) -> Profile:
    head = history.head
    if len(history.changes) != head.length - head.folded or len(history.snapshot or b"") != head.snapshot_bytes:
        raise StoreError("A stored profile is damaged: part of it is missing.")
    profile = Profile.from_bytes(history.snapshot) if history.snapshot else Profile()
    add_changes(profile, history.changes)
    return profile


def add_changes(profile: Profile, changes: Iterable[bytes]) -> None:
    for change in changes:
        profile.add(Change.from_bytes(change))


def marks_of_version_1(history: History) -> set[bytes]:
    """That version knew a user's last 1,000 ids, from the profile alone."""
    if not history.head.lacks_marks():
        return set()
    return set(map(bytes.fromhex, rebuilt(history).export()["turn_id_hashes"]))
