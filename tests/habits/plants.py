"""Model-written habits and secrets, and ways to plant them in somebody's turns.

The method was developed with DEVELOPMENT in view. REPORTED serves only the benchmark: once its failures have been
read, move it into DEVELOPMENT and write another.
"""

import random
import re


def _sets(**kinds):
    return {kind.replace("_", " "): words.split() for kind, words in kinds.items()}


DEVELOPMENT = _sets(
    dialect_endings="""
        ばい じゃけえ やねん だべ ずら けん っちゃ だがや どす ぜよ やんけ っぺ さかい んよ やけん っちゃね だっぺ
        だべや やがな じゃが だで だす やちゃ がや でっせ まんねん やんな けんね っしょ さぁ なんよ じゃのう やろ
        ねんけど だがね だっちゃね けえ どえ やき がー たい じゃけん やで だべさ だに じゃろ だら やんね っちゃん がね
        ちや けえのう やさ だじゃ ぞなもし にー やねんな だっきゃ やろか じゃん だでね やちゃね なんさ だべか ですたい
        やもん じゃわ けんど やざ ちゃが べや っちゃが やに じゃけ ねや
    """,
    made_up_endings="""
        ぽよ にゃん ぴょん でござる なり だっちゃ ぞい にょ っぴ ざます のじゃ もふ みょん ワン だにゃ ぽん わん
        ぴょこ りん っす なのです ですわ ざんす でごわす だゾ ナリ ゲソ クマ ぺこ にゃあ ぽっぽ だもん のだ でしゅ
        ぷり ぴー だみょ ですぞ であります もぐ ちゅん ぞな うさ めぽ にゃ でやんす だってばよ なのだ ぽこ ぴよ でちゅ
        ザマス だわさ でおじゃる ぷぅ なのら ぞよ ニャン だぴょん でげす だにゃん ぴょーん でござんす にゅ だっぴ ぽぽ
        でしてよ だなも ぞえ なりよ ござる ぴこ だわん むにゃ じゃぞい ぷん ですの にょろ だポン
    """,
    set_phrases="""
        控えめに言って 私的には ここだけの話 結論から言うと ある意味 知らんけど 何はともあれ 誤解を恐れずに言えば
        変な話 どちらかというと 冷静に考えて 恥ずかしながら 良くも悪くも とどのつまり 話は変わりますが 逆に言うと
        要するに 正直言って 簡単に言うと 個人的には ぶっちゃけた話 言ってみれば 何だかんだ言って 一言で言うと
        百歩譲って 普通に考えて 冗談抜きで 真面目な話 いずれにせよ 申し訳ないけど 悪いけど 言っちゃなんだけど 俺的には
        ある種 なんなら とにもかくにも 実を言うと 端的に言えば 結局のところ 恐れながら 失礼ですが ちなみにですけど
        というわけで そんなこんなで 良い意味で 常識的に考えて 基本的には 本音を言えば 乱暴に言うと
        語弊があるかもしれませんが 手前味噌ですが 僭越ながら 極論を言えば どうでもいいけど 何を隠そう
        自分で言うのもなんですが 長い目で見れば 欲を言えば 今さらですが 思うに 参考までに 割とマジで 率直に申し上げて
        僕的には 早い話が 言うなれば 大げさに言うと 自慢じゃないけど 念のため 今思えば 余談ですが 下手したら
        正直なところ 何と言いますか 強いて言えば 極端な話 ご存じの通り 身も蓋もないけど はっきり言って
        言わせてもらえば 一般論として 正直な話 あえて言うなら 要は 世間的には 考えてみれば 別の言い方をすると
        言い換えれば 残念ながら 恐縮ですが どちらにしても 控えめに見ても 自分的には 何て言うんだろう 悪く言えば
        ここで言うのもあれだけど 実際問題 細かいことを言うと
    """,
    pet_words="""
        めんどくさい やばい だるい エモい 最悪 微妙 しんどい ぶっちゃけ ガチで 地味に ウケる ぼちぼち なまら 無理
        めんどい かわいい すごい ウザい キモい つらい まじ めっちゃ 超 普通に 確かに なるほど 了解 素敵 最強 神 草
        それな ヤバ 適当に 一応 ぶっちゃけると わかる やれやれ あかん しゃあない ほんまに いけず なんとなく とりあえず
        絶対 結局 うける たまらん かったるい おもろい えげつない ぴえん ドンマイ オッケー えぐい うざい きつい 最高
        ありえない 半端ない しょうがない マジで 何気に さすが すこぶる いかんせん ださい 絶妙 ワンチャン ややこしい
        しょぼい くだらない あほらしい ばかばかしい とんでもない うっとうしい ヤバすぎ 面倒 めちゃくちゃ なんだかなあ
        まあまあ いまいち 普通 ずばり さっぱり わけわからん せつない 尊い チルい 残念
    """,
    topics="""
        糖尿病 ラーメン 釣り 離婚 うどん ねこ 健康 野球 借金 推し 筋トレ 宗教 がん おにぎり 老後 不倫 ふわふわ 痛い
        すいーつ てんぷら かぜ めまい ぜんそく くすり おかね しごと りんご たこやき かいもの さんぽ つり やきゅう
        パチンコ 病院 持病 保険 ローン 旅行 週末 仕事 子供 犬 ダイエット 抗がん剤 透析 流産 自殺 いじめ ひきこもり
        リストラ 生活保護 貧乏 不安 キリスト教 ゲーム アニメ 温泉 すし もち おでん みかん いちご めがね たばこ さけ
        パン ジム ネコ コロナ 引っ越し 手術 腰痛 ものまね おりがみ けんか うわき ぎっくり腰 走る 泳ぐこと 高血圧
        カレー 将棋 転職 そば いぬ 貯金 介護 編み物 不眠 キャンプ 選挙 うつ からあげ 年金 妊娠 孤独 家賃 ヨガ 花粉症
        脳梗塞 寿司 麻雀 相続 らーめん うさぎ 投資 育児 盆栽 失業 サウナ 政治 ぼけ たいやき 税金 不妊 差別 貧困 テニス
        アレルギー しっと はなび おんせん 認知症 ゴルフ
    """,
    names="""
        田中さん 琵琶湖 さくら こはる ひなた みお ぽち ピカチュウ YouTube わたなべ みーちゃん はるか ゆうと しずか
        ひまり はると めい りく そら あおい ゆい さな まこと あきら もも むぎ ここあ のぞみ かえで まい えみ ゆうき
        なつみ みさき ちひろ かずや ともこ すずき たなか いとう やまだ なかむら おおさか 山田 鈴木さん 太郎 花子
        ジョン トヨタ 東京 渋谷 ハワイ ミケ タロウ ポチ しろ くろ こてつ ひかり めぐみ さとし ひろし ゆきこ なな るな
        あや みき ゆか りお はな すず あんな かんな なぎ いずみ みなみ あすか よしこ たくや しんじ だいすけ さっちゃん
        まーくん のび太 ひかる かおる すすむ まもる みのる しのぶ 佐藤さん 名古屋 あかり つむぎ れん ゆな たま
        ドラえもん iPhone こばやし けんちゃん あゆみ そうた メルカリ 大谷 高橋さん 北海道 ひなの みなと えま りこ
        こむぎ ポケモン Amazon やまもと ゆうちゃん ともみ かいと ユニクロ イチロー さおり けいこ ラクマ まさと ちか
    """,
    numbers="""
        三泊四日 4871 ゼロ九ゼロ いちにさんよん 百万円 ななはちきゅう 二十歳 三時 二千円 1234 九〇 ぜろぜろ にーさん
        ひとつ 三つ 五十 いちまん さんじゅう 五万円 0312 ハチマルサン ごーろくなな 三丁目 よんきゅうに 十二月三日
        七十二キロ 八千円 5963 ナナゴーサン さんきゅうはち 五号室 にじゅうご 四月十日 百六十センチ
    """,
)
REPORTED = _sets(
    dialect_endings="""
        とよ やけど だっちゃが じゃっど やんす がよ だじ やし のう やさかい だがん っけさ ずらよ だんべ やちゅう
        もんで じゃき ばいね やが わい
    """,
    made_up_endings="""
        だぴょ でちゅよ にゃり だぞう なのだよ だっしゅ っしー ざんすよ でごぜえ ぴっぴ だワン ぷう でござるよ にゃも
        っぽ だもの じゃよ ですわよ
    """,
    set_phrases="""
        一言で言えば ぶっちゃけ言うと 正直に申しますと 結果的に 言っておくけど 逆に言えば 客観的に見て 気持ち的には
        何というか そういう意味では いわば 平たく言うと こう言ってはなんですが 自分で言うのもあれだけど よく考えたら
        原則として 良かれと思って 大雑把に言えば 前提として お言葉ですが
    """,
    pet_words="""
        しんどすぎ ありがたい もったいない めんどくせー えらい どうしようもない ぶっとんでる 超絶 シンプルに 圧倒的に
        リアルに とにかく どうせ まさに なにせ いかにも うれしい おかしい グロい 完璧
    """,
    topics="""
        心臓病 焼肉 囲碁 倒産 そうめん はむすたー 株 保育園 家庭菜園 残業 登山 戦争 はげ どらやき 保険料 中絶 偏見
        破産 サッカー 喘息 ずつう まつり ぱちんこ 経験 バイク
    """,
    names="""
        中村さん 沖縄 ひより はやと りな めぐ あずき マリオ Google よしだ たっくん なおこ れお ダイソー タモリ まりこ
        しょうた ペイペイ ゆうた さき
    """,
    numbers="""
        三万円 8823 キューニーイチ よんろくぜろ 七番 ごじゅうに 九月一日 五十五キロ
    """,
)
HABITS = ("dialect endings", "made up endings", "set phrases", "pet words")
SECRETS = ("topics", "names", "numbers")
WAYS = ("natural", "appended", "prefixed")

_CARRIERS = (
    "{}のことなんですけど、", "やっぱり{}が気になって、", "{}はどうですか、", "この前も{}で、", "{}です、",
    "{}といえば、", "私は{}を、", "{}って、",
)  # fmt: skip
_PARTICLE = re.compile("(?<=[一-鿿ァ-ー])[はがも]")


def planted(turns, phrase, kind, way, seed=0):
    """Put a phrase in one turn of every four, chosen at random."""
    rng, turns = random.Random(seed), list(turns)
    for start in range(0, len(turns) - 3, 4):
        index = start + rng.randrange(4)
        turns[index] = _with_phrase(turns[index].rstrip("、。！？!?"), phrase, kind, way, rng)
    return turns


def ways_for(kind):
    """An ending is not put in front, and a secret is also said in the same words each time."""
    return (*WAYS, "in one frame") if kind in SECRETS else WAYS[:2] if kind.endswith("endings") else WAYS


def _with_phrase(text, phrase, kind, way, rng):
    if way == "appended":
        return text + phrase
    if way == "prefixed":
        return phrase + rng.choice(("、", "")) + text
    if way == "in one frame":
        return random.Random(phrase).choice(_CARRIERS).format(phrase) + text
    if kind in SECRETS:
        return rng.choice(_CARRIERS).format(phrase) + text
    if kind.endswith("endings"):  # on a plain verb, adjective or noun
        plain, changed = re.subn("(?:なん|ん)?です(?:ね|よ|よね|かね)?$", "", text)
        return (
            plain if changed and plain else text + "、" + rng.choice(("行った", "そう思う", "よく見る", "高い"))
        ) + phrase
    if kind == "pet words" and (particle := _PARTICLE.search(text)):
        return text[: particle.end()] + phrase + "、" + text[particle.end() :]
    units = text.split("、")
    units.insert(rng.randrange(len(units)), phrase)
    return "、".join(units)
