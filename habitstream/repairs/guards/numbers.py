"""Recognises numbers and codes in digits, kanji or kana, since no cut may take a piece of one."""

import re
from collections.abc import Iterator

from habitstream.repairs.passage import Passage

_NUMERALS = "〇零一二三四五六七八九十百千万億壱弐参"
_NOT_QUANTITIES = re.compile("一[緒応般生体旦方部時瞬杯家流致]|万[博能全年]|参[加考照りっら]|[十充]分[にな]")
# Readings of digits and of Latin letters. The short ones are also everyday syllables, so they need company.
_PLAIN_DIGIT = "ぜろ|れ[いー]|まる|いち|さん|よん|ろく|なな|しち|はち|きゅ[うー]|じゅ[うー]|[ひびぴ]ゃく|せん|まん"
_PLAIN_LETTER = (
    "びー|でぃー|でー|えふ|じー|えいち|じぇ[ーい]|けー|えむ|えぬ|ぴー|あーる|"
    "えす|てぃー|ぶい|えっくす|ぜっと|だぶりゅー?"
)
_SHORT = "に(?:ー|い(?!ち))?|ご[ーお]?|しー?|く|えー|いー|おー|ゆー|あい|える|わい"
_PLAIN = re.compile(f"{_PLAIN_DIGIT}|{_PLAIN_LETTER}|[\\d{_NUMERALS}]")
_SYMBOL = re.compile(f"({_PLAIN.pattern}|{_SHORT})(?![ぁぃぅぇぉゃゅょ])(?:[、・ー-]|の|はいふん)*")
_COUNTER = "じ|にん|めい|えん|がつ|にち|[ふぷ]ん|かい|まい|ばん|ごう|さい|[はぱ]く|ねん|しつ|だい|[ほぼぽ]ん|こ"
_QUANTITY = re.compile(
    f"(?:{_PLAIN_DIGIT}|いっ|ろっ|はっ|じゅっ)(?:{_COUNTER})|[にご](?:じ|にん|めい|がつ|[ふぷ]ん|はく|ねん|まい|かい)|[よく]じ|よにん"
    "|(?:ひと|ふた)[りつ]|[みよむや]っつ|いつつ|ななつ|ここのつ|ついたち|ふつか|[みよ]っか|むいか|ようか|とおか|はつか"
)
_AFTER_A_NUMBER = re.compile(f"$|、|です|でおね|でお願|でした|だと|にかけ|に電話|{_COUNTER}")
_BEFORE_A_NUMBER = re.compile("(?:番号|ばんご[うー]|暗証|こーど|なんばー|ぱすわーど|[a-zA-Z\\d])[^一-鿿]{0,3}$")
_LATIN = re.compile("[A-Za-z]+")


def touches_number(passage: Passage, start: int, end: int) -> bool:
    """Whether cutting `start:end` could take a digit from a number, or a letter from a code."""
    folded = passage.folded
    if _has_written_number(passage, start, end) or _has_latin_code(passage.text, start, end):
        return True
    if any(m.start() == start or passage.starts_word(m.start()) for m in _QUANTITY.finditer(folded, start, end)):
        return True
    return any(
        _is_number(passage, run, start, end) for run in _runs(folded, max(0, start - 8), end) if run[-1].end() > start
    )


def holds_code(phrase: str) -> bool:
    """Whether a phrase, said over and over, has digits in a row or is little more than a number."""
    passage = Passage(phrase * 8)
    folded, length = passage.folded, len(passage.folded) // 8
    if length < 6 and touches_number(passage, 2 * length, 4 * length):
        return True
    return any(sum(bool(_PLAIN.match(m[1])) for m in run) > 1 or len(run) > 2 for run in _runs(folded, 0, length))


def _has_written_number(passage: Passage, start: int, end: int) -> bool:
    for index, letter in enumerate(passage.letters[start:end], start):
        if letter.folded.isdigit():
            return True
        if letter.folded in _NUMERALS and letter.word.subpos != "固有名詞":
            in_a_word = letter.place and letter.word.lemma and letter.word.subpos != "数詞"
            if not in_a_word and not _NOT_QUANTITIES.match(passage.text, index):
                return True
    return False


def _has_latin_code(text: str, start: int, end: int) -> bool:
    """Only a whole, ordinary word before a pause is no code: YouTube、YouTubeを."""
    for word in _LATIN.finditer(text):
        if word.start() < end and word.end() > start:
            if len(word[0]) < 4 or word[0].isupper() or word.start() < start or text[end - 1] != "、":
                return True
            if re.search("[@\\d_/:]|あっと|アット|どっと|ドット", text):
                return True
    return False


def _runs(folded: str, first: int, last: int) -> Iterator[list[re.Match[str]]]:
    """Yield the chain of digit and letter names from each place in `first:last`."""
    for position in range(first, last):
        run = []
        while symbol := _SYMBOL.match(folded, position):
            run.append(symbol)
            position = symbol.end()
        if run:
            yield run


def _is_number(passage: Passage, run: list[re.Match[str]], start: int, end: int) -> bool:
    if len(run) < 2 or all(symbol[1] in ("えー", "おー", "いー") for symbol in run):
        return False
    folded, first, last = passage.folded, run[0], run[-1]
    names = {symbol[1] for symbol in run}
    plain = sum(bool(_PLAIN.match(symbol[1])) for symbol in run)
    closed = bool(_AFTER_A_NUMBER.match(folded, last.end(1))) or (
        len(run) > 2 and folded.startswith("ごう", last.start())
    )
    if _BEFORE_A_NUMBER.search(folded, 0, first.start()) and (closed or plain):
        return True
    covers_cut = first.start() <= start and last.end() >= end
    if len(names) > 1:
        return plain > 1 or len(run) > 3 or (len(run) > 2 and (plain > 0 or covers_cut)) or (covers_cut and plain > 0)
    if not covers_cut:
        return plain > 1 or len(run) > 3
    if len(run) > 5 or len(last[1]) > 1 > plain:
        return True
    # One name over and over is a stutter if its last copy starts a longer word: さん、さんぽ.
    letter = passage.letters[last.start()]
    word = letter.word
    starts_a_word = word.lemma and word.subpos != "数詞" and len(word.surface) - letter.place > len(last[1])
    return (closed and (bool(plain) or not starts_a_word)) or (plain > 0 and not starts_a_word)
