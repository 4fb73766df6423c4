"""Options that commands share. Each has the name of the `HabitStream` or `read_logs` argument that it sets.

@click.command("serve")
@repair_options
@habit_options
def command(**settings):
    stream = HabitStream(**settings)
"""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

import click

from habitstream.cli.protect_file import read_protected
from habitstream.habits.hint import STYLES
from habitstream.repairs import METHODS, make_cleaner

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def caution_in_force(settings: Mapping[str, Any]) -> float:
    """Return the caution that was asked for, or else the method's own."""
    asked: float | None = settings["caution"]
    return make_cleaner(settings["repair_method"]).caution if asked is None else asked


def _with_protect_files(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def with_their_words(protect: tuple[str, ...], protect_file: tuple[str, ...], **rest: Any) -> None:
        command(protect=(*protect, *(word for path in protect_file for word in read_protected(path))), **rest)

    return with_their_words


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
    click.option(
        "--protect-file",
        type=click.Path(exists=True, dir_okay=False),
        metavar="FILE",
        multiple=True,
        help="A file of such words, one a line.",
    ),
    click.option("--remove-fillers", is_flag=True, help="Also cut hesitations such as えー and あのー."),
    _with_protect_files,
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
    click.option(
        "--hint-style",
        type=click.Choice(list(STYLES)),
        default="polite",
        help="casual also echoes dialect and the user's own endings.",
    ),
    click.option("--hint-allow", metavar="PHRASE", multiple=True, help="A habit that the hint may echo in any style."),
    click.option("--hint-deny", metavar="PHRASE", multiple=True, help="A habit that the hint never echoes."),
    click.option("--hint-template", metavar="TEXT", help="The hint's wording, with {phrases} where the phrases go."),
)

encoding_option = click.option("--encoding", metavar="NAME", help="The input's encoding, if it is not recognised.")
