"""`habitstream evaluate`."""

import sys
from typing import Any

import click

from habitstream import HabitStream, Removal
from habitstream.batch.evaluation.reading import Turns, read_marked
from habitstream.batch.evaluation.scoring import Verdict, judge
from habitstream.batch.report.brackets import Marked
from habitstream.batch.report.lines import confidence, json_line
from habitstream.batch.report.marks import struck
from habitstream.cli.options import caution_in_force, encoding_option, repair_options
from habitstream.cli.terminal import progress_bar

_CAUTIONS = (0.3, 0.5, 0.7, 0.8, 0.9, 0.95)


@click.command("evaluate")
@click.argument("file")
@click.option("--json", is_flag=True, help="Write one line of JSON: turns, repairs, found and harmed.")
@repair_options
@click.option("--format", type=click.Choice(["text", "csv"]), help="The file's format, if it is not recognised.")
@click.option("--text-column", metavar="NAME", help="The column that holds the turns.")
@encoding_option
def command(
    file: str, json: bool, format: str | None, text_column: str | None, encoding: str | None, **settings: Any
) -> None:
    """Score the cleaner on turns whose repairs you put in [brackets].

    FILE is a turn a line, a spreadsheet saved as CSV, or - for standard input. To start from the cleaner's own cuts,
    correct the output of `replay --brackets`.
    """
    stream, chosen = HabitStream(habits=False, **settings), caution_in_force(settings)
    turns = read_marked(file, format, encoding, text_column)
    if not any(marked.repairs for _, marked in turns):
        click.echo("Warning: no turn has a repair in [brackets], so every cut counts as harm.", err=True)
    verdicts = _judge_at([chosen] if json else sorted({chosen, *_CAUTIONS}), stream, turns)
    if json:
        sys.stdout.write(json_line(_totals(turns, verdicts[chosen])))
        return
    _print_harmed(turns, verdicts[chosen])
    _print_missed(turns, verdicts[chosen])
    _print_totals(turns, verdicts, chosen)


def _judge_at(cautions: list[float], stream: HabitStream, turns: Turns) -> dict[float, list[Verdict]]:
    """Clean afresh at each caution: one cut can make way for another, so confidences alone would not tell."""
    sessions = {caution: stream.session() for caution in cautions}
    verdicts: dict[float, list[Verdict]] = {caution: [] for caution in cautions}
    for caution, session in sessions.items():
        session.configure(caution=caution)
    with progress_bar() as progress:
        for done, (_, marked) in enumerate(turns):
            progress(done, len(turns))
            for caution, session in sessions.items():
                verdicts[caution].append(judge(marked, session))
    return verdicts


def _totals(turns: Turns, verdicts: list[Verdict]) -> dict[str, int]:
    repairs = sum(len(marked.repairs) for _, marked in turns)
    return {
        "turns": len(turns),
        "repairs": repairs,
        "found": repairs - sum(len(verdict.missed) for verdict in verdicts),
        "harmed": sum(bool(verdict.wrong) for verdict in verdicts),
    }


def _print_harmed(turns: Turns, verdicts: list[Verdict]) -> None:
    harmed = [(*turn, verdict.wrong) for turn, verdict in zip(turns, verdicts, strict=True) if verdict.wrong]
    click.secho(f"Harmed turns, which lose words outside the brackets: {len(harmed):,}", bold=True)
    for place, marked, wrong in harmed:
        print(f"  line {place}: {_showing(marked, list(wrong))}  (confidence {', '.join(map(confidence, wrong))})")


def _print_missed(turns: Turns, verdicts: list[Verdict]) -> None:
    click.secho(f"\nMissed repairs, which stay whole or in part: {sum(len(v.missed) for v in verdicts):,}", bold=True)
    for (place, marked), verdict in zip(turns, verdicts, strict=True):
        if missed := [Removal(start, end, marked.turn.text[start:end], 1) for start, end in verdict.missed]:
            print(f"  line {place}: {_showing(marked, missed)}")


def _showing(marked: Marked, cuts: list[Removal]) -> str:
    return struck(marked.turn.text, cuts, marked.turn.breaks, terminal=sys.stdout.isatty())


def _print_totals(turns: Turns, verdicts: dict[float, list[Verdict]], chosen: float) -> None:
    click.secho(f"\n{'caution':>9}{'harmed':>9}{'missed':>9}{'found':>9}", bold=True)
    for caution in verdicts:
        totals = _totals(turns, verdicts[caution])
        counts = totals["harmed"], totals["repairs"] - totals["found"], totals["found"]
        note = "  <- in use, and listed above" if caution == chosen else ""
        print(f"{caution:>9g}{''.join(f'{count:>9,}' for count in counts)}{note}")
    summary = "\nAt caution {:g}: harmed {harmed:,} of {turns:,} turns, and found {found:,} of {repairs:,} repairs."
    print(summary.format(chosen, **_totals(turns, verdicts[chosen])))
