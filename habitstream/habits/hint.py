"""The line that asks an LLM to echo a user's habits.

It is made of this file's words alone, so nothing that a user says can reach the prompt.
"""

from functools import cache, lru_cache

from habitstream.habits.phrases import sound_of

MOST_PHRASES = 3

# What a polite agent can say without mocking. A spelling that is not here gives way to the first with its sound.
_POLITE = """
なるほど 成る程 なるほどですね 確かに たしかに そうですね そうですよね そうなんですね そうなんです そうなんですよ
そうなんですか そうですか もちろん 勿論 ぜひ 是非 ぜひぜひ ぜひとも やっぱり やはり 結構 けっこう わりと 割と
わりかし 割合 とても とっても 非常に 大変 たいへん すごく すごい 本当に ほんとうに ほんとに 実に かなり
なかなか ずいぶん 随分 だいぶ 相当 ちょっと ちょっとだけ ちょこっと ちょろっと 少し 少々 若干 多少 大体
だいたい 一応 いちおう 多分 たぶん おそらく 恐らく きっと 必ず 絶対 絶対に 正直 正直なところ 実は 実際 実際に
意外と 意外に 案外 特に とくに 主に 基本 基本的に 基本的には 個人的に 個人的には 具体的に 具体的には 一般的に
最終的に 結果的に 単純に 純粋に 素直に 普通に 地味に 逆に むしろ ある意味 要するに 要は つまり すなわち
いわゆる いわば 例えば たとえば ちなみに ところで それでは では じゃあ さて まず あとは とりあえず 取りあえず
ひとまず とにかく ともかく 結局 そもそも なにしろ 何しろ それこそ まさに さすが さすがに なるべく できれば
せっかく ちょうど しっかり きちんと ちゃんと いろいろ いろいろと どんどん だんだん たまに あまり 全然 全く
まったく どうも どうやら なんとなく 何となく なんだか どちらかというと どちらかと言えば ただ ただし しかも そして
それで ですから なので そういった こういった そういう そういう意味では そんな感じです というか といいますか ですね
ですよね ですよ ですかね でしょうね ますね ますよ ますよね んですね んですよ んですよね なんですね なんですよ
なんですよね ですけれども ですけども ですけどね けれども ですとか ですものね ですもんね と思います と思いますね
と思っています と思ってます かと思います かなと思います かなと思って かもしれません かもしれませんね かもしれないです
かもしれないですね 感じです 感じですね という感じです っていう感じです わけです わけですね みたいです みたいですね
でございます
""".split()  # noqa: SIM905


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


def _polite_form(phrase: str) -> str | None:
    return phrase if phrase in _POLITE else _by_sound().get(sound_of(phrase))


@cache
def _by_sound() -> dict[str, str]:
    return {sound_of(phrase): phrase for phrase in reversed(_POLITE)}
