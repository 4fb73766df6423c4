"""`habitstream forget`."""

import click

from habitstream.cli.serve import default_store_option
from habitstream.stream import HabitStream


@click.command("forget")
@click.argument("user")
@default_store_option
def command(user: str, store: str) -> None:
    """Erase all that is stored about USER, for good."""
    with HabitStream(habits=False, store=store) as stream:
        known = stream.forget(user)
    click.echo("The user is forgotten." if known else f"{stream.store_name} holds no such user: nothing was erased.")
