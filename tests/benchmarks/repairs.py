"""Accuracy of repair and filler removal, by cross-validation. FOLDS is the folder of the recipes' --folds.

The parts are default, fillers, cautions, streaming and baselines. Without a name, all run.
"""

import re
from functools import cache
from pathlib import Path
from statistics import median

import click
import numpy as np

from habitstream import HabitStream
from habitstream.repairs import Araki, Cut, Learned
from models.recipe.corpora import FOLDS, chat_lines, fluent_lines, labelled_turns, read_aloud
from models.recipe.labels import EITHER, RIGHT, VIEWS, in_view, judge
from tests.repairs.unseen_calls import score_unseen_calls
from tests.shared import scorer

CONDITIONS = [("calls", "text"), ("recognised", "text"), *(("speech", view) for view in VIEWS)]
turns_of = cache(labelled_turns)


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


def report_accuracy(name, sessions, conditions=CONDITIONS, measure="score_repairs"):
    for corpus, view in conditions:
        turns = turns_of(corpus)
        cuts = {turn["id"]: removed(sessions[turn["fold"]], in_view(turn["pieces"], view).text) for turn in turns}
        spans = {id: [(cut.start, cut.end) for cut in found] for id, found in cuts.items()}
        plain = [{**turn, "pieces": [piece[:4] for piece in turn["pieces"]]} for turn in turns]
        figures = getattr(scorer(), measure)(plain, view, spans)
        print(name, corpus, {key: value for key, value in figures.items() if not isinstance(value, dict)}, flush=True)


def report_calibration(sessions):
    judged = []
    for corpus, view in CONDITIONS:
        for turn in turns_of(corpus):
            labelled = in_view(turn["pieces"], view)
            cuts = removed(sessions[turn["fold"]], labelled.text)
            judged += [(cut.confidence, judge(labelled, cut.start, cut.end)) for cut in cuts]
    confidences, verdicts = np.array([pair for pair in judged if pair[1] != EITHER]).T
    for low, high in ((0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1)):
        band = (confidences > low) & (confidences <= high)
        said, right = confidences[band].mean(), np.mean(verdicts[band] == RIGHT)
        print(f"confidence {low}-{high}: {band.sum()} cuts, mean {said:.2f}, right {right:.2f}")


def report_unseen_text(method):
    session, sentences = HabitStream(habits=False, repair_method=method).session(), read_aloud("test")
    print("unseen calls:", score_unseen_calls(session))
    corpora = {
        "typed chat": chat_lines("test"),
        **{name: fluent_lines(name, "test") for name in ("travel", "encyclopedia")},
        **{f"read-aloud {key}": [sentence[key] for sentence in sentences] for key in ("text", "kana")},
    }
    for name, lines in corpora.items():
        lost = sum(len(cut.text) for line in lines for cut in removed(session, line))
        print(f"{name}: {1e4 * lost / sum(map(len, lines)):.1f} characters lost per 10,000, in {len(lines):,} lines")


def report_streaming(sessions, view):
    """Feed a character at a time. A cut is withdrawn if a character that it hid is in the final text."""
    delays, shown, withdrawn = [], 0, 0
    for turn in turns_of("speech"):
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
@click.argument("parts", nargs=-1)
@click.option("--model", type=Path, help="The model to try on text that no model is fitted on, if not the bundled one.")
def main(folds, parts, model):
    def wanted(part):
        return not parts or part in parts

    @cache
    def default(fold):
        return Learned(folds / f"repairs-{fold}.hsm")

    if wanted("default"):
        report_accuracy("default", sessions_by_fold(default))
        report_unseen_text(Learned(model))
    if wanted("fillers"):
        sessions = sessions_by_fold(default, remove_fillers=True)
        report_accuracy("fillers", sessions, [("speech", "text"), ("speech", "kana")], "score_fillers")
    if wanted("cautions"):
        for caution in (0.3, 0.8):
            report_accuracy(f"caution {caution}", sessions_by_fold(default, caution=caution), CONDITIONS[:3])
        report_calibration(sessions_by_fold(default, caution=0.1))
    if wanted("streaming"):
        for view in ("text", "kana"):
            report_streaming(sessions_by_fold(default), view)
    if wanted("baselines"):
        report_accuracy("regular expression", sessions_by_fold(lambda _: DoubledStrings()))
        report_accuracy("araki", sessions_by_fold(lambda fold: Araki(path=folds / f"syllables-{fold}.hsm")))


if __name__ == "__main__":
    main()
