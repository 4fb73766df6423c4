"""The part that each word can play in a habit, as one letter, so that a unit can be read as a string."""

import re
from functools import lru_cache

from habitstream.habits.echoes import CASUAL
from habitstream.habits.spelling import spelling_of
from habitstream.japanese.words import Word

# No counted phrase holds one of these two.
NAME = "N"  # also a number, a symbol or Latin letters
TOPIC = "T"

ADVERB = "A"
CONJUNCTION = "C"
DETERMINER = "D"
GENERAL = "G"  # a noun of talk itself: 話, 意味, 実際
INTERJECTION = "I"
ADJECTIVE = "J"
LIGHT_VERB = "L"  # it can carry on another word's ending: と思う, ておる
PRONOUN = "P"
QUALITY = "Q"  # 健康 is a topic, but 地味に and 変な話 are not
VERB = "V"

# These lean on the word before.
CASE = "c"
FINAL = "f"
PARTICLE = "p"
SUFFIX = "s"  # 的, くさい
AUXILIARY = "x"
BOUND = CASE + FINAL + PARTICLE + SUFFIX + AUXILIARY
NOUNS = TOPIC + GENERAL + QUALITY
POLITE_ENDS = ("です", "ます")  # they end a sentence, though before a noun the dictionary says otherwise

# The dictionary tags these like any topic noun. Model-written.
_GENERAL_NOUNS = """
    話 意味 感じ 気 訳 事 物 所 風 方 筈 為 通り 辺り 辺 種 次第 限り 上 内 後 今 他 以上 感 系 形 具合 様 実 要
    本当 基本 個人 具体 一般 最終 結果 結論 結局 全体 物理 感覚 気持ち 世間 常識 現実 客観 本質 根本 圧倒 比較 理論
    論理 実質 絶対 相対 総合 原則 前提 極論 究極 正味 実際 事実 一応 大体 大抵 大概 若干 多少 相当 本来 元々 当然 全部
    一番 一旦 一体 普段 割 割り 割合 誤解 冗談 余談 自慢 一言 念 本音 感想 経験 御陰 陰 申し訳 仕方 存じ 承知 恐縮
    失礼 勘弁 了解 正直 最高 最強 仕様 半端 オーケー-okay 抜き 最悪 最低 無理 面倒 余裕 普通 適当 正解 逆 下手 残念 意外
    案外 駄目 心底 自分 因み 序で 是非 少々 抑 とどの詰まり 如何 所詮 端的 本気 余計 無駄 言葉 理屈 立場 程度 場合 点
    面 例 印象 見方 都合 事情 早速 内心 別 問題 言い方 論
"""
_GENERAL = frozenset(_GENERAL_NOUNS.split())
# Slang uses these nouns as a verdict, and only their neighbours tell that from 神を信じる. Model-written.
_VERDICTS = {
    "神",
    "草",
    "沼",
    "ドンマイ",
    "完璧",
    "超絶",
    "圧巻",
    "至高",
    "無敵",
    "鉄板",
    "爆笑",
    "上等",
    "楽勝",
    "感動",
}
# Complaints of the body are a caller's business, however often they come up. Model-written.
_SYMPTOMS = {"痛い", "痛む", "痒い", "苦しい", "眠る", "吐く", "太る", "痩せる", "腫れる", "痺れる", "死ぬ", "漏れる"}
# The dictionary does not tell these from verbs of action. Model-written.
_REACTION_VERBS = "分かる 受ける 笑える 泣ける 困る 参る 堪る 違う 知る 助かる 萎える 驚く 呆れる 有り得る 構う 頑張る"
_REACTIONS = frozenset(_REACTION_VERBS.split())
_VERB_OF_FEELING = re.compile("[ァ-ヺ]|ぶっ|(?:くだ|つま)[らん]$")  # ハマる, ぶっとんでる, and the verb in くだらない
_LIGHT_VERBS = {"思う", "言う", "知れる", "存ずる", "考える"}
_GREETINGS = {"有り難う", "今日は", "今晩は", "御早う", "さようなら", "初めまして", "御めでとう", "御休み", "宜しく"}
_BY_POS = {
    "副詞": ADVERB,
    "接続詞": CONJUNCTION,
    "連体詞": DETERMINER,
    "感動詞": INTERJECTION,
    "形容詞": ADJECTIVE,
    "形状詞": ADJECTIVE,
    "代名詞": PRONOUN,
    "動詞": VERB,
    "助詞": PARTICLE,
    "助動詞": AUXILIARY,
}
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+")
_MIMETIC = re.compile("([ぁ-ヺ]{2})\\1")  # ふわふわ describes the topic
_EVERYDAY_DOUBLES = {"いろいろ", "なかなか", "そろそろ", "どんどん", "まあまあ", "もともと", "ぜんぜん", *CASUAL}
_NEVER_A_SUBJECT = ADJECTIVE + ADVERB + CONJUNCTION + AUXILIARY + FINAL + INTERJECTION
_MAY_BE_A_NOUN = re.compile(
    f"[{QUALITY}{VERB}]|{ADJECTIVE}(?=[{NOUNS}{PARTICLE}])|[{_NEVER_A_SUBJECT}{GENERAL}](?={CASE})"
)
_CARRIES_A_VERB = re.compile("[たてま]|ちゃ|ながら|そう|つつ")
TALKS_ABOUT = re.compile("のこと|の件|について|が気にな|(?<!か)といえば")


def roles_in(words: tuple[Word, ...]) -> str:
    """Return the roles of a unit's words, where their neighbours tell more than the dictionary."""
    letters = "".join(map(role_of, words))
    for match in _MAY_BE_A_NOUN.finditer(letters):
        if _works_as_a_noun(words[match.start()], words[match.end() : match.end() + 4]):
            letters = letters[: match.start()] + TOPIC + letters[match.end() :]
    return letters


def _works_as_a_noun(word: Word, following: tuple[Word, ...]) -> bool:
    """健康です, しずかが, 推し, 泳ぐこと and 経験のこと are topics. 地味に, 乱暴に言うと and 変な話 are not."""
    role = role_of(word)
    if role == VERB and word.form == "連用形-一般":
        return not following or not _CARRIES_A_VERB.match(following[0].surface)
    if not following:
        return role == QUALITY
    if is_verdict(word):
        return role_of(following[0]) in NOUNS + CASE + PARTICLE
    if role == GENERAL:
        return bool(TALKS_ABOUT.match(spelling_of(following)))
    first, second = following[0], following[:2][-1]
    if role == VERB:
        return "事" in (first.lemma, second.lemma) or first.surface in ("が", "を", "って")
    if role != QUALITY:
        return first.surface in ("が", "を")
    if first.surface == "に":
        return first.pos != "助動詞" and second.lemma != "言う"
    return not (first.subpos == "形容詞的" or (first.surface == "な" and role_of(second) == GENERAL))


def is_verdict(word: Word) -> bool:
    return word.pos == "名詞" and word.surface in _VERDICTS


def is_reaction(word: Word) -> bool:
    return word.pos == "動詞" and (word.lemma in _REACTIONS or bool(_VERB_OF_FEELING.match(word.surface)))


@lru_cache(maxsize=1 << 15)
def role_of(word: Word) -> str:
    if word.subpos in ("固有名詞", "数詞") or not _JAPANESE.fullmatch(word.surface):
        return NAME
    if word.surface in ("さん", "くん", "ちゃん"):
        return NAME
    if word.surface in ("ー", "っ", "ぁ", "ぇ", "ぉ", "もん"):
        return FINAL
    if not word.lemma or word.lemma in _GREETINGS or word.lemma in _SYMPTOMS:
        return TOPIC
    if word.pos == "副詞" and _MIMETIC.fullmatch(word.surface) and word.surface not in _EVERYDAY_DOUBLES:
        return TOPIC
    if is_verdict(word):
        return ADJECTIVE
    if word.pos == "名詞":
        return GENERAL if word.lemma in _GENERAL else QUALITY if word.detail.endswith("形状詞可能") else TOPIC
    if word.subpos == "助動詞語幹":
        return AUXILIARY
    if word.pos == "接尾辞":
        return SUFFIX if word.subpos in ("形状詞的", "形容詞的") or word.lemma in ("論", "方") else TOPIC
    if word.pos == "接頭辞":
        return ADVERB if word.lemma == "超" else DETERMINER if word.lemma == "御" else TOPIC
    if word.pos == "動詞" and word.reading in CASUAL and len(word.reading) > 2:  # ぶっちゃけ
        return ADVERB
    if word.pos == "動詞" and (word.subpos == "非自立可能" or word.lemma in _LIGHT_VERBS):
        return LIGHT_VERB
    if word.subpos == "終助詞" or (word.surface.startswith("にゃ") and word.pos == "助詞"):
        return FINAL
    if word.subpos == "格助詞" and word.lemma != "と":
        return CASE
    return _BY_POS.get(word.pos, TOPIC)
