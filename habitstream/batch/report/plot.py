"""Where the lines and labels fall in a plot of habit scores over a user's turns."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Scores = Sequence[tuple[int, float]]  # the turns, from 1, after which the phrase was a catchphrase

_MOST_LINES = 6  # the style sheet has a colour for each
_MOST_POINTS = 400


class Plot(NamedTuple):
    """Ticks are labels with their places, in percent from the top or the left. Paths are SVG, by phrase."""

    score_ticks: list[tuple[str, str]]
    turn_ticks: list[tuple[str, str]]
    paths: dict[str, str]


def plot(scores: Mapping[str, Scores], turns: int) -> Plot:
    """Draw the phrases that stood out most: by their latest score, or else by their best."""

    def rank(phrase: str) -> tuple[bool, float]:
        held = scores[phrase][-1][0] == turns
        return held, scores[phrase][-1][1] if held else max(score for _, score in scores[phrase])

    drawn = sorted(scores, key=rank, reverse=True)[:_MOST_LINES]
    highest = max(score for phrase in drawn for _, score in scores[phrase]) or 1
    step = _round_step(highest)
    steps = math.ceil(highest / step)
    turn_step = max(round(_round_step(turns)), 1)
    return Plot(
        [(f"{tick * step:g}", f"{100 - 100 * tick / steps:.1f}%") for tick in range(steps + 1)],
        [(f"{turn:,}", f"{100 * turn / turns:.1f}%") for turn in range(0, turns + 1, turn_step)],
        {phrase: _path(scores[phrase], steps * step) for phrase in drawn},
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
