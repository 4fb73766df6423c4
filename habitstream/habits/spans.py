"""Where a phrase can start and end among words that are no topic or name.

No list says which phrases there are. Any n-gram is one if it neither starts nor ends inside a larger piece of grammar.
"""

from functools import lru_cache

from habitstream.habits.phrases import Phrase, phrase_of
from habitstream.habits.roles import (
    ADJECTIVE,
    ADVERB,
    AUXILIARY,
    BOUND,
    CASE,
    CONJUNCTION,
    DETERMINER,
    FINAL,
    GENERAL,
    INTERJECTION,
    LIGHT_VERB,
    NOUNS,
    PARTICLE,
    POLITE_ENDS,
    PRONOUN,
    QUALITY,
    SUFFIX,
    TOPIC,
    VERB,
)
from habitstream.japanese.words import Word

MAX_WORDS = 8
MAX_PIECES = 3  # of a sentence (文節), in a set phrase

# What can stand beside a run of words, besides a noun.
UNIT_EDGE = "$"
NOUN_SUFFIX = "-"

_INFLECTED = AUXILIARY + LIGHT_VERB + VERB
_STEMS = ("未然形", "連用形", "語幹", "仮定形")
_ADVERBIAL = ("で", "に", "じゃ")


def spans_in(words: tuple[Word, ...], letters: str, before: str, after: str) -> list[tuple[Phrase, int, int]]:
    """Return the phrases in a run of words, pieces and extensions included, each with its start and end."""
    return (_short_spans if len(words) <= 2 * MAX_WORDS else _spans)(words, letters, before, after)


def _spans(words: tuple[Word, ...], letters: str, before: str, after: str) -> list[tuple[Phrase, int, int]]:
    return _Run(words, letters, before, after).spans()


_short_spans = lru_cache(maxsize=1 << 13)(_spans)


class _Run:
    def __init__(self, words: tuple[Word, ...], letters: str, before: str, after: str) -> None:
        self._words = words
        self._roles = letters + after + before  # so that index -1 is what came before
        self._closes = [False, *map(self._can_close, range(1, len(words) + 1))]

    def spans(self) -> list[tuple[Phrase, int, int]]:
        spans = []
        for start in range(len(self._words)):
            role, before = self._roles[start], self._roles[start - 1]
            carries_on = role == LIGHT_VERB and before in PARTICLE + AUXILIARY and not self._starts_anew(start)
            is_bound = role in BOUND or carries_on
            for end in self._ending_from(start) if is_bound else self._phrases_from(start):
                if phrase := phrase_of(self._words[start:end], is_bound and before != UNIT_EDGE):
                    spans.append((phrase, start, end))
        return spans

    def _can_close(self, end: int) -> bool:
        """Not at ところで in ところでございます, nor at 絶対 in 絶対値, nor at あの in あの店."""
        last, role, following = self._words[end - 1], self._roles[end - 1], self._roles[end]
        if last.surface == "が" and end > 2 and self._roles[end - 3 : end - 1] == ADJECTIVE + GENERAL:
            return True  # 早い話が
        if following == UNIT_EDGE:
            return role != CASE or last.surface in _ADVERBIAL
        if following in BOUND + NOUN_SUFFIX or role == QUALITY or (role == SUFFIX and not last.form):
            return False
        if following in NOUNS and (role == DETERMINER or last.surface in ("あの", "その")):
            return False
        if role == CASE:
            return last.surface in _ADVERBIAL and self._roles[end - 2] in GENERAL + PRONOUN + ADJECTIVE + ADVERB
        if role in _INFLECTED and last.form.startswith(_STEMS):
            return following != LIGHT_VERB and (last.surface in _ADVERBIAL or end == 1)
        if role in _INFLECTED and last.form.startswith("連体形"):
            return following not in NOUNS or last.surface in POLITE_ENDS
        return not (following == LIGHT_VERB and last.surface in ("と", "って", "て", "も", "ん"))

    def _ends_after(self, start: int) -> list[int]:
        return [end for end in range(start + 1, min(start + MAX_WORDS, len(self._words)) + 1) if self._closes[end]]

    def _ending_from(self, start: int) -> list[int]:
        """An ending runs to the first place where a phrase can close."""
        if start == 0 and self._roles[-1] == UNIT_EDGE and self._roles[0] == FINAL and self._roles[1] in BOUND:
            return []  # no sentence starts so, but a name in kana may be cut up so
        word, following = self._words[start], self._roles[start + 1]
        if word.pos == "接尾辞":  # only a trailing 的な is an ending
            can_start = word.lemma == "的" and self._roles[start + 1 : start + 3] == AUXILIARY + UNIT_EDGE
            can_start = can_start and self._words[start + 1].surface == "な"
        elif word.pos == "動詞":
            can_start = word.lemma in ("思う", "御座る")
        elif word.surface == "わ":  # a syllable stream writes は so
            can_start = following in FINAL + UNIT_EDGE and self._roles[start - 1] not in NOUNS + PRONOUN + CASE
        elif word.subpos == "格助詞":
            can_start = word.surface in ("と", "で") or word.surface.startswith("にゃ")
        elif word.pos == "助動詞" and word.surface in ("に", "な"):
            can_start = following in PARTICLE + FINAL + UNIT_EDGE
        else:
            marks_a_topic = word.subpos == "係助詞" and (word.surface == "は" or self._roles[start - 1] == TOPIC)
            can_start = not marks_a_topic and word.surface not in ("ー", "っ")
        return self._ends_after(start)[:1] if can_start else []

    def _phrases_from(self, start: int) -> list[int]:
        """A word that can stand alone starts a phrase, unless it is at work for the words before it."""
        words, role, before = self._words, self._roles[start], self._roles[start - 1]
        if role in VERB + LIGHT_VERB and before in CASE + TOPIC:
            return []
        if role in GENERAL + QUALITY and start and (before == DETERMINER or words[start - 1].surface in ("の", "な")):
            return []
        ends = self._bare_head(start)
        for end in self._ends_after(start)[:MAX_PIECES]:
            ends.append(end)
            is_doubled = end < len(words) and words[end].surface == words[start].surface  # うんうん
            if (role == INTERJECTION or self._starts_anew(end)) and not is_doubled:
                break
        return ends

    def _starts_anew(self, index: int) -> bool:
        """Whether a sentence has ended before this word, though no pause shows it."""
        last, role = self._roles[index - 1], self._roles[index]
        if last == FINAL or self._words[index - 1].surface in POLITE_ENDS:
            return True
        return role in INTERJECTION + CONJUNCTION or (role == ADVERB and last != PARTICLE)

    def _bare_head(self, start: int) -> list[int]:
        """なるほど is a phrase in なるほどですね too, and めんどくさい in めんどくさいです."""
        has_suffix = self._roles[start + 1] == SUFFIX and self._words[start + 1].subpos == "形容詞的"
        end = start + 1 + has_suffix
        stands_alone = has_suffix or self._roles[start] in ADVERB + INTERJECTION + ADJECTIVE
        if (
            stands_alone
            and self._roles[end] in AUXILIARY + FINAL
            and self._words[end].surface not in ("に", "な", "ー")
        ):
            return [end]
        return []
