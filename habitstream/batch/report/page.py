"""A replay as one HTML page that needs no other file and runs no script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from habitstream.batch.player import Played
from habitstream.batch.report.lines import figures, habit_changes, speaker_name
from habitstream.batch.report.marks import escaped, marked
from habitstream.batch.report.plot import plot
from habitstream.habits import Catchphrase
from habitstream.update import Removal

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>habitstream report</title><style>{}</style></head><body><h1>habitstream report</h1>
"""
_LONGEST_OPEN_TRANSCRIPT = 300  # turns


class _Speaker:
    def __init__(self, first: Played) -> None:
        self.name = escaped(speaker_name(first.turn))
        self.last = first._replace(catchphrases=[])
        self.lines: list[str] = []
        self.repairs = 0
        self.scores: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)

    def add(self, played: Played) -> None:
        changes = habit_changes(self.last.catchphrases, played.catchphrases)
        notes = "".join(f"<small>{escaped(change)}</small>" for change in changes)
        self.lines.append(f"<li>{marked(played.turn.text, played.removed, escaped, _deleted)}{notes}</li>\n")
        self.repairs += len(played.removed)
        for catchphrase in played.catchphrases:
            self.scores[catchphrase.phrase].append((len(self.lines), catchphrase.score))
        self.last = played


def as_html(replay: Iterable[Played]) -> Iterator[str]:
    speakers: dict[object, _Speaker] = {}
    for played in replay:
        if played.turn.speaker not in speakers:
            speakers[played.turn.speaker] = _Speaker(played)
        speakers[played.turn.speaker].add(played)
    yield _HEAD.format(Path(__file__).with_suffix(".css").read_text(encoding="utf-8"))
    yield '<p class="quiet"><del>Struck-out words</del> are self-repairs, which the agent does not get.</p>\n'
    yield '<table><tr><th>User<th>Turns<th>Repairs<th class="words">Catchphrases\n'
    for number, speaker in enumerate(speakers.values(), 1):
        phrases = "、".join(escaped(catchphrase.phrase) for catchphrase in speaker.last.catchphrases)
        yield f'<tr><td><a href="#user-{number}">{speaker.name}</a>'
        yield f'{_numbers(f"{len(speaker.lines):,}", f"{speaker.repairs:,}")}<td class="words" lang="ja">{phrases}\n'
    yield "</table>\n"
    for number, speaker in enumerate(speakers.values(), 1):
        yield from _section(number, speaker)
    yield "</body></html>\n"


def _section(number: int, speaker: _Speaker) -> Iterator[str]:
    yield f'<section id="user-{number}"><h2>{speaker.name}</h2>\n'
    if speaker.last.catchphrases:
        yield "<table><tr><th>Catchphrase<th>Score<th>Count<th>Uses in 100 turns<th>Other people's\n"
        yield from map(_habit_row, speaker.last.catchphrases)
        yield "</table>\n"
    else:
        yield '<p class="quiet">No catchphrase at the end of the log.</p>\n'
    if speaker.last.hint:
        yield f'<p><span class="quiet">Style hint:</span> <span lang="ja">{escaped(speaker.last.hint)}</span></p>\n'
    if speaker.scores:
        yield plot(speaker.scores, len(speaker.lines))
    opened = " open" if len(speaker.lines) <= _LONGEST_OPEN_TRANSCRIPT else ""
    yield f'<details{opened}><summary>Transcript</summary><ol lang="ja">\n{"".join(speaker.lines)}</ol></details>'
    yield "</section>\n"


def _habit_row(habit: Catchphrase) -> str:
    factors = " × ".join(f"{name} {value:.2f}" for name, value in habit.factors.items())
    return f'<tr title="Score: {escaped(factors)}"><td lang="ja">{escaped(habit.phrase)}{_numbers(*figures(habit))}\n'


def _numbers(*cells: str) -> str:
    return "".join(f'<td class="number">{cell}' for cell in cells)


def _deleted(removal: Removal) -> str:
    return f'<del title="confidence {removal.confidence:.2f}">{escaped(removal.text)}</del>'
