"""Mends what the dictionary lacks and so cuts into scraps: dialect, slang and made-up endings."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

from habitstream.habits import roles
from habitstream.habits.echoes import DIALECT
from habitstream.habits.names import NAME_OR_NUMBER, POLITE_FORM, could_be_a_name
from habitstream.japanese.script import SMALL_KANA, hiragana
from habitstream.japanese.words import Word, tokenise

LONGEST_ENDING = 5  # letters

Words = tuple[Word, ...]

_AFTER_POLITE_FORM = re.compile(f"(?:{POLITE_FORM})(?=[ぁ-ゖー]{{2,{LONGEST_ENDING}}}$)")
_SLANG = re.compile("[ァ-ヶ](?<![ァ-ー].)(?:[ァ-ヶ]い|(?<=ガ)チ(?![ァ-ー]))")  # エモい, ガチ
_DIALECT_WORD = re.compile("|".join(sorted((word for word in DIALECT if len(word) > 2), key=len, reverse=True)))
_ENDING = re.compile("[ぁ-ゖー]+|[ァ-ヺ]{2}")
_ORDINARY_AUXILIARIES = {"た", "ます", "ない", "たい", "てる", "ず", "られる", "れる"}
_FINISHED = roles.AUXILIARY + roles.FINAL + roles.PARTICLE + roles.VERB + roles.LIGHT_VERB + roles.ADJECTIVE


def words_of(unit: str) -> tuple[Words, str]:
    """Return the words of a normalised unit, with each coinage as one word, and their roles."""
    words = tokenise(unit)
    host = _AFTER_POLITE_FORM.search(unit, max(0, len(unit) - LONGEST_ENDING - 3))
    if host and host.end() not in _offsets(words):  # ですぽよ is cut into で, すぽ and よ
        words = tokenise(unit[: host.end()]) + tokenise(unit[host.end() :])
    if slang := _SLANG.search(unit):
        words = _with_one_word(words, *slang.span(), "形容詞")
    if dialect := _DIALECT_WORD.match(unit):
        words = _with_one_word(words, *dialect.span(), "副詞")
    if unit.endswith("たい") and len(words) > 1 and words[-1].surface == "たい" and "連用形" not in words[-2].form:
        words = (*words[:-1], _coined("たい", "助詞", "終助詞"))  # Kyushu's ending, and no wish
    letters = roles.roles_in(words)
    for name in NAME_OR_NUMBER.finditer(unit):
        offsets = _offsets(words)
        first, last = bisect_right(offsets, name.start()) - 1, bisect_left(offsets, name.end())
        letters = letters[:first] + roles.NAME * (last - first) + letters[last:]
    start = _start_of_scraps(words, letters) if any(map(_is_scrap, words[-3:])) else None
    if start is None:
        return words, letters
    spelling = "".join([word.surface for word in words[start:]])
    if len(spelling) > LONGEST_ENDING or not _ENDING.fullmatch(spelling):
        return words, letters
    if could_be_a_name(spelling):
        return words, letters[:start] + roles.NAME * (len(words) - start)
    return (*words[:start], _coined(spelling, "助詞", "終助詞")), letters[:start] + roles.FINAL


def _offsets(words: Words) -> list[int]:
    return [0, *accumulate([len(word.surface) for word in words])]


def _with_one_word(words: Words, start: int, end: int, pos: str) -> Words:
    offsets = _offsets(words)
    if start not in offsets or end not in offsets:
        return words
    first, last = offsets.index(start), offsets.index(end)
    if all(roles.role_of(word) != roles.TOPIC for word in words[first:last]):
        return words
    return (*words[:first], _coined("".join([word.surface for word in words[first:last]]), pos, ""), *words[last:])


@lru_cache(maxsize=1 << 14)
def _is_scrap(word: Word) -> bool:
    """Whether the dictionary has only made do with a word."""
    letters, role = word.surface, roles.role_of(word)
    if role == roles.NAME or letters in ("ー", "っ") or not _ENDING.fullmatch(letters):
        return False
    if not word.lemma or word.pos == "記号" or letters[0] in SMALL_KANA:
        return True
    if word.pos == "接尾辞":
        return len(letters) <= 2
    if word.pos == "形容詞":
        return len(letters) <= 2 and not letters.endswith(("い", "く"))
    return len(letters) == 1 and role not in roles.BOUND + roles.INTERJECTION


def _start_of_scraps(words: Words, letters: str) -> int | None:
    """Return where the scraps at a unit's end begin, unless they are ordinary grammar after all."""
    start = next(index for index in range(max(0, len(words) - 3), len(words)) if _is_scrap(words[index]))
    scrap, following = words[start], words[start + 1 : start + 2]
    if (
        scrap.pos == "動詞"
        and following
        and (following[0].lemma in _ORDINARY_AUXILIARIES or following[0].lemma == "て")
    ):
        return None  # みた, して
    if scrap.pos == "接頭辞" and following and letters[start + 1] not in roles.BOUND:
        return None  # お茶
    if scrap.subpos == "名詞的" and start and letters[start - 1] not in _FINISHED:
        return None  # 子供ら
    if scrap.surface[0] in SMALL_KANA and start and letters[start - 1] == roles.FINAL:
        return None  # ねぇ
    while start and (words[start].surface[0] in SMALL_KANA or words[start - 1].surface in ("っ", "ん")):
        start -= 1
    return None if start and letters[start - 1] == roles.CASE else start


@lru_cache(maxsize=1024)  # the same instance each time, as the caches of words expect
def _coined(spelling: str, pos: str, subpos: str) -> Word:
    return Word(spelling, pos, subpos, lemma=spelling, reading=hiragana(spelling))
