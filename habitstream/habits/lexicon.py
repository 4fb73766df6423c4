"""The expressions that can be habits, by sound, and the kind of each. The lists are model-written.

A closed list is what keeps names out of a profile: in kana, the dictionary cuts many into adverbs and particles.
"""

import re
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

# The kanji in which these expressions are written. A word with any other is only a homophone, such as 欠航.
KANJI = frozenset(
    "一体何全然個人的具般最終結果構局論本当基単純粋素直正普通地味逆意外案割合大変概抵分多少若干相随非常確勿是実際所詮謂要"
    "例言思感訳風話気知存極端早平換方初必絶対特主別色々時沢山番恐入取敢兎角流石折丁度因凄超滅茶苦真了解成程或様御座物今更"
    "丈夫高又後即良余偶簡済比較質原則旦来明完元残念陰仰応接微妙無駄計適目面"
)


def _join(*parts: str) -> list[str]:
    """Return every way to take one word from each part. A hyphen is no word."""
    return ["".join(words).replace("-", "") for words in product(*map(str.split, parts))]


_POLITE_WORDS = """
なるほど なるほどですね たしかに もちろん ぜひ ぜひぜひ ぜひとも やっぱり やはり けっこう わりと わりかし わりあい
とても ひじょうに たいへん すごく すごい ものすごく ほんとうに じつに かなり なかなか ずいぶん だいぶ そうとう
ちょっと ちょっとだけ ちょこっと ちょろっと しょうしょう じゃっかん たしょう だいたい たいてい いちおう たぶん
おそらく きっと ぜったい ぜったいに しょうじき しょうじきなところ しょうじきいって じつは じつのところ じっさい
じっさいに じっさいのところ いがいと いがいに あんがい きほん きほんてきに きほんてきには こじんてきに
こじんてきには ぐたいてきに ぐたいてきには いっぱんてきに さいしゅうてきに けっかてきに たんじゅんに じゅんすいに
すなおに ふつうに じみに ぎゃくに ぎゃくにいうと むしろ あるいみ ようするに ようは つまり すなわち いわゆる いわば
いうなれば いってみれば たとえば ちなみに ところで それでは じゃあ さて まず あとは とりあえず ひとまず とにかく
ともかく けっきょく けっきょくのところ そもそも なにしろ それこそ まさに さすが さすがに なるべく できれば
せっかく とうぜん あまり どうも どうやら なんとなく なんだか どちらかというと どちらかといえば いずれにせよ
いずれにしても とどのつまり けつろんからいうと たんてきにいうと ひらたくいえば いいかえると ただ ただし しかも
そういった こういった そういういみでは そういえば そんなかんじです なんといいますか といいますか おそれいりますが
ひかくてき じっしつ げんそく いったん ほんらい かくじつに あきらかに かんぜんに なにかと なんといっても もともと
ざんねんながら おかげさまで おっしゃるとおり わりに たいがい ちょくちょく よくよく
"""
_OTHER_WORDS = """
なんか こう まあまあ ほんとう ほんま ほんまに まじ まじで がちで めっちゃ めちゃくちゃ むちゃくちゃ ちょう やばい
ぶっちゃけ ぶっちゃけたはなし はっきりいって きょくたんなはなし はやいはなし なにげに なんせ しょせん どうせ
いかんせん なんだかんだ なんというか なんていうか なんていうの なんつうか なんちゅうか ていうか てか つうか
いうても どっちかというと どっちかっていうと そいじゃ それじゃ それじゃあ ほな ほんで せやな せやけど ばってん
なんでやねん なんちゃって しらんけど なるほどね なるほどなるほど そうそう そっか りょうかい さいこう あれです
あれですね あれだ なんだっけ そんなかんじ まあね なんていうんですかね なんていうんだろう ひとことでいうと
ほんとうのところ しょうじきなはなし かんたんにいうと ようするにですね いってしまえば いってみたら うける
ちょい ちょいちょい ぼちぼち ついつい しょうみ なんやかんや ぶっちゃけて そやね そやな そやから なるほどな
びみょうに むだに よけいに てきとうに ほんきで まじめに へんに みょうに
"""
_NOISES = "あ え お ま へえ ほう うん ふん ふむ うーん あの その えっと うーんと うんと ほら あら うわ よし"
_REPEATS = "うんうん ふんふん ふむふむ いえいえ いやいや あはは ははは ふふふ"
# These answer, or say when, how often or how much: mostly literal work.
_PLAIN_WORDS = """
はい はいはい いいえ いえ いや もう また まだ すぐ ずっと よく たまに ときどき いつも はじめて かならず ちょうど
もし とくに おもに べつに いちばん ぜんぜん まったく すこし たくさん いっぱい もっと ほぼ ちゃんと いろいろ
いろいろと ゆっくり ちょくせつ どうぞ あるいは そして それで それから でも だから なので あと そういう こういう
そうです そうなんです だいじょうぶです すみません すいません ごめんなさい
どんどん だんだん まだまだ たまたま そろそろ わざわざ わかります いいですね そうおもいます
"""

_POLITE_STEMS = "です ます んです なんです"
_OTHER_STEMS = "のです っす だ んだ なんだ や んや でしょう だろう ません わけです わけ みたいです"
_POLITE_TAILS = "ね よ よね かね けどね けども けれども もんね ものね とか"
_OTHER_TAILS = "な かな よな わ わね ぞ ぜ さ もん けどもね からね しね がね っけ べ"
_PLAIN_TAILS = "か けど けれど が し から"
_QUOTES = "と って かと かなと かなって なと なって なんて"

POLITE = (
    *_POLITE_WORDS.split(),
    *_join("- そう", "です なんです", _POLITE_TAILS),
    *_join("ます んです", _POLITE_TAILS),
    *_join("と かと かなと", "おもいます おもいますね おもってます おもっています"),
    *_join("かもしれません かもしれないです かんじです というかんじです わけです", "- ね"),
    *_join("けれども でございます"),
)


class Expression(NamedTuple):
    reading: str
    kind: str  # "marker" (adverb, interjection or set phrase), "ending", or "plain" for one that does literal work


@cache
def expressions() -> dict[str, Expression]:
    """Return the lexicon by key."""
    stems = f"{_POLITE_STEMS} {_OTHER_STEMS}"
    tails = f"{_POLITE_TAILS} {_OTHER_TAILS}"
    openings = "そうです そうなんです そうっす そうだ そうなんだ そうや なんだろう なんやろ なんでしょう どうだろう"
    lists = {
        "plain": [
            *_PLAIN_WORDS.split(),
            *_join(f"{stems} ました そうです そうなんです", _PLAIN_TAILS),
            *_join("ました でした", "ね よ"),
            *_join("けど とか たりとか ですので ますので ですです"),
        ],
        "ending": [
            *POLITE,
            *_join(stems, tails),
            *_join(_QUOTES, "おもいます おもって おもってます おもう おもうんです", "- ね よ よね"),
            *_join("という っていう", "- か の ね かんじ かんじで かんじです ことで わけで わけです ふうに ところ"),
            *_join("みたいな", "- ね かんじ かんじで かんじです"),
            *_join("きがします きがする かもしれない じゃないですか でござる でございます とぞんじます", "- ね よ"),
            *_join("ね な よ さ かな かね よね よな わね わよ のよ のね かも かもね かしら けどね けども けどさ"),
            *_join("もん もんね からね しね ねん じゃん やん やろ でしょ だっけ てきな なのだ だっちゃ でやんす"),
            *_join("ざます にゃん ずら なのです だべさ やで ってかんじ やねん っす"),
        ],
        "marker": [
            *f"{_POLITE_WORDS} {_OTHER_WORDS} {_NOISES} {_REPEATS}".split(),
            *_join("あの えっと うーんと なんか", "ね さ ですね"),
            *_join(openings, "ね よ よね な かね"),
            *_join("なんだろう なんやろ なんでしょう"),
        ],
    }
    return {_fold(reading): Expression(reading, kind) for kind, readings in lists.items() for reading in readings}


_LENGTHENING = re.compile(
    "ー|っ(?!す)|(?<=[あかさたなはまやらわゃ])[あぁ]|(?<=[えけせてねへめれ])[えぇ]|(?<=[おこそとのほもよろょど])[うぅぉ]"
    "|(?<=[つゅ])う"
)
_HESITATION = re.compile("^うー+ん")  # where うん is a yes
_VARIANTS = {"やぱ": "やぱり", "あんまり": "あまり", "あんま": "あまり", "ゆう": "いう", "ゆ": "いう", "おお": "お"}
_VARIANTS["かなめ"] = "よ"  # how the dictionary reads 要 in 要は


@lru_cache(maxsize=1 << 13)
def key_of(reading: str) -> str:
    """Return what the spellings of a word or phrase in hiragana share: えーっと and えっとー give えと."""
    key = _fold(reading)
    return _VARIANTS.get(key, key)


def _fold(reading: str) -> str:
    return _LENGTHENING.sub("", _HESITATION.sub("ん", reading)).replace("は", "わ")
