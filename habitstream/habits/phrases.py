"""Which stretches of a unit could be a habit of speech. Nothing else is counted in a profile.

They are the lexicon's expressions, and other adverbs where the writing leaves no doubt that they are adverbs.
So content words, names, numbers and unknown words are neither reported nor stored.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from habitstream.habits.lexicon import KANJI, expressions, key_of
from habitstream.japanese.script import hiragana, normalise
from habitstream.japanese.words import Word, tokenise

MAX_LETTERS = 12


class Phrase(NamedTuple):
    key: str  # the same for all its spellings
    spelling: str
    kind: str  # one of the lexicon's, or "adverb" for one that it lacks


class Unit(NamedTuple):
    phrases: tuple[Phrase, ...]
    syllables: int  # kana in the unit's reading: the measure of how much was said


@dataclass(slots=True, eq=False)
class _Match:
    """Some words that start an expression of the lexicon, and the phrase if they also end one."""

    key: str = ""
    spelling: str = ""
    reading: str = ""
    phrase: Phrase | None = None


_NOTHING = _Match()

# What Whisper hears in silence: a video's closing words.
_SIGN_OFF = re.compile("ご(?:視聴|清聴|しちょ[うー]|せいちょ[うー]|覧いただ|覧頂)|チャンネル登録|次回?の動画")
_KATAKANA = re.compile("[ァ-ヶ][ァ-ヶー]*")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_KANA = re.compile("[ぁ-ゖァ-ヺー]")
_HAS_KANJI = re.compile("[一-鿿]")
_AFTER_A_NAME = re.compile("さん|さま|くん|ちゃん(?!と)|様|君|です|と(?:申し|も[うー]し|[言い]います)")
_KANA_DIGIT = "ぜろ|れい|まる|いち|にー?|さん|よん|しー?|ごー?|ろく|なな|しち|はち|きゅ[うー]|じゅ[うー]"
_NUMBER = re.compile(f"[^ぁ-ゖー一-鿿々]|[〇一二三四五六七八九十百千万]|(?:{_KANA_DIGIT}){{2}}")
_ADVERBS = {"副詞", "接続詞", "感動詞"}
_GREETINGS = {"有り難う", "今日は", "今晩は", "御早う", "さようなら", "初めまして", "御めでとう", "御休み", "宜しく"}
_CONTENT = {"名詞", "代名詞", "動詞", "形容詞", "接尾辞", "接頭辞"}


def read_unit(text: str) -> Unit:
    """Return the phrases of one clean unit, pieces and extensions included, and its length."""
    return _read_short(text) if len(text) <= 8 else _read(text)


def _read(text: str) -> Unit:
    standard = normalise(text)[0]
    words = tokenise(standard)
    if _KATAKANA.fullmatch(standard) and (len(words) > 1 or not words[0].lemma):
        # A syllable stream in katakana: the dictionary knows particles and endings only in hiragana.
        found, syllables = read_unit(hiragana(standard))
        return Unit(tuple([p._replace(spelling=p.spelling.translate(_TO_KATAKANA)) for p in found]), syllables)
    if _SIGN_OFF.search(standard):
        return Unit((), 0)
    phrases, syllables = [], 0
    for start, (match, like_an_adverb, length) in enumerate(map(_opening, words)):
        syllables += length
        if match:
            phrases += _listed(match, words, start)
        if like_an_adverb and (phrase := _unlisted(words, start, bool(_HAS_KANJI.search(standard)))):
            phrases.append(phrase)
    return Unit(tuple(phrases), syllables)


_read_short = lru_cache(maxsize=2048)(_read)  # everybody says the same short units: はい, えーと


@lru_cache(maxsize=1 << 14)
def _opening(word: Word) -> tuple[_Match | None, bool, int]:
    """Return the match that a word starts, whether it may belong to an adverb that is not listed, and its length."""
    adverb = word.pos in _ADVERBS and key_of(word.reading) not in expressions() and word.lemma not in _GREETINGS
    if word.pos == "副詞" and word.reading == 2 * word.reading[: len(word.reading) // 2]:
        adverb = False  # a mimetic word, such as ふわふわ, describes the topic
    match = _extend(_NOTHING, word) if key_of(word.reading) else None
    return match, bool(word.lemma) and (adverb or word.lemma == "的"), len(word.reading)


@lru_cache(maxsize=1 << 14)
def _extend(match: _Match, word: Word) -> _Match | None:
    key, spelling = match.key + key_of(word.reading), match.spelling + word.surface
    keys = _sorted_keys()
    if not keys[min(bisect_left(keys, key), len(keys) - 1)].startswith(key) or len(spelling) > MAX_LETTERS:
        return None
    if word.subpos in ("固有名詞", "数詞") or not KANJI.issuperset(_KANA.sub("", word.surface)):
        return None
    reading, listed = match.reading + word.reading, expressions().get(key)
    if not listed or reading[:-1].count("う") > listed.reading.count("う"):  # もうし is no long もし
        return _Match(key, spelling, reading)
    return _Match(key, spelling, reading, Phrase(key, spelling, listed.kind))


@cache
def _sorted_keys() -> list[str]:
    return sorted(expressions())


def _listed(first: _Match, words: tuple[Word, ...], start: int) -> list[Phrase]:
    """Return the lexicon's expressions that start at a word."""
    phrases, end = [], start + 1
    match: _Match | None = first
    while match:
        longer = _extend(match, words[end]) if end < len(words) else None
        ends_here = not longer or longer.key != match.key  # else a length mark follows
        if match.phrase and ends_here and (len(match.key) > 2 or _stands_alone(match.phrase, words, start, end)):
            phrases.append(match.phrase)
        match, end = longer, end + 1
    return phrases


def _stands_alone(phrase: Phrase, words: tuple[Word, ...], start: int, end: int) -> bool:
    """Whether a short expression is no piece of a name or noun, which the dictionary often cuts up in kana."""
    first, is_last = words[start], end == len(words)
    if first.pos in _CONTENT and first.lemma not in ("後", "超", "要", "結構"):
        return False
    if start and phrase.kind != "ending" and first.pos in ("助詞", "助動詞") and phrase.key != "けど":
        return False
    if len(phrase.spelling) == 1 and phrase.spelling not in "あえまね超" and not (is_last and first.subpos == "終助詞"):
        return False
    if start and _is_scrap(words[start - 1], "接頭辞"):
        return False
    return is_last or not (_is_scrap(words[end], "接尾辞") or _precedes_title(words, end))


def _is_scrap(word: Word, affix: str) -> bool:
    short_kana = len(word.surface) <= 2 and word.surface == word.reading
    return short_kana and word.pos in ("名詞", "記号", "補助記号", affix) and word.detail != "副詞可能"


def _precedes_title(words: tuple[Word, ...], end: int) -> bool:
    return bool(_AFTER_A_NAME.match("".join([word.surface for word in words[end : end + 4]])))


def _unlisted(words: tuple[Word, ...], start: int, has_kanji: bool) -> Phrase | None:
    """Return the adverb at a word: こっそり, ちらっと or 物理的に."""
    word, end = words[start], start + 1
    following = words[end].surface if end < len(words) else ""
    if word.pos in _ADVERBS:
        if word.reading.endswith("っ") and following == "と":
            end += 1
        elif following and words[end].subpos in ("格助詞", "係助詞"):
            return None  # used as a noun, so perhaps a name: きらりが
    elif following == "に" and start and words[start - 1].subpos == "普通名詞" and words[start - 1].lemma:
        start, end = start - 1, end + 1
    else:
        return None
    spelling = "".join([word.surface for word in words[start:end]])
    key = "".join([key_of(word.reading) for word in words[start:end]])
    # Kana alone hides where words end: there, only one long word is trusted.
    if len(key) < 3 or not (has_kanji or (len(key) > 3 and spelling == word.surface)):
        return None
    if key in expressions() or len(spelling) > MAX_LETTERS or _NUMBER.search(hiragana(spelling)):
        return None
    return None if _precedes_title(words, end) else Phrase(key, spelling, "adverb")
