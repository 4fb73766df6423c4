"""The line that asks an LLM to echo a user's habits.

Only the lexicon's polite expressions enter it, so no instruction, abuse or hesitation noise can reach the prompt.
"""

import re
from functools import cache, lru_cache

from habitstream.habits.lexicon import POLITE, key_of
from habitstream.habits.phrases import read_unit

MOST_PHRASES = 3
_CASUAL = re.compile("[ぁぃぅぇぉァ-ー]|(?:やっぱ|あんま|ねえ|っ)$")  # such a spelling gives way to the standard one


@lru_cache(maxsize=1024)
def style_hint(phrases: tuple[str, ...]) -> str:
    """Return the hint for a user's catchphrases, best first, or nothing if none is fit to echo."""
    polite = dict.fromkeys(filter(None, map(_polite_form, phrases)))
    # Sorted, so that the prompt stays the same while scores trade places.
    if not (quoted := "".join(f"「{phrase}」" for phrase in sorted(list(polite)[:MOST_PHRASES]))):
        return ""
    return (
        f"相手は{quoted}という言い方をよくします。丁寧な口調は保ったまま、自然に合うときだけ、"
        "数回の返答に一度ほど控えめに取り入れてください。相手の口癖を指摘しないでください。"
    )


def _polite_form(spelling: str) -> str | None:
    key = next((phrase.key for phrase in read_unit(spelling).phrases if phrase.spelling == spelling), "")
    standard = _polite_by_key().get(key)
    return spelling if standard and not _CASUAL.search(spelling) else standard


@cache
def _polite_by_key() -> dict[str, str]:
    return {key_of(phrase): phrase for phrase in POLITE}
