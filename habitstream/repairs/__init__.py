"""Removal of repeat-type self-repairs."""

from collections.abc import Callable

from habitstream.errors import InputError
from habitstream.repairs.araki import Araki
from habitstream.repairs.cleaner import Cleaner
from habitstream.repairs.learned import Learned
from habitstream.repairs.method import Cut, RepairMethod

__all__ = ["METHODS", "Araki", "Cleaner", "Cut", "Learned", "RepairMethod", "make_cleaner"]

METHODS: dict[str, Callable[[], RepairMethod]] = {"default": Learned, "araki": Araki}


def make_cleaner(method: str | RepairMethod) -> Cleaner:
    if not hasattr(method, "cuts") and method not in METHODS:
        raise InputError(f"Unknown repair method {method!r}: choose {' or '.join(METHODS)}.")
    chosen = METHODS[method]() if isinstance(method, str) else method
    return Cleaner(chosen, chosen.caution)
