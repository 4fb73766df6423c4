"""Removes self-repairs from Japanese speech and finds each user's catchphrases, while the user talks."""

from habitstream.errors import HabitStreamError, InputError, ModelError, StoreError
from habitstream.habits import Catchphrase
from habitstream.session import Session
from habitstream.stream import HabitStream
from habitstream.update import Removal, Update

__all__ = [
    "Catchphrase",
    "HabitStream",
    "HabitStreamError",
    "InputError",
    "ModelError",
    "Removal",
    "Session",
    "StoreError",
    "Update",
]
