"""Tells names, nouns and numbers in kana from the adverbs and particles into which the dictionary cuts them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

from habitstream.habits import roles
from habitstream.habits.echoes import CASUAL, POLITE
from habitstream.habits.roles import role_of
from habitstream.habits.spelling import spelling_of
from habitstream.japanese.numerals import KANA_DIGIT, PLAIN_DIGIT, SHORT_DIGIT
from habitstream.japanese.script import KANJI, hiragana, katakana
from habitstream.japanese.words import Word, tokenise

POLITE_FORM = "です|ます|ました|でした|ません"
# What gives one away in running kana.
NAME_OR_NUMBER = re.compile(f"(?:{PLAIN_DIGIT})(?:(?:{SHORT_DIGIT})?(?:{PLAIN_DIGIT}))+|.?.?ともうします")
AFTER_A_NAME = re.compile("(?:です|だ|なん)[ぁ-ゖー]*$|(?:[はがのとにもをで]|って)$")
CRY = "だ?(?:[にみぴ][ゃゅょ][んー]?|(?P<pop>[ぴぷぺぽ])っ?(?P=pop)|わん)"  # みょん, ぽっぽ, だわん
STARTS_WITH_A_COPULA = re.compile("(?:だ|じゃ|や|ちゃ|で)[がけすぞなにねのぴべぽもよろわんっピポ]")

# Sounds that no name has: a cry, or a joining particle with a final one (がね, とよ).
_PLAIN_ENDING = re.compile(f"{CRY}|[がと][ねよなさやー]+")
_KANA = re.compile("[ぁ-ゖー]{2,}")
_TITLE_OR_NUMBER = re.compile(f"..(?:さん|さま|くん|ちゃん)(?!と)|と(?:も[うー]し|いい)ます|(?:{KANA_DIGIT}){{3}}")
_RUNS_ON = re.compile("...(?:はい|あっ|えっ)$")  # some kana, and the start of the next sentence
_BEFORE_A_NAME = re.compile(f"^(?:{POLITE_FORM}|はい|[ねよた])")
_MARKS_A_NOUN = re.compile("[はがをでの]|って|といえば")
_BEFORE_A_NOUN = re.compile(f"{POLITE_FORM}|^ね|[一-鿿][はもがの]")
_AFTER_A_NOUN = re.compile(f"(?={_MARKS_A_NOUN.pattern})")
_KATAKANA = re.compile("[ァ-ヺー]{3,}")
_LISTED = {*CASUAL, *POLITE}
_COPULAS = {"だ", "です", "じゃ", "や", "らしい"}
SHORTEST_READING = 3  # almost any two kana are the reading of some noun
_LONGEST_NAME = 5  # letters


@lru_cache(maxsize=4096)
def could_be_a_name(spelling: str, is_ending: bool = False) -> bool:
    """Whether a phrase holds a name, noun or number in kana, alone or with what usually stands beside one."""
    kana, words = hiragana(spelling), tokenise(spelling)
    if kana in _LISTED or (is_ending and _is_plain_ending(kana)) or _starts_with_a_known_word(words):
        return False
    as_hiragana = tokenise(kana)
    is_a_loanword = _KATAKANA.fullmatch(spelling) and len(as_hiragana) > 1 and role_of(as_hiragana[0]) != roles.GENERAL
    if _TITLE_OR_NUMBER.search(kana) or _RUNS_ON.search(kana) or roles.TALKS_ABOUT.search(spelling, 2):
        return True
    if is_a_loanword and not is_ending:
        return True
    if role_of(words[0]) not in roles.BOUND and _is_ungrammatical(words) and not (is_ending and len(kana) > 3):
        return True
    parts = (kana.removeprefix("お"), kana.removesuffix("で")) if is_ending else _pieces(kana, words)
    pieces = {kana, _BEFORE_A_NAME.sub("", kana), *parts}
    return any(map(_is_noun, filter(_KANA.fullmatch, pieces - _LISTED)))


@lru_cache(maxsize=4096)
def places_for_a_noun(spelling: str, is_ending: bool) -> frozenset[str]:
    """Return the runs of kana in a phrase that stand where a noun would, to be looked up by their reading."""
    words = tokenise(spelling)
    if hiragana(spelling) in _LISTED or (is_ending and _is_plain_ending(spelling)) or _is_one_word(words):
        return frozenset()
    starts = {0, *[host.end() for host in _BEFORE_A_NOUN.finditer(spelling)]}
    ends = {len(spelling), *[mark.start() for mark in _AFTER_A_NOUN.finditer(spelling)]}
    runs = (spelling[start:end] for start in starts for end in ends if end - start >= SHORTEST_READING)
    return frozenset([run for run in runs if _KANA.fullmatch(run) and not _is_one_word(tokenise(run))]) - _LISTED


def _is_one_word(words: tuple[Word, ...]) -> bool:
    """Whether the dictionary has just this spelling for an adjective or adverb, and not as one form among many."""
    first = words[0]
    is_whole = not first.form or first.form.startswith(("終止形", "連体形"))
    return len(words) == 1 and is_whole and role_of(first) in roles.ADJECTIVE + roles.ADVERB + roles.GENERAL


def _is_plain_ending(spelling: str) -> bool:
    return bool(_PLAIN_ENDING.fullmatch(hiragana(spelling)))


def _starts_with_a_known_word(words: tuple[Word, ...]) -> bool:
    """As オッケー, 経験上, リアルに and たまらん do. A quality in hiragana may be a name: しずかに."""
    first, role = words[0], role_of(words[0])
    is_quality = role == roles.QUALITY and not _KANA.fullmatch(first.surface)
    if len(words) == 1:
        return roles.is_verdict(first) or (role == roles.GENERAL and not _KANA.fullmatch(first.surface))
    return role == roles.GENERAL or is_quality or roles.is_reaction(first)


def _is_ungrammatical(words: tuple[Word, ...]) -> bool:
    """Whether a verb's auxiliary follows what is no verb: そう and た in そうた."""
    return any(
        following.pos == "助動詞" and following.lemma not in _COPULAS and not word.form and word.subpos != "接続助詞"
        for word, following in pairwise(words)
    )


def _pieces(kana: str, words: tuple[Word, ...]) -> Iterator[str]:
    """Yield the parts of a phrase where a name would stand."""
    first = words[0]
    yield AFTER_A_NAME.sub("", kana)
    if role_of(first) in roles.BOUND or first.pos == "接頭辞":
        yield kana[len(first.surface) :]
    if first.pos == "接頭辞":
        yield from (word.surface for word in words[1:2])
    yield from (word.surface for word in words if word.pos == "形状詞")  # しずか
    for word, following in pairwise(words):
        if following.surface in ("が", "を") and role_of(word) not in roles.PRONOUN + roles.GENERAL:
            yield word.surface
    if role_of(first) != roles.PRONOUN:
        scraps = takewhile(lambda word: len(word.surface) <= 2, words)  # こ, はる and って
        openings = accumulate(word.surface for word in scraps)
        yield from (text for text in openings if len(text) > 2 and not kana.startswith(("ない", "ま"), len(text)))
        ends = range(max(2, len(first.surface)), _LONGEST_NAME + 1)
        yield from (kana[:end] for end in ends if _MARKS_A_NOUN.match(kana, end))


def _is_noun(kana: str) -> bool:
    """Ask the dictionary three ways: as an ending, as a subject, and in katakana with a title."""
    as_ending = tokenise(f"高いです{kana}")[2:]
    as_subject, as_name = _noun(tokenise(f"その{kana}が")[1], kana), _noun(tokenise(f"{katakana(kana)}さん")[0], kana)
    if STARTS_WITH_A_COPULA.match(kana) and len(kana) <= 4:  # じゃわ is no ジャワ
        as_name = None
    is_name = bool(as_name and as_name.subpos == "固有名詞")
    ending_roles = "".join(map(role_of, as_ending)) if spelling_of(as_ending) == kana else ""
    if ending_roles == roles.ADVERB and KANJI.search(as_ending[0].lemma):
        return bool(as_subject or is_name)
    if ending_roles == roles.ADVERB:  # a cry, such as にゃん, unless it is also a word (くすり) or a pet's name (ぽち)
        is_word = as_subject and (len(kana) > 2 or is_name) and KANJI.search(as_subject.lemma)
        return bool(is_word or (as_name and is_name and as_name.detail == "一般" and len(kana) == 2))
    if ending_roles and set(ending_roles) <= set(roles.BOUND):
        has_copula = any(_is_copula(word) for word in as_ending)
        if has_copula or ending_roles in (roles.FINAL, roles.PARTICLE):
            return False
        if ending_roles == roles.AUXILIARY:
            return is_name
    return bool(as_subject or is_name or (as_name and len(kana) > 2))


def _is_copula(word: Word) -> bool:
    return word.pos == "助動詞" and word.lemma in _COPULAS and word.surface != "な"


def _noun(word: Word, kana: str) -> Word | None:
    is_noun = word.pos == "名詞" and word.lemma and role_of(word) != roles.GENERAL
    return word if is_noun and len(word.surface) == len(kana) else None
