"""Which stretches of a unit could be a habit of speech. Nothing else is counted in a profile.

Each word gets a one-letter role, and a phrase is a few words whose roles make a whole expression. Content words,
names, numbers and unknown words have no role, so they are neither reported nor stored.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from habitstream.japanese.script import hiragana, normalise
from habitstream.japanese.words import Word, tokenise

MAX_WORDS = 5
MAX_LETTERS = 10


class Phrase(NamedTuple):
    key: str  # the sound, the same for all spellings: えーっと and えっとー are えと
    spelling: str
    kind: str  # "word" (adverb, interjection or set phrase), "ending", or "plain" for one that mostly does literal work


class Unit(NamedTuple):
    phrases: tuple[Phrase, ...]
    syllables: int  # kana of the unit's reading: the measure of how much was said


# Roles. I interjection, A adverb or conjunction, D demonstrative, N adverb's stem, T 的, n common noun,
# V verb of saying or thinking, v the same unfinished, M formal noun, E copula or ます, e the same unfinished,
# X other auxiliary, x the same unfinished, F final particle, C joining particle, Q quoting particle, i に,
# t て or で, w は or も, G other particle, R の or ん, and . for none.
_BY_LEMMA = {
    lemma: role
    for role, lemmas in {
        "A": "大体 一応 結局 実際 正直 多分 大変 一番 所謂 勿論 当然 本当 本真 基本 まじ 凄い やばい えぐい 超 "
        "全然 絶対 結構 割合 案外 意外 大概 大抵 相当 随分 若干 多少 要する 因み 最高 了解 オーケー-OK 其の 何せ 滅茶苦茶",
        "D": "そう どう 其れ 此れ 彼れ 何 何方 何れ そんな こんな 或る",
        "V": "言う 思う 知れる 御座る",
        "M": "感じ 訳 意味 話 風 みたい 様 要 実 気 所 物",
        ".": "有り難う 今日は 今晩は 御早う さようなら 初めまして 御めでとう 御休み 宜しく 御免 此の 彼の 何の 碌な",
    }.items()
    for lemma in lemmas.split()
}
_BY_SURFACE = {"ぶっちゃけ": "A", "知ら": "v"}
_PARTICLES = {"に": "i", "て": "t", "で": "t", "は": "w", "も": "w", "と": "Q", "って": "Q", "なんて": "Q"}
_PARTICLE_KINDS = {"終助詞": "F", "副助詞": "C", "接続助詞": "C", "係助詞": "C", "準体助詞": "R"}
_COPULAS = {"です", "ます", "だ", "や", "じゃ", "ざます", "やす"}
_RUN = re.compile("(?:(?:nT|N)(?=i|[Ee]M)|[^.nNTG])+")
_CLOSE = "(?:[VvMEeXxFCQitwR]*(?:[VMEXFC]|[CFti]w|[Vv]Q|VR|[vM]t))"
_SHAPES = {
    "word": re.compile(f"I+Q?F?|A(?:A|[iQt]w?)?|(?:nT|N)iw?|D[Ct]|Mw|DM|N[Ee]M|(?:D|A(?![Ee])){_CLOSE}"),
    "ending": re.compile(
        f"F|C[wF]|tV|(?=.*[FCVvM])(?:[EeF]|R(?=[Ee])|(?:C?Q|Cw|t)(?=[Vv])|C(?=F)|M(?=[Ee])){_CLOSE}|vXC"
    ),
}

# Words that answer, or say when, how often or how much, and endings that ask, join clauses or give the tense.
_PLAIN = """
はい いいえ いえ いや もう また まだ すぐ ずっと よく たまに 時々 いつも 初めて 必ず ちょうど もし 特に
主に 一番 全然 全く 少し たくさん いっぱい もっと ほぼ ちゃんと いろいろ いろいろと ゆっくり 直接 どうぞ
或いは そして
"""
_GRAMMAR = re.compile("(?:けど|けれど|が|し|から|(?<![とんうち何])か|ました|ましたね|です)$")

_KANA_DIGIT = "ぜろ|れい|まる|いち|にー?|さん|よん|しー?|ごー?|ろく|なな|しち|はち|きゅう|きゅー|じゅう"
_NUMBER = re.compile(
    f"[^ぁ-ゖー一-鿿々]|[〇一二三四五六七八九十百千万]{{2}}|(?:{_KANA_DIGIT}){{2}}|^(?:{_KANA_DIGIT})$"
)
_AFTER_A_NAME = re.compile("(?<!たく)さん|さま|サン|くん|ちゃん(?!と)|様|君|と(?:申し|もうし|もーし|[言い]います)")
_KANA_BEFORE = re.compile("[ぁ-ゖァ-ヺー]{1,8}$")
# What Whisper hears in silence: a video's closing words.
_SIGN_OFF = re.compile(
    "ご(?:視聴|清聴|しちょ[うー]|せいちょ[うー])|ご覧(?:いただ|頂)き|チャンネル登録|(?:次|次回)の動画"
)

_LENGTHENING = re.compile(
    "[ーっぁぃぅぇぉ]|(?<=[あかさたなはまやらわゃ])あ|(?<=[えけせてねへめれ])え|(?<=[おこそとのほもよろょどぞ])[うお]"
)
_SAME_SOUND = {
    "やぱ": "やぱり",
    "あんまり": "あまり",
    "あんま": "あまり",
    "は": "わ",
    "を": "お",
    "ゆう": "いう",
    "ゆ": "いう",
}


def read_unit(text: str) -> Unit:
    """Return the phrases of one clean unit, pieces and extensions included, and its length."""
    standard = normalise(text)[0]
    if _SIGN_OFF.search(standard):
        return Unit((), 0)
    words = tokenise(standard)
    roles = "".join(map(_role, words))
    if _AFTER_A_NAME.search(standard):
        roles = _without_names(standard, words, roles)
    phrases: list[Phrase] = []
    for run in _RUN.finditer(roles):
        phrases += _phrases(words[run.start() : run.end()], run[0])
    return Unit(tuple(phrases), sum([len(word.reading) for word in words]))


@lru_cache(maxsize=1 << 14)
def _role(word: Word) -> str:
    if not word.lemma:
        return "."
    if word.subpos in ("固有名詞", "数詞"):
        return "."
    unfinished = word.form.startswith(("未然", "連用", "仮定", "語幹"))
    if role := _BY_SURFACE.get(word.surface) or _BY_LEMMA.get(word.lemma):
        return "v" if role == "V" and unfinished else role
    match word.pos:
        case "感動詞":
            return "I"
        case "副詞" | "接続詞":
            return "A"
        case "助詞":
            return _PARTICLES.get(word.lemma) or _PARTICLE_KINDS.get(word.subpos, "G")
        case "助動詞":
            role = "E" if word.lemma in _COPULAS else "X"
            return _PARTICLES.get(word.surface) or (role.lower() if unfinished or word.surface == "な" else role)
        case "接尾辞" if word.lemma == "的":
            return "T"
        case "形状詞":
            return "N"
        case "名詞":
            return "N" if word.detail == "形状詞可能" else "n"
    return "."


def _without_names(text: str, words: tuple[Word, ...], roles: str) -> str:
    """Take the role from kana before さん or と申します: the dictionary reads many a name there as particles."""
    hidden: set[int] = set()
    for title in _AFTER_A_NAME.finditer(text):
        name = _KANA_BEFORE.search(text, max(0, title.start() - 8), title.start())
        hidden.update(range(name.start() if name else title.start(), title.end()))
    kept, offset = [], 0
    for word, role in zip(words, roles, strict=True):
        kept.append("." if offset in hidden else role)
        offset += len(word.surface)
    return "".join(kept)


@lru_cache(maxsize=1 << 13)
def _phrases(words: tuple[Word, ...], roles: str) -> tuple[Phrase, ...]:
    found = []
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
            if (kind := _kind(roles[start:end])) and (phrase := _phrase(words[start:end], kind)):
                found.append(phrase)
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def _kind(roles: str) -> str | None:
    return next((kind for kind, shape in _SHAPES.items() if shape.fullmatch(roles)), None)


@lru_cache(maxsize=1 << 13)
def _phrase(words: tuple[Word, ...], kind: str) -> Phrase | None:
    spelling = "".join([word.surface for word in words])
    key = "".join([_sound(word.reading) for word in words])
    if len({_sound(word.reading) for word in words if _role(word) in "IA"}) > 1:
        return None  # two habits side by side, where うんうん is one
    if not key or len(spelling) > MAX_LETTERS or _NUMBER.search(hiragana(spelling)):
        return None
    plain = key in _plain_sounds() or (len(words) > 1 and _GRAMMAR.search(spelling))
    return Phrase(key, spelling, "plain" if plain else kind)


def sound_of(text: str) -> str:
    """Return the key that a text would have as a phrase."""
    return "".join([_sound(word.reading) for word in tokenise(text)])


@cache
def _plain_sounds() -> frozenset[str]:
    return frozenset(map(sound_of, _PLAIN.split()))


def _sound(reading: str) -> str:
    if reading.startswith(("うーん", "んー")):
        return "ん" + _sound(reading.lstrip("うーん"))
    short = _LENGTHENING.sub("", reading)
    return _SAME_SOUND.get(short, short)
