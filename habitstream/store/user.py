"""One user in memory."""

import hashlib

from habitstream.habits import Profile
from habitstream.store.base import ID_BYTES, Head, Record


def user_key(name: str) -> bytes:
    """An id is often a phone number, so the store gets only its hash."""
    return hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=16).digest()


def id_hash(id: str) -> bytes:
    """Return what a store keeps of a turn's id."""
    return hashlib.blake2b(id.encode(errors="surrogatepass"), digest_size=ID_BYTES).digest()


class User:
    """A profile, and how it stands to the store. The profile is replaced when it is loaded anew or forgotten."""

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.profile = Profile()
        self.seen: Head | None = None  # how much of the store's history the profile holds; None if it must be loaded
        self.unsaved: list[Record] = []  # turns that the profile holds and the store may not
        self.suspect = False  # the profile may differ from the store, so it must be loaded anew
