"""`habitstream habits`."""

import sys
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import Any

import click

from habitstream import HabitStream
from habitstream.batch import parallel
from habitstream.batch.player import play_to_the_end
from habitstream.batch.report.lines import json_line
from habitstream.cli.log_options import Reader, log_options, optional_store_option
from habitstream.cli.options import habit_options, repair_options
from habitstream.cli.terminal import print_habits, progress_bar


@click.command("habits")
@click.option("--json", is_flag=True, help="Write a line of JSON a user.")
@repair_options
@habit_options
@optional_store_option
@log_options
def command(read: Reader, json: bool, workers: int | None, scheduler: str | None, **settings: Any) -> None:
    """Show each user's catchphrases at the logs' end.

    A LOG is a file, a folder, or - for standard input.
    """
    HabitStream(**settings).close()  # a bad setting fails now, not after the log is read
    with progress_bar() as progress, parallel.configured(workers, progress):
        parts = parallel.map_speakers(partial(play_to_the_end, settings), read(), scheduler=scheduler)
        speakers = list(chain.from_iterable(parts))
    if not json:
        print_habits(speakers)
        return
    for played in speakers:
        turn = played.turn
        who = {"user": turn.user} if turn.user is not None else {"user": None, "session": turn.session}
        sys.stdout.write(json_line({**who, "catchphrases": [*map(asdict, played.catchphrases)], "hint": played.hint}))
