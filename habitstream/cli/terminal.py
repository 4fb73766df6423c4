"""The progress bar and the table of habits."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from habitstream.batch.parallel import Progress
from habitstream.batch.player import Played
from habitstream.batch.report.lines import figures, speaker_name
from habitstream.batch.report.marks import printable

_LONG_WORK_SECONDS = 0.5


@contextmanager
def progress_bar(*, hidden: bool = False) -> Iterator[Progress]:
    """Yield a function of turns done and their total. A bar appears in a terminal once the work proves long."""
    due = float("inf") if hidden or not sys.stderr.isatty() else time.monotonic() + _LONG_WORK_SECONDS
    bar = None

    def advance(done: int, total: int | None) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            from rich import progress
            from rich.console import Console

            # No refreshing thread: worker processes are forked while the bar is up.
            bar = progress.Progress(
                console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
            )
            stack.enter_context(bar).add_task("", total=None)
        doing = f"Read {done:,} turns" if total is None else f"{done:,} of {total:,} turns"
        bar.update(bar.task_ids[0], description=doing, completed=done if total else 0, total=total, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield advance


def print_habits(speakers: Iterable[Played]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    words = (Column(name, overflow="fold") for name in ("user", "catchphrase"))
    numbers = (Column(name, justify="right") for name in ("score", "count", "in 100 turns", "other people"))
    table = Table(*words, *numbers, box=box.SIMPLE_HEAD)
    for played in speakers:
        rows = [(printable(habit.phrase), *figures(habit)) for habit in played.catchphrases]
        for number, row in enumerate(rows or [("(none)",)]):
            table.add_row(*map(Text, ("" if number else speaker_name(played.turn), *row)))
    Console().print(table)
