"""The `habitstream` command. Each subcommand is the `command` of the module of its name, imported when it is run."""

import importlib
import re
from typing import Any

import click

from habitstream.errors import HabitStreamError

_COMMANDS = ("demo", "clean", "replay", "habits", "build", "serve", "export", "forget")
_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would drive a terminal or break the line."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (HabitStreamError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="habitstream")
def main() -> None:
    """Remove self-repairs from Japanese speech, and find each user's catchphrases."""
