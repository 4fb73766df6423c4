"""One user in memory."""

from habitstream.habits import Profile
from habitstream.store.base import Head


class User:
    """A profile, and how it stands to the store. The profile is replaced when it is loaded anew or forgotten."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.profile = Profile()
        self.seen: Head | None = None  # how much of the store's history the profile holds; None if it must be loaded
        self.unsaved: list[bytes] = []  # changes that the profile holds and the store may not
        self.suspect = False  # the profile may differ from the store, so it must be loaded anew
