"""`habitstream replay`."""

import sys
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from habitstream import HabitStream
from habitstream.batch import parallel
from habitstream.batch.pace import paced
from habitstream.batch.player import play
from habitstream.batch.report.lines import as_json, as_transcript
from habitstream.batch.report.page import as_html
from habitstream.batch.report.sheet import as_csv
from habitstream.cli.log_options import Reader, log_options, optional_store_option
from habitstream.cli.options import habit_options, repair_options
from habitstream.cli.terminal import progress_bar
from habitstream.files import replacing

_WRITERS = {"json": as_json, "csv": as_csv, "html": as_html}
_SUFFIXES = {".json": "json", ".jsonl": "json", ".csv": "csv", ".html": "html", ".htm": "html"}


@click.command("replay")
@click.option("--json", is_flag=True, help="Write a line of JSON a turn.")
@click.option("--csv", is_flag=True, help="Write CSV that is safe to open in a spreadsheet.")
@click.option("--html", is_flag=True, help="Write a report: each user's transcript and a plot of their habits.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this file. Its ending (.jsonl, .csv, .html) picks the form.",
)
@click.option("--pace", is_flag=True, help="Play at the logged pace.")
@click.option("--speed", type=click.FloatRange(0.01), metavar="TIMES", help="Play at so many times the logged pace.")
@repair_options
@habit_options
@optional_store_option
@log_options
def command(
    read: Reader,
    output: Path | None,
    pace: bool,
    speed: float | None,
    workers: int | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Run logs through the live code path, and show each turn's repairs.

    A LOG is a file, a folder, or - for standard input.
    """
    forms = [form for form in _WRITERS if settings.pop(form)]
    if len(forms) > 1:
        raise click.UsageError("Choose one of --json, --csv and --html.")
    form = forms[0] if forms else _SUFFIXES.get(output.suffix.lower()) if output else None
    terminal = output is None and sys.stdout.isatty()
    live = bool(pace or speed)
    if live and scheduler:
        raise click.UsageError("A paced replay runs in one process. Leave out --scheduler.")
    HabitStream(**settings).close()  # a bad setting fails now, not after the log is read
    settings["habits"] = form in (None, "html") or settings["store"] is not None  # JSON and CSV show none

    with progress_bar(hidden=terminal) as progress, parallel.configured(workers, progress):
        if live:
            replay = play(settings, paced(read(times=True), speed or 1))
        else:
            replay = parallel.map_turns(
                partial(play, settings), read(), scheduler=scheduler, by_speaker=settings["habits"]
            )
        with closing(replay):
            _write(_WRITERS[form](replay) if form else as_transcript(replay, terminal=terminal), output, flush=live)


def _write(pieces: Iterable[str], output: Path | None, *, flush: bool) -> None:
    if output:
        with replacing(output.resolve()) as file:
            file.writelines(piece.encode() for piece in pieces)
    else:
        for piece in pieces:
            print(piece, end="", flush=flush)
