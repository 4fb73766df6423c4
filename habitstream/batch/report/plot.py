"""Habit scores over a user's turns, as inline SVG."""

import math
from collections.abc import Mapping, Sequence

from habitstream.batch.report.marks import escaped

Scores = Sequence[tuple[int, float]]  # the turns, from 1, after which the phrase was a catchphrase

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for any colour vision
_MOST_POINTS = 400


def plot(scores: Mapping[str, Scores], turns: int) -> str:
    """Draw the phrases that stood out most: by their latest score, or else by their best."""

    def rank(phrase: str) -> tuple[bool, float]:
        held = scores[phrase][-1][0] == turns
        return held, scores[phrase][-1][1] if held else max(score for _, score in scores[phrase])

    drawn = dict(zip(sorted(scores, key=rank, reverse=True), _COLOURS, strict=False))
    highest = max(score for phrase in drawn for _, score in scores[phrase]) or 1
    step = _round_step(highest)
    top = math.ceil(highest / step) * step
    parts = []
    for tick in range(round(top / step) + 1):
        y = f"{100 - 100 * tick * step / top:.1f}%"
        parts.append(
            f'<line x2="100%" y1="{y}" y2="{y}"/><text x="-8" y="{y}" dy="4" text-anchor="end">{tick * step:g}</text>'
        )
    for turn in range(0, turns + 1, max(round(_round_step(turns)), 1)):
        parts.append(f'<text x="{100 * turn / turns:.1f}%" y="100%" dy="20" text-anchor="middle">{turn:,}</text>')
    # The inner picture stretches with the page, and the labels outside it keep their size.
    parts.append(f'<svg viewBox="0 0 {turns} 100" preserveAspectRatio="none">')
    parts += (f'<path stroke="{colour}" d="{_path(scores[phrase], top)}"/>' for phrase, colour in drawn.items())
    legend = "".join(
        f'<span><b style="color:{colour}">━</b> {escaped(phrase)}</span> ' for phrase, colour in drawn.items()
    )
    others = f"and {len(scores) - len(drawn)} more, not drawn" if len(scores) > len(drawn) else ""
    return (
        f'<figure><figcaption><span>Score after each turn:</span> {legend}{others}</figcaption><div class="plot">'
        f'<svg role="img" aria-label="Habit scores over turns">{"".join(parts)}</svg></svg></div></figure>'
    )


def _round_step(extent: float) -> float:
    unit = 10.0 ** math.floor(math.log10(extent / 5))
    return next(unit * times for times in (1, 2, 5, 10) if extent / (unit * times) <= 5)


def _path(scores: Scores, top: float) -> str:
    """A line that breaks where the phrase was no catchphrase."""
    every = math.ceil(len(scores) / _MOST_POINTS)
    steps = []
    for index, (turn, score) in enumerate(scores):
        point = f"{turn} {100 - 100 * score / top:.1f}"
        if not index or scores[index - 1][0] != turn - 1:
            steps.append(f"M{point}h0")
        elif index % every == 0 or index + 1 == len(scores) or scores[index + 1][0] != turn + 1:
            steps.append(f"L{point}")
    return "".join(steps)
