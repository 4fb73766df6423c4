"""Tells a manner of speaking from what is said, and from a fragment, by a phrase's grammar.

`letters` are the roles of a phrase's parts.
"""

import re

from habitstream.habits import roles
from habitstream.habits.lexicon import lexicon
from habitstream.habits.parts import ADVERBIAL, Parts

# An ending of these alone says only tense, wish or denial: したいです, していません.
_PLAIN_GRAMMAR = re.compile("(?:で[すし]|ま[すしせ]|だっ?|[たな](?:い|く|かっ)|た|ん|てる?|いる?|ら?れる?)+")
_NAMES_A_THING = ("", "で", "です", "だ", "って")
_THINGS = ("事", "物")
_TALKS_ABOUT = re.compile("のこと(?!ながら)|の件|について|が気にな|(?<!か)といえば")

_NEEDS_A_FRAME = re.compile(f"[{roles.QUALITY}{roles.TALK}{roles.VERB}]|{roles.STANCE}{roles.CASE}[^{roles.BOUND}]")
_ACT = re.compile(f"{roles.CASE}[{roles.VERB}{roles.REACTION}]|^{roles.REACTION}{roles.PARTICLE}$")
_AFTER_A_MANNER = ("に", "な", "ながら", "的")
# A frame leads into something else: 強いて言えば, 変な話.
_FRAME = re.compile(
    "(?:[てで][はも]?|[ばがと]|[たな]ら|けれ?ども?|ながら|には?|[はも].+おき|を.+[そよろ]う"
    "|[話上]|ところ|通り|限り|のため|のせいか)$"
)
_FRAME_OF_ONE_WORD = re.compile("(?:ば|[る的]には?|としては?|までに|ながら|[にで]は|にも)$")  # 経験で is no set phrase
_FRAMES_OF_A_TALK_WORD = ("に", "ると", "しか")  # 試しに, 言い換えると, 心なしか
_JUDGEMENT = re.compile("(?:ない|なく|なしに?|よく)(?:です)?[ねよ]*$")  # 間違いない, 運よく


def is_a_fragment(parts: Parts, letters: str, spelling: str) -> bool:
    """Whether the words are bare grammar, wait for more, or only name a thing: たいです, それを, あれのこと."""
    first, last = parts[0].word, parts[-1].word
    if _TALKS_ABOUT.search(spelling):
        return True
    if letters[-1] == roles.CASE and last.surface not in ADVERBIAL:
        return not spelling.endswith("話が")  # 早い話が
    if letters[0] == roles.SUFFIX:
        return spelling != "的な"
    if letters[0] == roles.GENERAL and first.lemma in _THINGS:
        return not letters[1:].strip(roles.BOUND)
    if letters[0] == roles.GENERAL:
        return spelling[len(first.surface) :] in _NAMES_A_THING and first.detail != "副詞可能"
    is_inflection = first.pos in ("助動詞", "動詞") or first.subpos == "接続助詞"
    return is_inflection and roles.FINAL not in letters and bool(_PLAIN_GRAMMAR.fullmatch(spelling))


def tells_of_a_topic(parts: Parts, letters: str, spelling: str, leans: bool) -> bool:
    """Whether a phrase with a content word says what (辞めたい, 経験です), and not how (天才, 経験上)."""
    names_a_thing = parts[-1].word.lemma in (*_THINGS, "って")  # 辛いもの
    if names_a_thing or (spelling.endswith(("て", "で")) and _ACT.search(letters)):  # 神を信じて
        return True
    return bool(_NEEDS_A_FRAME.search(letters)) and (leans or not _is_framed(parts, letters, spelling))


def _is_framed(parts: Parts, letters: str, spelling: str) -> bool:
    if letters[0] == roles.QUALITY and len(parts) > 1 and parts[1].word.surface not in _AFTER_A_MANNER:
        return False  # 健康のため
    if not letters[1:].strip(roles.BOUND):
        is_of_talk = letters[0] == roles.TALK or parts[0].word.lemma in lexicon().talk_words
        return bool(_FRAME_OF_ONE_WORD.search(spelling)) or (is_of_talk and spelling.endswith(_FRAMES_OF_A_TALK_WORD))
    can_judge = roles.VERB not in letters and roles.QUALITY not in letters
    return bool(_FRAME.search(spelling) or (can_judge and _JUDGEMENT.search(spelling)))
