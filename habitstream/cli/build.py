"""`habitstream build`."""

from pathlib import Path

import click

from habitstream.batch import parallel
from habitstream.batch.report.marks import printable
from habitstream.cli.log_options import Reader, log_options
from habitstream.cli.terminal import progress_bar
from habitstream.habits.build import build_population


@click.command("build")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", required=True, help="The file to write."
)
@log_options
def command(read: Reader, output: Path, workers: int | None, scheduler: str | None) -> None:
    """Freeze population statistics from your own logs, for --population.

    A LOG is a file, a folder, or - for standard input.
    """
    with progress_bar() as progress, parallel.configured(workers, progress):
        speakers, turns, _ = build_population(read(), output.resolve(), scheduler=scheduler)
    click.echo(printable(f"Wrote {output} from {turns:,} turns of {speakers:,} speakers. Use it with --population."))
