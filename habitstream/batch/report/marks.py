"""Users' text with its repairs marked."""

import html
import os
import re
from collections.abc import Callable, Sequence

import click

from habitstream.update import Removal

_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out, as JSON does, the characters that would drive a terminal or break the line."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, re.split("\r?\n", text)))


def escaped(text: str) -> str:
    """Return the text for an HTML element or attribute."""
    return html.escape(printable_lines(text))


def marked(raw: str, removed: Sequence[Removal], kept: Callable[[str], str], cut: Callable[[Removal], str]) -> str:
    """Join what the two functions make of the kept and the removed spans."""
    pieces, start = list[str](), 0
    for removal in removed:
        pieces += kept(raw[start : removal.start]), cut(removal)
        start = removal.end
    return "".join(pieces) + kept(raw[start:])


def struck(raw: str, removed: Sequence[Removal], *, terminal: bool) -> str:
    """Return `raw` with its removed spans struck through for a terminal, and [-like this-] for anything else."""
    colour = None if os.environ.get("NO_COLOR") else "red"
    form = click.style("{}", fg=colour, dim=True, strikethrough=True) if terminal else "[-{}-]"
    return marked(raw, removed, printable, lambda removal: form.format(printable(removal.text)))
