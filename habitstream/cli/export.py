"""`habitstream export`."""

import json
from typing import Any

import click

from habitstream.cli.options import habit_options
from habitstream.cli.serve import default_store_option
from habitstream.stream import HabitStream


@click.command("export")
@click.argument("user")
@default_store_option
@habit_options
def command(user: str, **settings: Any) -> None:
    """Print all that is stored about USER, as JSON."""
    with HabitStream(**settings) as stream:
        exported = stream.export(user)
    if exported is None:
        raise click.ClickException(f"{stream.store_name} holds no such user. Check the id and --store.")
    click.echo(json.dumps(exported, ensure_ascii=False, indent=2).encode(errors="backslashreplace"))
