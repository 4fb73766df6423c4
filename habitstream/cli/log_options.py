"""The arguments and options of the commands that read logs."""

import signal
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import chain
from typing import Any

import click

from habitstream.cli.options import encoding_option, together
from habitstream.cli.output import check_output
from habitstream.logs import FORMATS, Turn, read_logs
from habitstream.logs.columns import FIELDS
from habitstream.logs.folders import files_of

Reader = Callable[..., Iterator[Turn]]

optional_store_option = click.option(
    "--store", metavar="PATH_OR_URL", help="Start from the profiles in this SQLite file or Redis, and add to them."
)


def log_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `read`, which yields the turns of the logs named, and `workers` and `scheduler`."""

    @together(
        click.argument("logs", metavar="LOG...", nargs=-1),
        click.option("--format", type=click.Choice(FORMATS), help="The logs' format, if it is not recognised."),
        encoding_option,
        *(
            click.option(f"--{field}-column", metavar="NAME", help=f"The column or key that holds the {field}.")
            for field in FIELDS
        ),
        click.option("--user", metavar="NAME", help="The user of the turns that name none."),
        click.option(
            "--agent-role",
            metavar="LABEL",
            multiple=True,
            help="A role or speaker to leave out as the agent. It may be repeated.",
        ),
        click.option("--workers", type=click.IntRange(1), help="Local processes to use. [default: one a core]"),
        click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster that has this scheduler."),
    )
    @wraps(command)
    def with_logs(
        logs: tuple[str, ...], format: str | None, encoding: str | None, user: str | None, **rest: Any
    ) -> None:
        if not logs and sys.stdin.isatty():
            raise click.UsageError("Name a log or a folder of them, or - for standard input.")
        if rest["scheduler"] and rest.get("store") and "://" not in rest["store"]:
            raise click.UsageError("A cluster cannot share an SQLite store. Use Redis, or leave out --scheduler.")
        paths = [*files_of(logs or ["-"])]
        if output := rest.get("output"):
            check_output(output)
        columns = {field: name for field in FIELDS if (name := rest.pop(f"{field}_column"))}
        agent_roles = rest.pop("agent_role")
        usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so a draft file is removed
        click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, usual))

        def read(*, times: bool = False) -> Iterator[Turn]:
            turns = read_logs(
                paths,
                format=format,
                encoding=encoding,
                columns=columns,
                user=user,
                times=times,
                agent_roles=agent_roles,
            )
            if not (first := next(turns, None)):
                click.echo("Warning: there is no turn of a user's in the input.", err=True)
            return chain([first], turns) if first else turns

        command(read=read, **rest)

    return with_logs
