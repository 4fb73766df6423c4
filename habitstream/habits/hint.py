"""The line that asks an LLM to echo a user's habits."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from habitstream.errors import InputError
from habitstream.habits import echoes
from habitstream.habits.method import Catchphrase, Kind, Withheld
from habitstream.habits.roles import NAME, TOPIC, role_of
from habitstream.habits.sound_keys import fold, sound_of
from habitstream.japanese.script import KANJI, hiragana, normalise
from habitstream.japanese.words import tokenise

MOST_PHRASES = 3
PLACEHOLDER = "{phrases}"
_LIGHT_USE = "自然に合うときだけ、数回の返答に一度ほど控えめに取り入れてください。相手の口癖を指摘しないでください。"
STYLES = {
    "polite": f"相手は{PLACEHOLDER}という言い方をよくします。丁寧な口調は保ったまま、{_LIGHT_USE}",
    "casual": f"相手は{PLACEHOLDER}という言い方をよくします。親しみのある口調で、{_LIGHT_USE}",
}

_POLITE = {fold(reading): reading for reading in echoes.POLITE}
_CASUAL = set(map(fold, echoes.CASUAL))
_ABUSE_OR_ORDER = re.compile("|".join(echoes.ABUSE_AND_ORDERS))
_LOOSE_SPELLING = re.compile("[ぁぃぅぇぉァ-ー]|(?:やっぱ|あんま|ねえ|っ)$|ほんとに")  # gives way to the standard one
_SHORT_KANA = re.compile("[ぁ-ゖー]{1,8}")
_ORDERING_VERBS = {"言う", "為る"}  # in any form: 言って, しないで


class Verdict(NamedTuple):
    echo: str  # the phrase as the agent should say it, or nothing
    withheld: Withheld


class Hint:
    """Only listed phrases enter it, and in the casual style short endings: never a user's own sentence."""

    def __init__(
        self, style: str = "polite", allow: Iterable[str] = (), deny: Iterable[str] = (), template: str | None = None
    ) -> None:
        if style not in STYLES:
            raise InputError(f"There is no hint style {style!r}. Choose 'polite' or 'casual'.")
        if template is not None and not (isinstance(template, str) and PLACEHOLDER in template):
            raise InputError(f"A hint template must be a string that holds {PLACEHOLDER}, where the phrases go.")
        self._is_casual = style == "casual"
        self._template = template or STYLES[style]
        self._allowed, self._denied = _by_sound(allow, "hint_allow"), _by_sound(deny, "hint_deny")
        self._verdict = lru_cache(maxsize=4096)(self._decide)

    def line(self, catchphrases: Iterable[Catchphrase]) -> str:
        """Return the hint for a user's catchphrases, best first, or nothing if none is fit to echo."""
        fit = dict.fromkeys(filter(None, [self._verdict(found.phrase, found.kind).echo for found in catchphrases]))
        # Sorted, so that the prompt stays the same while scores trade places.
        quoted = "".join(f"「{phrase}」" for phrase in sorted(list(fit)[:MOST_PHRASES]))
        return quoted and self._template.replace(PLACEHOLDER, quoted)

    def explained(self, found: Catchphrase) -> Catchphrase:
        """Return a catchphrase that says why it is withheld, if it is."""
        withheld = self._verdict(found.phrase, found.kind).withheld
        return replace(found, withheld=withheld) if withheld else found

    def _decide(self, spelling: str, kind: Kind) -> Verdict:
        sound = _sound(spelling)
        if any(denied == sound or (len(denied) > 1 and denied in sound) for denied in self._denied):
            return Verdict("", "denied")
        if sound in self._allowed:
            return Verdict(self._allowed[sound], "")
        if _is_another_word(spelling):
            return Verdict("", "unlisted")
        if sound in _POLITE:
            is_loose = _LOOSE_SPELLING.search(spelling) and not self._is_casual
            return Verdict(_POLITE[sound] if is_loose else spelling, "")
        if kind == "hesitation":
            return Verdict("", "hesitation")
        if sound in _CASUAL or (kind == "ending" and _is_harmless(spelling)):
            return Verdict(spelling, "") if self._is_casual else Verdict("", "informal")
        return Verdict("", "unlisted")


def _is_another_word(spelling: str) -> bool:
    """Whether a topic or name only sounds like a listed phrase, as 欠航 does like 結構."""
    return any(KANJI.search(word.surface) and role_of(word) in TOPIC + NAME for word in tokenise(spelling))


def _is_harmless(ending: str) -> bool:
    kana = hiragana(ending)
    if not _SHORT_KANA.fullmatch(kana) or any(map(_ABUSE_OR_ORDER.search, (kana, re.sub("[ーっ]", "", kana)))):
        return False
    verbs = [word for word in tokenise(f"そうです{kana}") if word.pos == "動詞"]
    return not any(verb.form == "命令形" or verb.lemma in _ORDERING_VERBS for verb in verbs)


def _sound(spelling: str) -> str:
    return sound_of(tokenise(normalise(spelling)[0].strip("、")))


def _by_sound(phrases: Iterable[str], name: str) -> dict[str, str]:
    listed = list(phrases) if isinstance(phrases, Iterable) and not isinstance(phrases, str) else None
    if listed is None or not all(isinstance(phrase, str) and _sound(phrase) for phrase in listed):
        raise InputError(f"{name} must be a list of phrases, none of them empty, such as ['なるほど'].")
    return {_sound(phrase): phrase.strip() for phrase in listed}
