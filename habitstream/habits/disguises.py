"""Finds names, nouns and numbers that are written in kana, which the dictionary cuts into adverbs and particles."""

import re
from functools import lru_cache
from itertools import accumulate, islice, pairwise, product

from habitstream.habits import roles
from habitstream.habits.echoes import LISTED
from habitstream.habits.lexicon import lexicon
from habitstream.habits.parts import part_of
from habitstream.japanese.numerals import KANA_QUANTITY, PLAIN_DIGIT, SHORT_DIGIT
from habitstream.japanese.script import KANJI, hiragana
from habitstream.japanese.words import tokenise

LONGEST_NOUN = 8  # letters
MOST_USES = 4  # of a phrase in a unit, that are looked at

Place = tuple[int, int]  # where a noun might start and end

_READING = re.compile("[ぁ-ゖァ-ヺー]{2,12}")  # long enough for a name with ともうします
_PLAIN = f"{PLAIN_DIGIT}|(?:いっ|はっ|ろっ|じゅっ)(?:せん|ぴゃく)|(?<=ん)ぜん|(?<=.)おく"
_DIGIT = f"(?:{_PLAIN}|{SHORT_DIGIT})"
_DIGITS = f"{_DIGIT}{{3,}}|[にごし]ー{_DIGIT}|(?:{SHORT_DIGIT})?(?:{_PLAIN})+(?:{SHORT_DIGIT})?"
_TITLED = "..+(?<!っ)(?:さん|さま|くん|ちゃん|ちん|たん|っち|ともうします)|..?っちゃん"
_NUMBER_OR_TITLED = re.compile(f"(?:{KANA_QUANTITY})(?:はん)?|{_DIGITS}|{_TITLED}")
_BEFORE_A_NOUN = re.compile("[でま]す|ました|ません|はい|やっぱり|ね|^[よたす]|[一-鿿][はもがの]")
_AFTER_A_NOUN = re.compile("[はがをでのも]|って|と(?:いえば|もうし|申し)|(?<=...)(?:[あえ][ーっ]*$|そう|うん)")
_DOUBTFUL = roles.PRIVATE + roles.QUALITY + roles.VERB + roles.REACTION + roles.BOUND


@lru_cache(maxsize=1 << 12)
def is_a_noun(kana: str) -> bool:
    """Whether some kana are likelier to spell a name, number or topic than anything else."""
    reading, has_noun = hiragana(kana), lexicon().has_noun
    if reading in LISTED:
        return False
    return has_noun(reading) or (kana != reading and has_noun(kana)) or bool(_NUMBER_OR_TITLED.fullmatch(reading))


def hides_a_noun(unit: str, phrase: str, is_unknown: bool) -> bool:
    """Whether a phrase is, in this unit, a noun or a piece of one (う of うえはら).

    One that is unknown to the population must not hold a noun either (こはるって).
    """
    is_unknown = is_unknown and phrase not in LISTED
    for use in islice(re.finditer(re.escape(phrase), unit), MOST_USES):
        before, after = unit[max(0, use.start() - LONGEST_NOUN) : use.start()], unit[use.end() :][:LONGEST_NOUN]
        if _hides_a_noun(before + phrase + after, len(before), len(before + phrase), is_unknown):
            return True
    return False


@lru_cache(maxsize=1 << 10)
def _hides_a_noun(text: str, start: int, end: int, is_unknown: bool) -> bool:
    words = tokenise(text)
    edges = [0, *accumulate(len(word.surface) for word in words)]
    around = set(product(range(start + 1), range(end, len(text) + 1)))
    if not is_unknown:  # it is likelier to be itself, so the noun must start a word, and end one or have a particle
        ends = {*edges, *[mark.start() for mark in _AFTER_A_NOUN.finditer(text)]}
        around.intersection_update(product(edges, ends))
    around -= {(first, first + 2) for first in range(start) if first not in edges}  # any two kana spell something
    inside = _places_inside(text[:end], start, edges) if is_unknown else set()
    for word, (first, last) in zip(words, pairwise(edges), strict=True):
        role = part_of(word).role
        if KANJI.search(word.surface):
            around = {place for place in around if not first < place[0] < last}
        if role == roles.GENERAL:
            inside.discard((first, last))
        if role not in _DOUBTFUL and last - first > (2 if KANJI.search(word.lemma) else 3):  # too long to be chance
            inside = {place for place in inside if not any(first < edge < last for edge in place)}
    runs = (text[first:last] for first, last in around | inside)
    return any(_READING.fullmatch(run) and is_a_noun(run) for run in runs)


def _places_inside(text: str, start: int, edges: list[int]) -> set[Place]:
    """Return where a noun would stand in the phrase with which a text ends. It may start before the phrase does."""
    firsts = {start, *[start + word.end() for word in _BEFORE_A_NOUN.finditer(text[start:])]}
    lasts = {len(text), *[mark.start() for mark in _AFTER_A_NOUN.finditer(text, start + 2)]}
    return set(product(firsts.union(edge for edge in edges if edge < start), lasts))
