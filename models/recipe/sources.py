"""The labelled turns that the repair model is fitted on, source by source. Each comes after its fold."""

import random
from collections.abc import Iterator

from models.recipe.corpora import FOLDS, Part, chat_lines, fluent_lines, labelled_turns, read_aloud
from models.recipe.injection import Speaker
from models.recipe.labels import VIEWS, Fillers, Labelled, Piece, in_view
from models.recipe.phrases import in_kana, phrases, respelled, spaced
from models.recipe.podcasts import podcast_turns
from models.recipe.rare_shapes import rare_shapes
from models.recipe.written_calls import Caller, marked_pieces, written_calls

NO_FOLD = -1  # of a turn that is never held out

Turns = Iterator[tuple[int, Labelled]]

_FORMS = ("text", "bare", "kana", "spaced", "kana with marks")
_SPEECH_FORMS, _CALL_FORMS = (30, 26, 35, 6, 3), (44, 28, 12, 13, 3)
_LONGEST = 24  # phrases in a made-up turn


def injected(lines: list[str], seed: int, fillers: Fillers = "typed") -> Turns:
    """Yield the lines as speech with repairs, a few to a turn, in a form drawn at random."""
    parsed = [line for line in map(phrases, lines) if line]
    speaker, draw = Speaker(parsed, seed), random.Random(seed)
    start = 0
    while start < len(parsed):
        end = start + draw.choice((1, 1, 2, 2, 3))
        said = [phrase for line in parsed[start:end] for phrase in line]
        for first in range(0, len(said), _LONGEST):
            yield NO_FOLD, _in_some_form(speaker.say(said[first : first + _LONGEST]), _SPEECH_FORMS, draw, fillers)
        start = end


def varied_calls(times: int, seed: int) -> Turns:
    """Yield each written turn as it is, and so many times more with other nouns and in other forms."""
    turns = written_calls()
    caller, draw = Caller(turns, seed), random.Random(seed)
    for kind, marked in turns:
        yield NO_FOLD, in_view(marked_pieces(marked), "text", "typed")
        for _ in range(times):
            yield NO_FOLD, _in_some_form(caller.say(kind, marked), _CALL_FORMS, draw, "typed")


def written_turns(folder: str) -> Turns:
    """Yield written turns that pretraining never sees, each as it is and in two other forms."""
    draw = random.Random(0)
    for number, (_, marked) in enumerate(written_calls(folder)):
        pieces = marked_pieces(marked)
        yield number % FOLDS, in_view(pieces, "text", "typed")
        for shares in ((0, 1, 0, 0, 0), (0, 0, 4, 5, 1)):
            yield number % FOLDS, _in_some_form(pieces, shares, draw, "typed")


def typed_lines(part: Part) -> list[str]:
    return chat_lines(part) + fluent_lines("travel", part) + fluent_lines("encyclopedia", part)


def spoken_lines(*, open_only: bool) -> list[str]:
    """Return formal speech, and the recogniser output less its known repairs. Neither has an open licence."""
    if open_only:
        return []
    podcasts = ("".join(p.written for p in pieces if p.kind in ("", "pause")) for _, pieces in podcast_turns())
    return [*fluent_lines("diet", "pretraining"), *podcasts]


def fluent(part: Part) -> Turns:
    """Yield text in which everything must stay."""
    for number, line in enumerate(chat_lines(part) + fluent_lines("travel", part)):
        yield number // 50 % FOLDS, in_view([Piece(line, "")], "text", "typed")


def encyclopedia() -> Turns:
    """Yield sentences that define, list and name. Nothing in them may go."""
    lines = fluent_lines("encyclopedia", "tuning") + fluent_lines("encyclopedia", "pretraining")
    return ((number // 50 % FOLDS, in_view([Piece(line, "")], "text", "typed")) for number, line in enumerate(lines))


def slips_and_idioms() -> Turns:
    draw = random.Random(0)
    lines = [
        line for line in map(phrases, chat_lines("tuning") + fluent_lines("travel", "tuning")) if 1 < len(line) < 12
    ]
    for number, pieces in enumerate(rare_shapes(lines, seed=0)):
        yield number % FOLDS, _in_some_form(pieces, (35, 20, 40, 3, 2), draw, "typed")


def sentences_read_aloud() -> Turns:
    for number, sentence in enumerate(read_aloud("tuning")):
        for view in ("text", "kana"):
            yield number % FOLDS, in_view([Piece(sentence["text"], sentence["kana"])], view, "typed")


def podcasts() -> Turns:
    for fold, pieces in podcast_turns():
        yield fold, in_view(pieces, "text", "spoken")
        kinds = {piece.kind for piece in pieces}
        if {"repair", "pause"} <= kinds:
            yield fold, in_view(pieces, "bare", "spoken")


def speech() -> Turns:
    return ((turn["fold"], in_view(turn["pieces"], view)) for turn in labelled_turns("speech") for view in VIEWS)


def recognised() -> Turns:
    turns = labelled_turns("recognised")
    return ((turn["fold"], in_view(turn["pieces"], view, "spoken")) for turn in turns for view in ("text", "bare"))


def calls() -> Turns:
    turns = labelled_turns("calls")
    return ((turn["fold"], in_view(turn["pieces"], view, "spoken")) for turn in turns for view in VIEWS)


def _in_some_form(pieces: list[Piece], shares: tuple[int, ...], draw: random.Random, fillers: Fillers) -> Labelled:
    form = draw.choices(_FORMS, shares)[0]
    if form == "spaced":
        return in_view(spaced(pieces, draw), "text", fillers)
    if form == "kana with marks":
        return in_view(in_kana(respelled(pieces, draw)), "text", fillers)
    return in_view(respelled(pieces, draw) if form == "kana" else pieces, form, fillers)
