"""What an agent may say back, and what it may not. The lists are model-written, and mainly govern the hint."""

from itertools import product


def _join(*parts: str) -> list[str]:
    """Return every way to take one word from each part. A hyphen is no word."""
    return ["".join(words).replace("-", "") for words in product(*map(str.split, parts))]


# Fit for a call centre. What contradicts, sums up or shrugs (逆に, 正直, 要するに, 一応) is brusque from an agent.
POLITE = (
    *_join("""
    なるほど たしかに もちろん ぜひ ぜひとも やっぱり やはり けっこう わりと わりあい とても ひじょうに たいへん
    すごく ほんとうに じつに かなり なかなか ずいぶん だいぶ ちょっと しょうしょう じゃっかん たしょう だいたい
    たいてい おそらく きっと じつは じっさい じっさいに いがいと いがいに きほんてきに きほんてきには こじんてきに
    こじんてきには ぐたいてきに ぐたいてきには いっぱんてきに さいしゅうてきに いわゆる いわば たとえば ちなみに
    ところで それでは さて まず あとは ひとまず まさに さすが さすがに なるべく できれば せっかく どちらかというと
    どちらかといえば そういった こういった そういえば おそれいりますが ひかくてき いったん おかげさまで
    おっしゃるとおり ねんのため けれども でございます
    """),
    *_join("です そうです なんです そうなんです ます んです", "ね よね"),
    *_join("です なんです ます んです", "けれども"),
    *_join("と かと かなと", "おもいます おもいますね おもっています"),
    *_join("かもしれません かもしれないです", "- ね"),
)

# The dictionary knows the standard language, and takes many of these for nouns.
DIALECT_ENDINGS = _join("""
    ばい たい けん けんね っちゃ っちゃね っちゃん じゃけえ じゃけ じゃわ ちゃが べや なんさ じゃけん けえ じゃろ
    じゃが じゃのう やけん やねん ねん まんねん やん やんか やんけ やんな やで やろ やわ やがな でっせ どす どえ だべ
    だべさ だべや べさ っぺ だっぺ ずら だら だがや がや だがね ぜよ やき さー だす でごわす
    やさかい なんよ やねんな じゃけ じゃき じゃっど とよ やし やけえ のう けんのう だがん わい どすえ でんがな やお
""")
DIALECT_WORDS = _join("""
    ばってん ほんま ほんまに ほな ほんで せやな せやけど せやから なんでやねん しらんけど あかん だもんで なまら
    したっけ でら ぶち ばり
""")

CASUAL = (
    *DIALECT_ENDINGS,
    *DIALECT_WORDS,
    *_join("""
    めっちゃ めちゃくちゃ まじ まじで がちで ちょう すごい ものすごく ほんとう ぶっちゃけ なにげに なんだかんだ
    なんやかんや ていうか てか じゃあ それじゃあ そうそう そっか なるほどね なるほどですね りょうかい さいこう ちょい
    ちょこっと ちょろっと ぼちぼち わりかし たぶん ぜったい とりあえず いちおう とにかく なんとなく ぎゃくに
    しょうじき ようするに ようは つまり けっきょく むしろ あるいみ ふつうに じみに きほん わたしてきには
    ひかえめにいって にゃん わん のだ
    """),
    *_join("そうだ そうっす そうなんだ そうや", "ね よね"),
)

LISTED = frozenset((*POLITE, *CASUAL))  # none of these is taken for a noun

# No ending that holds one of these is echoed, though many are innocent.
ABUSE_AND_ORDERS = _join("""
    ばか あほ ぼけ かす くそ くず ごみ ざこ はげ ぶす でぶ たこ ちび まぬけ のろま へたれ たわけ だぼ がいじ きちが
    しね しんで ころす ころせ だまれ うざ うぜ きも きしょ うるさ うるせ やがれ やがる やろう やろー てめ おまえ
    おめえ きさま おどれ おんどれ われ こら ごら おら ちくしょ ふざけ じじい ばばあ うんこ うんち ちん まんこ おっぱ
    えろ えっち ふぁっく しろ せよ せえ しな やれ やめ いえ ください くれ なさい たまえ ちょうだい むし
""")
