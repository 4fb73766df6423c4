"""Users' text with its cuts and pauses marked."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import click

from habitstream.update import Removal

PAUSE_SIGN = "|"

_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out, as JSON does, the characters that would drive a terminal or break the line."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, re.split("\r?\n", text)))


def at_pauses(raw: str, pauses: Sequence[int], start: int, end: int) -> list[str]:
    """Return `raw[start:end]`, split at its pauses. One at `end` is the span's, and leaves an empty last piece."""
    inside = pauses[bisect_right(pauses, start) : bisect_right(pauses, end)]
    return [raw[first:last] for first, last in pairwise((start, *inside, end))]


def spans(raw: str, removed: Sequence[Removal], pauses: Sequence[int]) -> Iterator[tuple[list[str], Removal | None]]:
    """Yield the kept and the removed spans in order, each split at its pauses."""
    start = 0
    for cut in removed:
        yield at_pauses(raw, pauses, start, cut.start), None
        yield at_pauses(raw, pauses, cut.start, cut.end), cut
        start = cut.end
    yield at_pauses(raw, pauses, start, len(raw)), None


def inner_pauses(raw: str, pauses: Sequence[int]) -> list[int]:
    """Return the pauses worth showing to a person: nearly every turn also ends with one."""
    return [pause for pause in pauses if pause < len(raw)]


def struck(raw: str, removed: Sequence[Removal], pauses: Sequence[int] = (), *, terminal: bool) -> str:
    """Return `raw` with its cuts struck through for a terminal, and [-like this-] for anything else.

    A cut that is no repair is followed by its kind.
    """
    colour = None if os.environ.get("NO_COLOR") else "red"
    cut_form = click.style("{}", fg=colour, dim=True, strikethrough=True) if terminal else "[-{}-]"
    kind_form = click.style("({})", dim=True) if terminal else "({})"
    shown = []
    for pieces, cut in spans(raw, removed, inner_pauses(raw, pauses)):
        text = printable(PAUSE_SIGN.join(pieces))
        shown.append(cut_form.format(text) if cut else text)
        if cut and cut.kind != "repair":
            shown.append(kind_form.format(cut.kind))
    return "".join(shown)
