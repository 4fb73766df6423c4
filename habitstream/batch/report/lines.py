"""A replay as lines of JSON, or of text for a person."""

import json
from collections.abc import Iterable, Iterator

from habitstream.batch.player import Played
from habitstream.batch.report.marks import printable, struck
from habitstream.habits import Catchphrase
from habitstream.logs.turn import Turn
from habitstream.update import Removal

_encode = json.JSONEncoder(ensure_ascii=False).encode


def json_line(value: object) -> str:
    return printable(_encode(value)) + "\n"


def speaker_name(turn: Turn) -> str:
    return printable(turn.user or ("anonymous" if turn.session is None else f"anonymous ({turn.session})"))


def confidence(cut: Removal) -> str:
    return f"{min(cut.confidence, 0.99):.2f}"  # no cut is certain, so none is rounded up to 1


def figures(habit: Catchphrase) -> tuple[str, ...]:
    return f"{habit.score:.1f}", f"{habit.count:,}", f"{habit.rate:.1f}", f"{habit.population_rate:.1f}"


def habit_changes(played: Played) -> list[str]:
    return [f"+ habit: {phrase}" for phrase in played.gained] + [f"- habit: {phrase}" for phrase in played.lost]


def as_json(replay: Iterable[Played]) -> Iterator[str]:
    for played in replay:
        turn = played.turn
        removed = [
            {"start": cut.start, "end": cut.end, "text": cut.text, "confidence": cut.confidence, "kind": cut.kind}
            for cut in played.removed
        ]
        line = {"id": turn.id, "user": turn.user, "raw": turn.text, "text": played.text, "removed": removed}
        if_any = {"session": turn.session, "topic": turn.topic, "settings": dict(turn.settings)}
        yield json_line({**line, "pauses": turn.breaks, **{name: value for name, value in if_any.items() if value}})


def as_transcript(replay: Iterable[Played], *, terminal: bool) -> Iterator[str]:
    """Yield a line a turn, and under it a line for each habit gained or lost."""
    for played in replay:
        turn = played.turn
        label = "" if turn.user is None else f"{speaker_name(turn)}: "
        notes = "".join(f"    {printable(change)}\n" for change in habit_changes(played))
        yield f"{label}{struck(turn.text, played.removed, turn.breaks, terminal=terminal)}\n{notes}"
