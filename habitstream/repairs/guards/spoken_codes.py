"""Digits and letters read out one by one. Their short names are everyday syllables too, so company decides."""

import re
from collections.abc import Iterator

from habitstream.japanese.numerals import COUNTER, KANJI_NUMERALS, PLAIN_DIGIT, PLAIN_LETTER, SHORT_DIGIT, SHORT_LETTER
from habitstream.japanese.script import SMALL_KANA, is_kanji
from habitstream.japanese.words import tokenise
from habitstream.repairs.passage import Passage

_Run = list[re.Match[str]]

_NEAR = 8
_LONGEST_STUTTER = 6
_WRITTEN = re.compile(f"[\\d{KANJI_NUMERALS}]")
_PLAIN = re.compile(f"{PLAIN_DIGIT}|{PLAIN_LETTER}|{_WRITTEN.pattern}")
_SYMBOL = re.compile(f"({_PLAIN.pattern}|{SHORT_DIGIT}|{SHORT_LETTER})(?![{SMALL_KANA}])(?:[、・ー-]|の|はいふん)*")
_HESITATIONS = {"えー", "おー", "いー"}
_AFTER_A_CODE = re.compile(f"$|、|で[すしお]|なん[でだ]|だ[とよねけっ]|って|にかけ|に電話|{COUNTER}")
_BEFORE_A_CODE = re.compile(
    "(?:番号|ばんご[うー]|暗証|型番|品番|桁|けた|こーど|なんばー|ぱすわーど|あいでぃー|[a-zA-Z\\d])[^一-鿿]{0,6}$"
)


def spoken_codes(passage: Passage, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the runs of symbols' names that reach into `start:end` and are a code."""
    for position in range(max(0, start - _NEAR), end):
        run = []
        while symbol := _SYMBOL.match(passage.folded, position):
            run.append(symbol)
            position = symbol.end()
        if run and position > start and _is_a_code(passage, run, start, end):
            yield run[0].start(), run[-1].end(1)


def _is_a_code(passage: Passage, run: _Run, start: int, end: int) -> bool:
    if len(run) < 2:
        return False
    first, last = run[0], run[-1]
    names = {symbol[1] for symbol in run}
    plain = sum(bool(_PLAIN.match(symbol[1])) for symbol in run)
    if not _PLAIN.match(first[1]) and _WRITTEN.match(run[1][1]):
        return False  # a particle or a filler before a written number
    announced = _BEFORE_A_CODE.search(passage.folded, max(0, first.start() - 12), first.start()) is not None
    if names <= _HESITATIONS:
        return announced or len(run) > 3 or passage.folded.startswith("で", last.end(1))
    if announced and (plain or len(run) > 2 or _AFTER_A_CODE.match(passage.folded, last.end(1))):
        return True
    covers_the_cut = first.start() <= start and last.end() >= end
    if len(names) == 1 and (covers_the_cut or len(run) > 2):
        return not _is_a_stutter(passage, run)
    if len(run) > 2 and len({symbol[1] for symbol in run[1:]}) == 1 and start >= run[1].start():
        return plain > 0 or not _is_a_stutter(passage, run[1:])  # the first may be a particle: 明日にし、し、試験
    return plain > 1 or len(run) > 3 or (len(run) > 2) + (plain > 0) + covers_the_cut > 1


def _is_a_stutter(passage: Passage, run: _Run) -> bool:
    """One name over and over is a stutter if it leads into a word that starts with it: さん、さんぽ; し、し、診察."""
    last, name = run[-1], run[-1][1]
    if len(run) > _LONGEST_STUTTER or run[0][0].endswith("の"):
        return False
    if last.end() < len(passage.letters) and is_kanji(passage.folded[last.end()]):
        return passage.sound(last.end(), last.end() + 3).startswith(name) or _starts_a_word(passage, last)
    return not _AFTER_A_CODE.match(passage.folded, last.end(1)) and _starts_a_word(passage, last)


def _starts_a_word(passage: Passage, symbol: re.Match[str]) -> bool:
    word = tokenise(passage.text[symbol.start() : symbol.start() + 10].partition("、")[0])[0]
    longer = len(word.surface) > len(symbol[1]) and word.subpos != "数詞"
    return bool(word.lemma) and (longer or word.pos == "接頭辞")
