"""`habitstream demo`."""

import sys
import time
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import click

from habitstream import HabitStream, Removal
from habitstream.batch.player import play
from habitstream.batch.report.lines import as_transcript
from habitstream.batch.report.marks import struck
from habitstream.cli.options import habit_options, repair_options
from habitstream.cli.terminal import print_habits
from habitstream.files import bundled
from habitstream.logs import Turn, read_logs

_SECONDS_A_CHARACTER = 0.015


@click.command("demo")
@repair_options
@habit_options
def command(**settings: Any) -> None:
    """Play the sample conversations: repairs vanish and habits emerge."""
    terminal = sys.stdout.isatty()
    print(f"Model-written callers talk to an agent. The agent never gets what is {_legend(terminal)}.")
    for path in sorted((bundled("demo") / "conversations").glob("*.jsonl")):
        click.secho(f"\n{path.stem}", bold=True)
        turns = read_logs([path])
        heard, kept = tee(play(settings, _typed_out(turns, settings) if terminal else turns))
        sys.stdout.writelines(as_transcript(heard, terminal=terminal))
        *_, last = kept
        print_habits([last])
        if last.hint:
            print(f"  Style hint for the LLM: {last.hint}")


def _legend(terminal: bool) -> str:
    words = "struck through" if terminal else "in brackets"
    return struck(words, [Removal(0, len(words), words, 1)], terminal=terminal)


def _typed_out(turns: Iterable[Turn], settings: dict[str, Any]) -> Iterator[Turn]:
    """Show each turn's interims on a line that is then cleared, as if a recogniser were listening."""
    from rich.live import Live
    from rich.text import Text

    session = HabitStream(habits=False, **settings).session()
    for turn in turns:
        with Live(auto_refresh=False, transient=True) as line:
            for end in range(len(turn.text)):
                interim = session.preview(turn.text[: end + 1])
                line.update(Text.from_ansi(struck(interim.raw, interim.removed, terminal=True)), refresh=True)
                time.sleep(_SECONDS_A_CHARACTER)
        yield turn
