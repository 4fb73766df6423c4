"""Streams a log, or typed lines, to `habitstream serve` at speaking pace."""

import sys
import time
from contextlib import nullcontext

import click
from rich.console import Console
from rich.live import Live
from rich.text import Text

from habitstream import HabitStreamError
from habitstream.batch.report.marks import printable, struck
from habitstream.client import Client
from habitstream.logs import Turn, read_logs


@click.command()
@click.argument("logs", nargs=-1)
@click.option("--url", default="ws://127.0.0.1:8765/ws", show_default=True)
@click.option("--user", help="Who speaks, in place of the log's users. Typed lines are anonymous without it.")
@click.option("--token", envvar="HABITSTREAM_SECRET", show_envvar=True, help="The secret, or the user's token.")
@click.option("--pace", type=click.FloatRange(0, min_open=True), default=8, help="Characters a second. [default: 8]")
def main(logs, url, user, token, pace):
    """Say each turn of LOGS, or each line that you type, as a recogniser would."""
    turns = read_logs(logs) if logs else (Turn(line.rstrip("\r\n")) for line in sys.stdin if line.strip())
    clients = {}  # the latest speaker last
    try:
        for turn in turns:
            client = clients.pop(turn.speaker, None) or Client(url, user or turn.user, token=token)
            clients[turn.speaker] = client
            if len(clients) > 8:
                clients.pop(next(iter(clients))).close()
            say(client, turn, pace)
    except HabitStreamError as error:
        raise click.ClickException(printable(str(error))) from error
    finally:
        for client in clients.values():
            client.close()


def say(client, turn, pace):
    console = Console()
    before = {found.phrase for found in client.catchphrases()}
    with Live(console=console, auto_refresh=False, transient=True) if console.is_terminal else nullcontext() as line:
        for piece in turn.pieces:
            for end in range(len(piece)):
                update = client.preview(piece[: end + 1])
                if line:
                    line.update(Text.from_ansi(struck(update.raw, update.removed, terminal=True)), refresh=True)
                time.sleep(1 / pace)
            client.feed(piece)
            client.end_unit()
    update = client.end_turn(topic=turn.topic)
    click.echo(struck(update.raw, update.removed, terminal=console.is_terminal))
    if update.save_error:
        click.secho(f"  not saved: {printable(update.save_error)}", fg="red", err=True)
    if {found.phrase for found in client.catchphrases()} != before:
        habits = ", ".join(f"{printable(found.phrase)} ({found.score:.1f})" for found in client.catchphrases())
        click.secho(f"  catchphrases: {habits or 'none'}", fg="cyan")


if __name__ == "__main__":
    main()
