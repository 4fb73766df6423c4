"""A replay as CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Iterator

from habitstream.batch.player import Played
from habitstream.batch.report.marks import printable_lines

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER_OR_DATE = re.compile(r"[\W\deE年月日時分秒]*")
_KEPT_AS_TYPED = re.compile("0|[1-9][0-9]{0,10}|\\D*")


def as_csv(replay: Iterable[Played]) -> Iterator[str]:
    yield "\ufeffid,user,session,topic,raw,text,removed\r\n"  # without the mark, Excel reads UTF-8 as Shift_JIS
    for turn, text, removed, _, _ in replay:
        cuts = " | ".join(removal.text for removal in removed)
        yield ",".join(map(_cell, (turn.id, turn.user, turn.session, turn.topic, turn.text, text, cuts))) + "\r\n"


def _cell(value: str | int | None) -> str:
    """Quote a value, after an apostrophe if a spreadsheet would run it or rewrite it (0120 as 120, 1-2 as a date)."""
    text = "" if value is None else str(value)
    if _FORMULA.match(text) or (_NUMBER_OR_DATE.fullmatch(text) and not _KEPT_AS_TYPED.fullmatch(text)):
        text = "'" + text
    return '"{}"'.format(printable_lines(text).replace('"', '""'))
