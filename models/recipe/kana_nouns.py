"""The kana that spell a name or topic, which the dictionary would cut into scraps that look like a habit."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from habitstream.habits.disguises import LONGEST_NOUN
from habitstream.japanese.script import KANJI, hiragana, katakana
from habitstream.japanese.words import Word, tokenise
from models.recipe.dictionary import entries
from models.recipe.speakers import Speakers
from models.recipe.vectors import COMMON_WORDS, Vectors

# Almost any short run of kana is the reading of something. By its length, how frequent a noun and a name must be.
LAST_RANKS = {1: (5_000, 10_000), 2: (15_000, 100_000), 3: (60_000, 200_000)}
LAST_CALL_NAME = 25_000  # the rank up to which a name of two kana is one in any script: ポチ, ルナ
FEWEST_USES = 30  # by which other words must outnumber a noun in the corpora, to take its reading
FEWEST_NOUNS = 10  # and by which a noun must outnumber them, to have its reading at any rank

_HIRAGANA = re.compile("[ぁ-ゖー]+")
_KATAKANA = re.compile("[ァ-ヺー]+")
# A copula and more (だっぴ), or a cry (ぴょん).
_LIKE_AN_ENDING = re.compile(
    "(?:だ|じゃ|や|で)[がけすぞなにねのぴべぽもよろわんっ]|[ぴぷぺぽ]|[にみ][ゃゅょ]|.[ゃゅょ]ん$"
)


def noun_spellings(vectors: Vectors, speakers: Speakers, harmless: Collection[str]) -> set[str]:
    """Return the kana that are likelier to spell a name or topic than anything else. `harmless` are lemmas."""
    uses = _other_uses(speakers, harmless)
    ranks = {word: rank for rank, word in enumerate(vectors.rows)}
    names, nouns = set(_names_in_kana(vectors)), set(_compounds(list(ranks)[:COMMON_WORDS], harmless))
    nouns.update(reading for reading, count in uses.items() if count <= -FEWEST_NOUNS)
    for word in entries():
        is_name = word.subpos == "固有名詞"
        spelling = word.surface if is_name else word.lemma.partition("-")[0]
        if word.pos in ("名詞", "形状詞") and spelling not in harmless:
            rank = ranks.get(spelling, len(ranks))
            is_popular_name = word.detail == "人名" and rank < LAST_RANKS[2][True]
            (names if is_popular_name else nouns).update(_likely_kana(word, spelling, rank))
    found = names | {reading for reading in nouns if len(reading) < 3 or not _reads_as_a_verdict(reading, harmless)}
    loanwords = {word for word in harmless if len(word) > 2 and _KATAKANA.fullmatch(word)}  # ラッキー
    found -= {*loanwords, *map(hiragana, loanwords)}
    return {kana for kana in found if 2 <= len(kana) <= LONGEST_NOUN and uses[kana] < FEWEST_USES}


def _likely_kana(word: Word, spelling: str, rank: int) -> Iterator[str]:
    """Yield a noun's reading if it is likely enough to stand for it, and a short loanword in its own script too."""
    reading, is_name, is_loanword = word.reading, word.subpos == "固有名詞", bool(_KATAKANA.fullmatch(spelling))
    if is_loanword and len(reading) in LAST_RANKS:
        yield katakana(reading)
    like_an_ending = bool(_LIKE_AN_ENDING.match(reading))
    is_a_call_name = is_name and len(reading) == 2 and rank < LAST_CALL_NAME
    doubts = (word.detail != "一般" and like_an_ending) if is_a_call_name else is_loanword + like_an_ending
    letters = max(1, len(reading) - doubts)  # each makes it need to be more frequent
    if letters not in LAST_RANKS:
        yield reading
    elif rank < LAST_RANKS[letters][is_name]:
        is_voiced = not unicodedata.is_normalized("NFD", reading[0])  # perhaps only in a compound: がお in えがお
        if is_name or not is_voiced or reading == "".join(part.reading for part in tokenise(spelling)):
            yield reading


def _names_in_kana(vectors: Vectors) -> Iterator[str]:
    """Yield the kana whose nearest common word is a person's name. The dictionary lacks many."""
    commonest = {row: word for word, row in reversed(list(vectors.rows.items()))}
    names = {row for row, word in commonest.items() if tokenise(word)[0].detail == "人名"}
    for word, row in vectors.rows.items():
        if row in names and len(word) > 2 and _HIRAGANA.fullmatch(word) and not _LIKE_AN_ENDING.match(word):
            yield word


def _compounds(texts: Sequence[str], harmless: Collection[str]) -> Iterator[str]:
    for words in (tokenise(text) for text in texts if text not in harmless):
        reading = "".join(word.reading for word in words)
        is_long_enough = len(reading) not in LAST_RANKS and not _LIKE_AN_ENDING.match(reading)
        if is_long_enough and all(word.lemma and is_nominal(word) for word in words):
            yield reading


def _reads_as_a_verdict(reading: str, stances: Collection[str]) -> bool:
    """せつない is an adjective before it is 節内, and つまらん no place."""
    head, *rest = tokenise(reading)
    is_whole = not head.form.startswith(("語幹", "連用形")) and all(word.pos == "助動詞" for word in rest)
    is_verdict = head.pos == "形容詞" or (head.pos == "動詞" and head.lemma in stances)
    return is_whole and (is_verdict or (head.pos == "感動詞" and len(head.surface) > 3))


def _other_uses(speakers: Speakers, harmless: Collection[str]) -> Counter[str]:
    """Count the kana that are a word or an ending and no topic, less the topics read so: かな is many, さな is not."""
    uses: Counter[str] = Counter()
    for text in {turn.text for turns in speakers.values() for turn in turns}:
        runs: list[str] = []
        for before, word in pairwise(tokenise(f"。{text}。")):
            lemma = word.lemma.partition("-")[0]
            is_topic = word.pos in ("名詞", "形状詞") and lemma not in harmless
            if is_topic and KANJI.search(lemma):
                uses[before.reading + word.reading if before.lemma == "御" else word.reading] -= 1
            if not is_topic and _HIRAGANA.fullmatch(word.surface):
                uses[word.surface] += word.pos != "動詞"
                runs = [run + word.surface for run in (*runs, "") if len(run) < LONGEST_NOUN]
            else:
                uses.update(runs[:-1] if word.pos == "補助記号" else [])
                runs = []
    return uses


def is_nominal(word: Word) -> bool:
    return word.pos in ("名詞", "接頭辞", "接尾辞", "記号")
