"""Options that commands share. Each has the name of the `HabitStream` or `read_logs` argument that it sets.

@click.command("serve")
@repair_options
@habit_options
def command(**settings):
    stream = HabitStream(**settings)
"""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from habitstream.repairs import METHODS

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


repair_options = together(
    click.option(
        "--repair-method",
        type=click.Choice(list(METHODS)),
        default="default",
        help="araki is the published method.",
    ),
    click.option(
        "--caution",
        type=click.FloatRange(0, 1),
        help="The confidence that a cut needs. Higher cuts less, and 1 cuts nothing.",
    ),
    click.option("--protect", metavar="WORD", multiple=True, help="A word that no cut may touch. Repeat it for more."),
    click.option("--remove-fillers", is_flag=True, help="Also cut hesitations such as えー and あのー."),
)

habit_options = together(
    click.option(
        "--habit-method",
        type=click.Choice(["default", "ohno"]),
        default="default",
        help="ohno is the published method.",
    ),
    click.option(
        "--population",
        type=click.Path(resolve_path=True),
        metavar="FILE",
        help="A file from `habitstream build`, in place of the bundled population.",
    ),
)

encoding_option = click.option("--encoding", metavar="NAME", help="The input's encoding, if it is not recognised.")
