"""A replay as lines of JSON, or of text for a person."""

import json
from collections.abc import Iterable, Iterator

from habitstream.batch.player import Played
from habitstream.batch.report.marks import printable, struck
from habitstream.habits import Catchphrase
from habitstream.logs.turn import Turn

_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_line(value: object) -> str:
    return printable(_encode(value)) + "\n"


def speaker_name(turn: Turn) -> str:
    return printable(turn.user or ("anonymous" if turn.session is None else f"anonymous ({turn.session})"))


def figures(habit: Catchphrase) -> tuple[str, ...]:
    return f"{habit.score:.1f}", f"{habit.count:,}", f"{habit.rate:.1f}", f"{habit.population_rate:.1f}"


def habit_changes(before: list[Catchphrase], after: list[Catchphrase]) -> list[str]:
    old, new = [habit.phrase for habit in before], [habit.phrase for habit in after]
    gained = [f"+ habit: {phrase}" for phrase in new if phrase not in old]
    return gained + [f"- habit: {phrase}" for phrase in old if phrase not in new]


def as_json(replay: Iterable[Played]) -> Iterator[str]:
    for turn, text, removed, _, _ in replay:
        spans = [{"start": r.start, "end": r.end, "text": r.text, "confidence": r.confidence} for r in removed]
        yield json_line({"id": turn.id, "user": turn.user, "raw": turn.text, "text": text, "removed": spans})


def as_transcript(replay: Iterable[Played], *, terminal: bool) -> Iterator[str]:
    """Yield a line a turn, and under it a line for each habit gained or lost."""
    habits: dict[object, list[Catchphrase]] = {}
    for turn, _, removed, catchphrases, _ in replay:
        label = "" if turn.user is None else f"{speaker_name(turn)}: "
        notes = "".join(
            f"    {printable(note)}\n" for note in habit_changes(habits.get(turn.speaker, []), catchphrases)
        )
        habits[turn.speaker] = catchphrases
        yield f"{label}{struck(turn.text, removed, terminal=terminal)}\n{notes}"
