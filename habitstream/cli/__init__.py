"""The `habitstream` command. Each subcommand is the `command` of the module of its name, imported when it is run."""

import importlib
import io
import sys
from typing import Any

import click

from habitstream.batch.report.marks import printable
from habitstream.errors import HabitStreamError

_COMMANDS = ("demo", "clean", "replay", "evaluate", "habits", "build", "serve", "export", "forget")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except (HabitStreamError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error
        return result


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="habitstream")
def main() -> None:
    """Remove self-repairs from Japanese speech, and find each user's catchphrases."""
