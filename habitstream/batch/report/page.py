"""A replay as one HTML page that needs no other file and runs no script."""

from collections.abc import Iterable, Iterator, Mapping

from habitstream.batch.player import Played
from habitstream.batch.report.lines import confidence, figures
from habitstream.batch.report.marks import at_pauses, printable_lines, spans
from habitstream.batch.report.plot import plot
from habitstream.batch.report.review import Review

_PIECES_AT_ONCE = 1_000


def as_html(replay: Iterable[Played], settings: Mapping[str, str]) -> Iterator[str]:
    """Yield the report. `settings` says what made it, as labels and their values."""
    import jinja2  # only here, since the other forms should not wait for it

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = "{:,}".format
    helpers = at_pauses, confidence, figures, plot, spans
    templates.globals.update({helper.__name__: helper for helper in helpers})
    page = templates.get_template("page.html").stream(review=Review(replay), settings=settings)
    page.enable_buffering(_PIECES_AT_ONCE)
    return page


def _printable(value: object) -> object:
    return printable_lines(value) if type(value) is str else value  # a subclass is markup that a macro has made
