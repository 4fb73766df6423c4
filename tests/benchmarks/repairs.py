"""Accuracy of repair removal, by cross-validation over speakers. FOLDS is the folder of the recipes' --folds."""

import re
from pathlib import Path
from statistics import median

import click
import numpy as np

from habitstream import HabitStream
from habitstream.repairs import Araki, Cut, Learned
from models.recipe.corpora import FOLDS, chat_lines, read_aloud, speech
from models.recipe.labels import EITHER, RIGHT, VIEWS, in_view, judge
from tests.shared import scorer


class DoubledStrings:
    """The baseline: a regular expression for two characters or more, said twice."""

    caution = 0.0

    def cuts(self, text, first, last, caution):
        matches = re.compile("([^、]{2,20})、?(?=\\1)").finditer(text, first)
        return [Cut(*match.span(), 0.5) for match in matches if match.start() < last]


def removed(session, text):
    session.feed(text)
    return session.end_turn().removed


def sessions_by_fold(method, **settings):
    return [HabitStream(habits=False, repair_method=method(fold), **settings).session() for fold in range(FOLDS)]


def report_accuracy(name, sessions, turns, views=VIEWS):
    for view in views:
        cuts = {t["id"]: removed(sessions[t["fold"]], in_view(t["pieces"], view).text) for t in turns}
        spans = {id: [(cut.start, cut.end) for cut in found] for id, found in cuts.items()}
        figures = scorer().score_repairs([{**t, "pieces": [p[:4] for p in t["pieces"]]} for t in turns], view, spans)
        print(name, figures, flush=True)


def report_calibration(sessions, turns):
    judged = []
    for turn, view in ((turn, view) for turn in turns for view in VIEWS):
        labelled = in_view(turn["pieces"], view)
        judged += [
            (cut.confidence, judge(labelled, cut.start, cut.end))
            for cut in removed(sessions[turn["fold"]], labelled.text)
        ]
    confidences, verdicts = np.array([pair for pair in judged if pair[1] != EITHER]).T
    for low, high in ((0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1)):
        band = (confidences > low) & (confidences <= high)
        said, right = confidences[band].mean(), np.mean(verdicts[band] == RIGHT)
        print(f"confidence {low}-{high}: {band.sum()} cuts, mean {said:.2f}, right {right:.2f}")


def report_fluent_text():
    session, sentences = HabitStream(habits=False).session(), read_aloud("test")
    corpora = {
        "typed chat": chat_lines("test"),
        **{f"read-aloud {key}": [s[key] for s in sentences] for key in ("text", "kana")},
    }
    for name, lines in corpora.items():
        lost = sum(len(cut.text) for line in lines for cut in removed(session, line))
        print(f"{name}: {1e4 * lost / sum(map(len, lines)):.1f} characters lost per 10,000, in {len(lines):,} lines")


def report_streaming(sessions, turns, view):
    """Feed a character at a time. A cut is withdrawn if a character that it hid is in the final text."""
    delays, shown, withdrawn = [], 0, 0
    for turn in turns:
        session, first_shown = sessions[turn["fold"]], {}
        for count, character in enumerate(in_view(turn["pieces"], view).text, 1):
            for cut in session.feed(character).removed:
                first_shown.setdefault((cut.start, cut.end), count)
        final = session.end_turn().removed
        gone = {index for cut in final for index in range(cut.start, cut.end)}
        delays += [first_shown[cut.start, cut.end] - cut.end for cut in final]
        shown += len(first_shown)
        withdrawn += sum(not gone.issuperset(range(*span)) for span in first_shown)
    print(
        f"{view}: first shown after {median(delays):.0f} characters, 90% by {np.percentile(delays, 90):.0f}; "
        f"{withdrawn:,} of {shown:,} shown cuts withdrawn ({withdrawn / shown:.0%})"
    )


@click.command(help=__doc__)
@click.argument("folds", type=Path)
def main(folds):
    turns = speech()

    def default(fold):
        return Learned(folds / f"repairs-{fold}.hsm")

    report_accuracy("default", sessions_by_fold(default), turns)
    report_fluent_text()
    for caution in (0.3, 0.8):
        report_accuracy(f"caution {caution}", sessions_by_fold(default, caution=caution), turns)
    report_calibration(sessions_by_fold(default, caution=0.1), turns)
    for view in ("text", "kana"):
        report_streaming(sessions_by_fold(default), turns, view)
    report_accuracy("regular expression", sessions_by_fold(lambda _: DoubledStrings()), turns)
    for variant in (("maximal", "mean"), ("maximal", "minimum"), ("all", "mean"), ("all", "minimum")):
        sessions = sessions_by_fold(lambda fold, variant=variant: Araki(*variant, folds / f"syllables-{fold}.hsm"))
        report_accuracy(f"araki {variant}", sessions, turns, VIEWS if variant == ("maximal", "mean") else ["kana"])


if __name__ == "__main__":
    main()
