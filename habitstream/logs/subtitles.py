"""Subtitles as turns: who says what, once, and without markup."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from statistics import median
from typing import NamedTuple

from habitstream.logs.cues import PRINTED, Cue, cues_of, printed_cues
from habitstream.logs.lines import SOUND, are_speakers, split_label
from habitstream.logs.log import Log, PlacedTurns
from habitstream.logs.markup import refuse_interims
from habitstream.logs.recognised import turns_of
from habitstream.recognisers import Event
from habitstream.recognisers.results import Final, are_single_words
from habitstream.recognisers.spacing import joint
from habitstream.recognisers.turn_builder import UNIT_GAP, TurnBuilder
from habitstream.textfile import Place

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
_MARKUP = re.compile(r"<r[tp]>[^<>]*|</?[a-z][^<>]*>|<\d+:[\d:.]+>|\{\\[^{}]*\}|\\N|\x1b\[[\d;]*m", re.IGNORECASE)
_UNSPOKEN = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]|[♪♬♫][～〜]?")
_DASH = re.compile(r"(?:[-‐–－](?![\d-])|>>)\s*")  # another speaker
_FIRST_CUES = 50  # by which a file's style is told
_MOST_CARRIED = 3  # lines
_LONGEST_RUN = 1_000  # characters
_LONGEST_WORD = 0.8  # seconds
_FLASH = 0.05  # seconds for which rolling captions show a line alone


class _Voice(NamedTuple):
    number: int
    final: Final
    takes_the_floor: bool


def read_subtitles(log: Log) -> PlacedTurns:
    printed = any(PRINTED.match(line) for _, line in log.head)
    cues = printed_cues(log.lines) if printed else cues_of(log.lines)
    first = list(islice(cues, _FIRST_CUES))
    cues = _unhighlighted(chain(first, cues))
    cues = _unrolled(cues) if _are_rolling(first) else cues
    first = list(islice(cues, _FIRST_CUES))
    texts = [(cue.number, "".join(_shown(cue))) for cue in first if _shown(cue)]
    if log.guessed:
        refuse_interims(texts, "Keep only the finished cues")
    voices = _voices(chain(first, cues), labelled=are_speakers([split_label(text)[0] for _, text in texts]))
    by_word = are_single_words([text for _, text in texts]) and median(map(_seconds, first)) < _LONGEST_WORD
    return turns_of(log, _events(_joined(voices) if by_word else voices))


def _events(voices: Iterable[_Voice]) -> Iterator[tuple[Place, list[Event]]]:
    builder, number = TurnBuilder("pauses"), 1
    for (number, final, takes_the_floor), following in pairwise(chain(voices, [_Voice(0, Final(""), False)])):
        if takes_the_floor:
            yield number, builder.end_turn()
        # A recogniser's loop stays in one turn, where it is no habit.
        complete = final.text.rstrip("」』").endswith(tuple("。．｡？！?!")) and final.text != following.final.text
        yield number, builder.hear(final._replace(ends_turn=True) if complete else final)
    yield number, builder.end_turn()


def _voices(cues: Iterable[Cue], *, labelled: bool) -> Iterator[_Voice]:
    """Yield what each speaker of a cue says. In a file of labels, one holds until the next."""
    held: str | None = None
    for cue in cues:
        said: list[tuple[str | None, bool, list[str]]] = [(held, False, [])]
        for line in cue.lines:
            pieces = _VOICE.split(line)
            for voice, marked in zip([None, *pieces[1::2]], pieces[::2], strict=True):
                dashed, name, text = _split(_plain(marked), labelled)
                if voice or name or dashed:
                    said.append((html.unescape(voice).strip() if voice else name, dashed, []))
                    held = name if labelled else None
                if text:
                    said[-1][2].append(joint("".join(said[-1][2][-1:]), text) + text)
        for index, (speaker, dashed, texts) in enumerate(one for one in said if one[2]):
            start = cue.end if index else cue.start
            yield _Voice(cue.number, Final("".join(texts), (), start, cue.end, speaker, clock="recording"), dashed)


def _split(text: str, labelled: bool) -> tuple[bool, str | None, str]:
    dash = _DASH.match(text)
    text = text[dash.end() :] if dash else text
    name, rest = split_label(text) if labelled or text.startswith(tuple("[【(（")) else (None, text)
    return bool(dash), name, rest.strip()


def _plain(marked: str) -> str:
    return SOUND.sub("", _UNSPOKEN.sub("", html.unescape(_MARKUP.sub("", marked)))).strip()


def _shown(cue: Cue) -> list[str]:
    return [text for text in map(_plain, cue.lines) if text]


def _seconds(cue: Cue) -> float:
    return (cue.end or 0) - (cue.start or 0)


def _joined(voices: Iterable[_Voice]) -> Iterator[_Voice]:
    """Join cues of a word each, up to a pause or a sentence's end."""
    run: _Voice | None = None
    for voice in voices:
        if run and _goes_on(run.final, voice.final) and not voice.takes_the_floor:
            text = run.final.text + joint(run.final.text, voice.final.text) + voice.final.text
            run = run._replace(final=run.final._replace(text=text, end=voice.final.end))
        else:
            yield from [run] if run else []
            run = voice
    yield from [run] if run else []


def _goes_on(before: Final, after: Final) -> bool:
    gap = (after.start or 0) - (before.end or 0)
    is_open = len(before.text) < _LONGEST_RUN and before.text[-1] not in "。？！"
    return is_open and gap < UNIT_GAP and before.speaker == after.speaker


def _unhighlighted(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Read once the line that Whisper's --highlight_words shows again for each word, underlining it."""
    kept: Cue | None = None
    latest = -1  # where the underline was
    for cue in cues:
        underline = "".join(cue.lines).find("<u>")
        moved_on = underline > latest >= 0 or (underline < 0 <= latest)
        if kept and moved_on and _shown(cue) == _shown(kept):
            kept, latest = kept._replace(end=cue.end), max(latest, underline)
        else:
            yield from [kept] if kept else []
            kept, latest = cue, underline
    yield from [kept] if kept else []


def _are_rolling(cues: list[Cue]) -> bool:
    """Whether cues show the last line of the one before above a new one, as a video site's captions do."""
    pairs = [(cue, _shown(cue), _carried(_shown(before), _shown(cue))) for before, cue in pairwise(cues)]
    rolled = sum(0 < carried < len(lines) for _, lines, carried in pairs)
    flashed = any(carried and _seconds(cue) <= _FLASH for cue, _, carried in pairs)
    timed = any(_WORD_TIME.search(line) for cue in cues for line in cue.lines)
    return flashed or (timed and rolled > 0) or rolled >= max(len(pairs) / 3, 2)


def _unrolled(cues: Iterable[Cue]) -> Iterator[Cue]:
    before: list[str] = []
    for cue in cues:
        lines, shown = [line for line in cue.lines if _plain(line)], _shown(cue)
        # A cue that lasts and opens with a blank line has carried nothing over.
        fresh = bool(cue.lines) and not cue.lines[0].strip() and _seconds(cue) > _FLASH
        yield cue._replace(lines=lines[0 if fresh else _carried(before, shown) :])
        before = shown


def _carried(before: list[str], lines: list[str]) -> int:
    """Return how many of the first lines are the last of the cue before. Of several, the last one is new."""
    most = min(len(before), max(len(lines) - 1, 1), _MOST_CARRIED)
    return next((count for count in range(most, 0, -1) if before[-count:] == lines[:count]), 0)
