"""`habitstream serve`."""

from pathlib import Path
from typing import Any

import click

from habitstream.cli.options import habit_options, repair_options
from habitstream.cli.output import check_output
from habitstream.store import default_store

default_store_option = click.option(
    "--store",
    metavar="PATH_OR_URL",
    envvar="HABITSTREAM_STORE",
    show_envvar=True,
    default=default_store,
    help="An SQLite file or a redis:// URL. The default is a file in your data folder.",
)


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs a secret.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks a free one.")
@click.option(
    "--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Processes: one for each core."
)
@default_store_option
@click.option("--record", metavar="FILE", help="Add every turn, as it was said, to this log. Only you can read it.")
@click.option(
    "--secret",
    envvar="HABITSTREAM_SECRET",
    show_envvar=True,
    help="What clients must show. Prefer the variable: other users can read a command line.",
)
@click.option("--allow-host", metavar="NAME", multiple=True, help="A host name by which clients reach the service.")
@click.option("--allow-origin", metavar="URL", multiple=True, help="Another site whose pages may connect.")
@click.option("--max-connections", type=click.IntRange(1), default=2000, show_default=True, help="At one time.")
@click.option(
    "--idle-seconds",
    type=click.FloatRange(0, min_open=True),
    default=600,
    show_default=True,
    help="A connection with no message for this long is closed.",
)
@repair_options
@habit_options
def command(
    host: str,
    port: int,
    workers: int,
    record: str | None,
    secret: str | None,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    max_connections: int,
    idle_seconds: float,
    **settings: Any,
) -> None:
    """Run the websocket service and its demo page."""
    from habitstream.server.access import Access
    from habitstream.server.settings import Settings
    from habitstream.server.workers import serve

    if record is not None:
        check_output(Path(record).expanduser())
    access = Access(host, secret, allow_host, allow_origin)
    serve(Settings(settings, access, max_connections, idle_seconds, record), host, port, workers, click.echo)
