"""Mends what the dictionary lacks and so cuts into scraps: dialect, slang and made-up endings."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from habitstream.habits import roles
from habitstream.habits.echoes import DIALECT_ENDINGS, DIALECT_WORDS
from habitstream.habits.names import (
    AFTER_A_NAME,
    CRY,
    NAME_OR_NUMBER,
    POLITE_FORM,
    STARTS_WITH_A_COPULA,
    could_be_a_name,
)
from habitstream.habits.phrases import Phrase, phrase_of
from habitstream.habits.spelling import offsets_of, spelling_of
from habitstream.japanese.script import SMALL_KANA, hiragana
from habitstream.japanese.words import Word, tokenise

LONGEST_ENDING = 5  # letters

Words = tuple[Word, ...]

_HOST = re.compile(f"(?:{POLITE_FORM}|(?<=っ)た)(?=[ぁ-ヺー]{{2,{LONGEST_ENDING}}}$)")  # of an ending
_SLANG = re.compile("[ァ-ヶ](?<![ァ-ー].)(?:[ァ-ヶ]い|(?<=ガ)チ(?![ァ-ー]))")  # エモい, ガチ
_DIALECT_OPENER = re.compile("|".join(sorted((word for word in DIALECT_WORDS if len(word) > 2), key=len, reverse=True)))
_DIALECT_ENDING = re.compile(f"(?:{'|'.join((*DIALECT_ENDINGS, *DIALECT_WORDS))})$")
_KATAKANA_ENDING = re.compile("(?<=[ぁ-ゖ一-鿿])[ァ-ヺ]{3,4}$")  # ザマス
_CRY = re.compile(f"{CRY}$")
_ENDING = re.compile("[ぁ-ゖー]+|[ァ-ヺ]{2}")
_NEED_NO_FORM = roles.TOPIC + roles.FINAL + roles.INTERJECTION
_AFTER_A_VERB = {"て", "た", "ます", "ない", "たい", "てる", "ず", "む", "られる", "れる"}
_FINISHED = roles.AUXILIARY + roles.FINAL + roles.PARTICLE + roles.VERB + roles.LIGHT_VERB + roles.ADJECTIVE


def words_of(unit: str) -> tuple[Words, str]:
    """Return the words of a normalised unit, with each coinage as one word, and their roles."""
    words, tail = tokenise(unit), max(0, len(unit) - LONGEST_ENDING)
    host = _HOST.search(unit, max(0, tail - 3))
    if host and _is_cut_across(words, host):
        words = tokenise(unit[: host.end()]) + tokenise(unit[host.end() :])
    if slang := _SLANG.search(unit):
        words = _with_one_word(words, *slang.span(), "形容詞")
    if opener := _DIALECT_OPENER.match(unit):
        words = _with_one_word(words, *opener.span(), "副詞")
    if ending := _DIALECT_ENDING.search(unit, tail):
        words = _with_dialect_ending(words, ending.start())
    if (ending := _KATAKANA_ENDING.search(unit, tail)) and _is_particle(ending[0]):
        words = (*tokenise(unit[: ending.start()]), _ending(ending[0]))
    elif cry := _CRY.search(hiragana(unit[tail:])):
        words = _with_cry(words, unit, tail + cry.start())
    letters = roles.roles_in(words)
    if NAME_OR_NUMBER.search(unit):
        letters = _with_names(unit, words, letters)
    return _with_scraps_joined(words, letters)


def _with_scraps_joined(words: Words, letters: str) -> tuple[Words, str]:
    start = _start_of_scraps(words, letters) if any(map(_is_scrap, words[-3:])) else None
    if start is None:
        return words, letters
    spelling = spelling_of(words[start:])
    if len(spelling) > LONGEST_ENDING or not _ENDING.fullmatch(spelling):
        return words, letters
    if could_be_a_name(spelling) or (len(spelling) > 3 and AFTER_A_NAME.search(spelling, 2)):
        return words, letters[:start] + roles.NAME * (len(words) - start)
    return (*words[:start], _ending(spelling)), letters[:start] + roles.FINAL


@lru_cache(maxsize=1 << 12)
def odd_endings(last_words: Words, letters: str) -> list[tuple[Phrase, int]]:
    """Return the kana that trail a finished form and that grammar would not join, each with its number of words.

    They count beside the ordinary reading: ぞなもし beside ぞな and もし.
    """
    last, found = last_words[-1], []
    if last.pos in ("形容詞", "形状詞") or (last.pos == "感動詞" and len(last.surface) > 1):
        return []  # ですねはい is just that
    for start in range(len(last_words) - 2, 0, -1):
        spelling, own = spelling_of(last_words[start:]), letters[start:]
        if len(spelling) > LONGEST_ENDING or not _ENDING.fullmatch(hiragana(spelling)) or roles.NAME in own:
            break
        if spelling.startswith("です"):
            break
        has_copula = STARTS_WITH_A_COPULA.match(spelling)
        if roles.TOPIC in own and (not has_copula or could_be_a_name(spelling, True)):
            continue
        is_finished = last_words[start - 1].form.startswith("終止形") or letters[start - 1] in _NEED_NO_FORM
        leans = own[0] in roles.AUXILIARY + roles.FINAL or has_copula or spelling[0] == "で"
        is_odd = (
            own[1:].strip(roles.BOUND + roles.LIGHT_VERB + roles.GENERAL)
            or own[0] == roles.TOPIC
            or own[-1] == roles.CASE
        )
        if is_finished and leans and is_odd and (phrase := phrase_of((_ending(spelling),), True)):
            found.append((phrase, len(own)))
    return found


@lru_cache(maxsize=1 << 10)
def _is_particle(katakana: str) -> bool:
    last = tokenise(f"高いです{hiragana(katakana)}")[-1]
    return len(last.surface) == len(katakana) and last.pos in ("助詞", "助動詞")


def _is_cut_across(words: Words, host: re.Match[str]) -> bool:
    """Whether a word runs over the host's end: ですぽよ is cut into で, すぽ and よ, and 行ったわい has たわい."""
    offsets = offsets_of(words)
    if host.end() in offsets or host[0] != "た":
        return host.end() not in offsets
    index = bisect_right(offsets, host.start()) - 1
    follows_a_stem = offsets[index] == host.start() and words[index - 1].form == "連用形-促音便"
    return follows_a_stem and words[index].lemma not in ("た", "たり")


def _with_cry(words: Words, unit: str, start: int) -> Words:
    """Leave it if it is the end of a longer word: ちゃわん, シャンピニョン."""
    is_in_a_word = words[-1].lemma and len(words[-1].surface) > len(unit) - start
    return words if is_in_a_word or not start else (*tokenise(unit[:start]), _ending(unit[start:]))


def _with_names(unit: str, words: Words, letters: str) -> str:
    offsets, marked = offsets_of(words), list(letters)
    for name in NAME_OR_NUMBER.finditer(unit):
        first, last = bisect_right(offsets, name.start()) - 1, bisect_left(offsets, name.end())
        marked[first:last] = roles.NAME * (last - first)
    return "".join(marked)


def _with_one_word(words: Words, start: int, end: int, pos: str) -> Words:
    offsets = offsets_of(words)
    if start not in offsets or end not in offsets:
        return words
    first, last = offsets.index(start), offsets.index(end)
    if last - first == 1 and roles.role_of(words[first]) not in roles.TOPIC + roles.NAME:
        return words
    return (*words[:first], _coined(spelling_of(words[first:last]), pos, ""), *words[last:])


def _with_dialect_ending(words: Words, start: int) -> Words:
    """Only after a finished form: the たい of 行きたい is a wish, and the けん of じゃんけん no word."""
    offsets = offsets_of(words)
    if start not in offsets[1:]:
        return words
    index = offsets.index(start)
    if words[index - 1].form.startswith(("連用形", "未然形")) or words[index - 1].subpos == "格助詞":
        return words
    spelling = spelling_of(words[index:])
    is_ending = spelling in DIALECT_ENDINGS
    return (*words[:index], _ending(spelling) if is_ending else _coined(spelling, "副詞", ""))


@lru_cache(maxsize=1 << 14)
def _is_scrap(word: Word) -> bool:
    """Whether the dictionary has only made do with a word."""
    letters, role = word.surface, roles.role_of(word)
    if word.subpos == "固有名詞" or letters in ("ー", "っ") or not _ENDING.fullmatch(letters):
        return False
    if not word.lemma or word.pos == "記号" or letters[0] in SMALL_KANA:
        return True
    if word.pos == "接尾辞":
        return len(letters) <= 2
    if role in roles.ADJECTIVE + roles.DETERMINER and len(letters) == 2:
        return not letters.endswith(("い", "く", "の", "き", "や", "る"))
    return len(letters) == 1 and role not in roles.BOUND


def _start_of_scraps(words: Words, letters: str) -> int | None:
    """Return where the scraps at a unit's end begin, unless they are ordinary grammar after all."""
    start = next(index for index in range(max(0, len(words) - 3), len(words)) if _is_scrap(words[index]))
    scrap, following = words[start], words[start + 1 : start + 2]
    if scrap.pos == "動詞" and following and following[0].lemma in _AFTER_A_VERB:
        return None  # みた, して
    before = letters[start - 1] if start else ""
    if scrap.pos == "感動詞" and not (before == roles.PARTICLE and len(words[start - 1].surface) == 1):
        return None  # a hesitation
    if scrap.pos == "接頭辞" and following and letters[start + 1] not in roles.BOUND:
        return None  # お茶
    if scrap.subpos == "名詞的" and before not in _FINISHED:
        return None  # 子供ら
    if scrap.surface[0] in SMALL_KANA and before == roles.FINAL:
        return None  # ねぇ
    while start and (words[start].surface[0] in SMALL_KANA or words[start - 1].surface in ("っ", "ん")):
        start -= 1
    return None if start and letters[start - 1] == roles.CASE else start


def _ending(spelling: str) -> Word:
    return _coined(spelling, "助詞", "終助詞")


@lru_cache(maxsize=1024)  # the same instance each time, as the caches of words expect
def _coined(spelling: str, pos: str, subpos: str) -> Word:
    return Word(spelling, pos, subpos, lemma=spelling, reading=hiragana(spelling))
