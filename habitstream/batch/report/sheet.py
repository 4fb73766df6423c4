"""A replay as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

from habitstream.batch.player import Played
from habitstream.batch.report.brackets import bracketed
from habitstream.batch.report.marks import printable_lines

GUARD = "'"  # before a cell, it tells a spreadsheet that the rest is text

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as Shift_JIS
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER_OR_DATE = re.compile(r"[\W\deE年月日時分秒]*")
_KEPT_AS_TYPED = re.compile("0|[1-9][0-9]{0,10}|\\D*")


def as_csv(replay: Iterable[Played]) -> Iterator[str]:
    yield f"{_BYTE_ORDER_MARK}id,user,session,topic,raw,text,removed,kinds,pauses\r\n"
    for played in replay:
        turn = played.turn
        cuts = " | ".join(cut.text for cut in played.removed)
        kinds = " | ".join(cut.kind for cut in played.removed)
        pauses = " | ".join(map(str, turn.breaks))
        yield _row(turn.id, turn.user, turn.session, turn.topic, turn.text, played.text, cuts, kinds, pauses)


def as_bracket_sheet(replay: Iterable[Played]) -> Iterator[str]:
    """Yield a sheet with one column of words, so that nobody corrects the wrong one."""
    yield f"{_BYTE_ORDER_MARK}id,user,session,text\r\n"
    for turn, line in bracketed(replay):
        yield _row(turn.id, turn.user, turn.session, line)


def _row(*values: str | int | None) -> str:
    return ",".join(map(_cell, values)) + "\r\n"


def _cell(value: str | int | None) -> str:
    """Quote a value, after an apostrophe if a spreadsheet would run it or rewrite it (0120 as 120, 1-2 as a date)."""
    text = "" if value is None else str(value)
    rewritten = _NUMBER_OR_DATE.fullmatch(text) and not _KEPT_AS_TYPED.fullmatch(text)
    if rewritten or _FORMULA.match(text) or text.startswith(GUARD):
        text = GUARD + text
    return '"{}"'.format(printable_lines(text).replace('"', '""'))
