"""`habitstream replay`."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from habitstream import HabitStream
from habitstream.batch import parallel
from habitstream.batch.pace import paced
from habitstream.batch.player import Played, play
from habitstream.batch.report.brackets import as_brackets
from habitstream.batch.report.lines import as_json, as_transcript
from habitstream.batch.report.page import as_html
from habitstream.batch.report.sheet import as_bracket_sheet, as_csv
from habitstream.cli.log_options import Reader, log_options, optional_store_option
from habitstream.cli.options import habit_options, repair_options
from habitstream.cli.output import keep_private
from habitstream.cli.provenance import described
from habitstream.cli.terminal import progress_bar
from habitstream.files import replacing

Writer = Callable[[Iterable[Played]], Iterable[str]]

_WRITERS: dict[str, Writer] = {"json": as_json, "csv": as_csv, "brackets": as_brackets, "sheet": as_bracket_sheet}
_SUFFIXES = {".json": "json", ".jsonl": "json", ".csv": "csv", ".html": "html", ".htm": "html"}
_UNWRITTEN_SUFFIXES = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".gz", ".zip")  # no program could open the result


@click.command("replay", short_help="Run logs through the live code path, and show the repairs.")
@click.option("--json", is_flag=True, help="Write a line of JSON a turn.")
@click.option("--csv", is_flag=True, help="Write CSV that is safe to open in a spreadsheet.")
@click.option("--html", is_flag=True, help="Write a report: the totals, every cut, and each user's calls and habits.")
@click.option("--brackets", is_flag=True, help="Write the cuts in [brackets], to correct for evaluate: text or CSV.")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    callback=lambda _context, _option, name: None if name in (None, "-") else Path(name),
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
    brackets: bool,
    pace: bool,
    speed: float | None,
    workers: int | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Run logs through the live code path, and show each turn's repairs.

    A LOG is a file, a folder, or - for standard input.
    """
    form = _form([flag for flag in ("json", "csv", "html") if settings.pop(flag)], brackets, output)
    terminal = output is None and sys.stdout.isatty()
    live = bool(pace or speed)
    if live and scheduler:
        raise click.UsageError("A paced replay runs in one process. Leave out --scheduler.")
    if output:
        keep_private()
    with HabitStream(**settings) as stream:  # a bad setting fails now, not after the log is read
        store_name = stream.store_name
    if form == "html":
        writer: Writer = partial(as_html, settings=described(settings, store_name))
    else:
        writer = _WRITERS[form] if form else partial(as_transcript, terminal=terminal)
    settings["habits"] = form in (None, "html") or settings["store"] is not None  # the other forms show none

    with progress_bar(hidden=terminal) as progress, parallel.configured(workers, progress):
        if live:
            replay = play(settings, paced(read(times=True), speed or 1))
        else:
            by_speaker = settings["habits"] or brackets  # a turn logged twice shows only among its speaker's
            replay = parallel.map_turns(partial(play, settings), read(), scheduler=scheduler, by_speaker=by_speaker)
        with closing(replay):
            _write(writer(replay), output, flush=live)


def _form(flags: list[str], brackets: bool, output: Path | None) -> str | None:
    """Return the form that the flags or the file's name ask for, or None for the transcript."""
    if len(flags) > 1:
        raise click.UsageError("Choose one of --json, --csv and --html.")
    suffix = output.suffix.lower() if output else ""
    if suffix in _UNWRITTEN_SUFFIXES:
        raise click.UsageError(f"A {suffix} file cannot be written. Name a .csv, .jsonl, .html or .txt.")
    form = flags[0] if flags else _SUFFIXES.get(suffix)
    if not brackets:
        return form
    if form not in (None, "csv"):
        raise click.UsageError("--brackets writes text or CSV. Leave out --json and --html, and name a .txt or .csv.")
    return "sheet" if form else "brackets"


def _write(pieces: Iterable[str], output: Path | None, *, flush: bool) -> None:
    if output:
        with replacing(output.resolve()) as file:
            file.writelines(piece.encode() for piece in pieces)
    else:
        for piece in pieces:
            print(piece, end="", flush=flush)
