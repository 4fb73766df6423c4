"""Removal of repeat-type self-repairs."""

import re
from collections.abc import Iterable

from habitstream.repairs.method import Cut, RepairMethod


class Doubled:
    """Cuts a string that is said again after a pause."""

    def cuts(self, text: str, first: int, last: int) -> list[Cut]:
        doubled = re.compile(r"([^\d\W]{2,20})[、\x1e](?=\1)")
        return [Cut(*match.span(), 0.5) for match in doubled.finditer(text, first)]


def choose_method(name: str | RepairMethod, *, caution: float | None, protect: Iterable[str]) -> RepairMethod:
    return Doubled() if isinstance(name, str) else name
