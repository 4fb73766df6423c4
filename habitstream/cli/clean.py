"""`habitstream clean`."""

import sys
from typing import Any

import click

from habitstream import HabitStream, InputError
from habitstream.batch.report.marks import struck
from habitstream.cli.options import encoding_option, repair_options
from habitstream.textfile import read_lines, shown


@click.command("clean", short_help="Remove the self-repairs from each line of a file.")
@click.argument("file", default="-")
@repair_options
@encoding_option
def command(file: str, encoding: str | None, **settings: Any) -> None:
    """Remove the self-repairs from each line of FILE or standard input.

    A terminal shows them struck through. A pipe or a file gets the clean lines, each as soon as it is read.
    """
    session = HabitStream(habits=False, **settings).session()
    terminal = sys.stdout.isatty()
    for number, line in enumerate(read_lines(file, encoding), 1):
        text = line.rstrip("\r\n")
        try:
            session.feed(text)
        except InputError as error:
            raise InputError(f"{shown(file)}, line {number}: {error}") from error
        update = session.end_turn()
        if terminal:
            print(struck(update.raw, update.removed, terminal=True), flush=True)
        else:
            print(update.text, end=line[len(text) :], flush=True)
