"""The part that each word can play in a habit, as one letter, so that a phrase can be read as a string."""

import re

from habitstream.habits.echoes import LISTED
from habitstream.habits.lexicon import lexicon
from habitstream.japanese.script import katakana
from habitstream.japanese.words import Word

# No counted phrase holds one of these.
NAME = "N"  # also a number, a symbol or Latin letters
TOPIC = "T"
NOUN_SUFFIX = "-"
EDGE = "$"  # of a unit
PRIVATE = NAME + TOPIC + NOUN_SUFFIX

# These count only inside a set phrase: 健康 is a topic, but 乱暴に言うと and 前提として are not.
QUALITY = "Q"
TALK = "K"  # a noun of talk or thought
VERB = "V"

ADJECTIVE = "J"
ADVERB = "A"
CONJUNCTION = "C"
DETERMINER = "D"
GENERAL = "G"  # a noun that is half grammar: こと, わけ, 感じ
INTERJECTION = "I"
LIGHT_VERB = "L"  # it can carry on another word's ending: と思う, ておる
PRONOUN = "P"
REACTION = "R"  # a verb that is a stance: わかる, ウケる
STANCE = "S"  # 天才, 正直

# These lean on the word before.
AUXILIARY = "x"
CASE = "c"
FINAL = "f"
PARTICLE = "p"
SUFFIX = "s"  # 的, くさい
BOUND = AUXILIARY + CASE + FINAL + PARTICLE + SUFFIX
NOUNS = TOPIC + GENERAL + QUALITY + STANCE + TALK
FUNCTION_WORDS = ADVERB + CONJUNCTION + DETERMINER + GENERAL + INTERJECTION + LIGHT_VERB + PRONOUN + BOUND
CONTENT = ADJECTIVE + QUALITY + REACTION + STANCE + TALK + VERB
ROLES = PRIVATE + EDGE + CONTENT + FUNCTION_WORDS

POLITE_ENDS = ("です", "ます")  # they end a sentence, though before a noun the dictionary says otherwise

_GENERAL_NOUNS = """
    話 意味 感じ 気 訳 事 物 所 風 方 筈 為 通り 辺り 辺 種 次第 限り 上 内 後 今 他 以上 感 系 形 具合 様 実 要
    自分 仕様
"""
GENERAL_NOUNS = frozenset(_GENERAL_NOUNS.split())
_LIGHT_VERBS = {"思う", "言う", "知れる", "存ずる", "考える"}
# Complaints of the body are a caller's business, however often they come up.
_SYMPTOMS = {"痛い", "痛む", "痒い", "苦しい", "眠る", "吐く", "太る", "痩せる", "腫れる", "痺れる", "死ぬ", "漏れる"}
_GREETINGS = {"有り難う", "今日は", "今晩は", "御早う", "さようなら", "初めまして", "御めでとう", "御休み", "宜しく"}
_BY_SURFACE = {
    **dict.fromkeys(("さん", "くん", "ちゃん"), NAME),
    **dict.fromkeys(("ー", "っ", "ぁ", "ぇ", "ぉ", "もん"), FINAL),
}
_BY_POS = {
    "接続詞": CONJUNCTION,
    "連体詞": DETERMINER,
    "感動詞": INTERJECTION,
    "助動詞": AUXILIARY,
}
_PREFIXES = {"超": ADVERB, "御": DETERMINER}
_SUFFIXES = {"論": SUFFIX, "方": SUFFIX, "上": GENERAL, "過ぎ": AUXILIARY}  # 一般論, 言い方, 経験上, 謎すぎ
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+")
_MIMETIC = re.compile("([ぁ-ヺ]{2})\\1")  # ふわふわ describes the topic
_SLANG_VERB = re.compile("[ァ-ヺ]|ぶっ")  # ハマる, ぶっとんでる


def role_of(word: Word) -> str:
    if not _JAPANESE.fullmatch(word.surface) or word.subpos == "数詞" or word.detail in ("人名", "地名"):
        return NAME
    if word.surface in _BY_SURFACE:
        return _BY_SURFACE[word.surface]
    if not word.lemma or word.lemma in _GREETINGS or word.lemma in _SYMPTOMS:
        return TOPIC
    lemma = word.lemma.partition("-")[0]  # オーケー-okay
    match word.pos:
        case "名詞" | "形状詞":
            return _noun_role(word, lemma)
        case "動詞":
            return _verb_role(word, lemma)
        case "助詞":
            return _particle_role(word)
        case "副詞":
            return TOPIC if _MIMETIC.fullmatch(word.surface) and lemma not in lexicon().stances else ADVERB
        case "接尾辞":
            inflects = word.subpos in ("形状詞的", "形容詞的")
            return SUFFIX if inflects else _SUFFIXES.get(lemma, NOUN_SUFFIX)
        case "形容詞":
            return ADJECTIVE if len(word.surface) > 1 else TOPIC  # a bare stem, as in a name
        case "代名詞":
            return QUALITY if word.surface == katakana(word.reading) else PRONOUN  # オレ的には, but ココ may be a name
        case "接頭辞":
            return _PREFIXES.get(lemma, TOPIC)
    return _BY_POS.get(word.pos, TOPIC)


def _noun_role(word: Word, lemma: str) -> str:
    is_a_field = lemma.endswith("的")  # 法的 and 性的 are as telling as their nouns
    if word.subpos == "助動詞語幹":
        return AUXILIARY
    if lemma in GENERAL_NOUNS:
        return GENERAL
    is_listed = len(word.surface) > 3 and word.surface in LISTED  # in kana, けっこう may be taken for 欠航
    if is_listed or (word.surface if word.subpos == "固有名詞" else lemma) in lexicon().stances:
        return STANCE
    if word.subpos == "固有名詞":
        return NAME
    if lemma in lexicon().talk_words:
        stands_alone = word.detail == "副詞可能" or (word.pos == "形状詞" and not is_a_field)
        return STANCE if stands_alone else TALK
    return QUALITY if (word.pos == "形状詞" or word.detail.endswith("形状詞可能")) and not is_a_field else TOPIC


def _verb_role(word: Word, lemma: str) -> str:
    if word.reading in LISTED and len(word.reading) > 2:  # ぶっちゃけ
        return ADVERB
    if word.subpos == "非自立可能" or lemma in _LIGHT_VERBS:
        return LIGHT_VERB
    return REACTION if lemma in lexicon().stances or _SLANG_VERB.match(word.surface) else VERB


def _particle_role(word: Word) -> str:
    if word.subpos == "終助詞" or word.surface.startswith("にゃ"):
        return FINAL
    return CASE if word.subpos == "格助詞" and word.lemma != "と" else PARTICLE
