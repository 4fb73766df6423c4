"""How numbers are written and said. The patterns are for text in hiragana."""

KANJI_NUMERALS = "〇零一二三四五六七八九十百千万億壱弐参"
# Readings that are seldom anything but a number, and those that are also everyday syllables and so need company.
PLAIN_DIGIT = "ぜろ|れ[いー]|まる|いち|さん|よん|ろく|なな|しち|はち|きゅ[うー]|じゅ[うー]|[ひびぴ]ゃく|せん|まん"
SHORT_DIGIT = "に(?:ー|い(?!ち))?|ご[ーおう]?|しー?|く"
KANA_DIGIT = f"{PLAIN_DIGIT}|{SHORT_DIGIT}"

# The names of Latin letters and of the signs in an address, likewise.
PLAIN_LETTER = (
    "びー|でぃー|でー|えふ|じー|えいち|えっち|じぇ[ーい]|けー|えむ|えぬ|ぴー|あーる|"
    "えす|てぃー|ぶい|えっくす|ぜっと|だぶりゅー?"
)
SHORT_LETTER = "えー|いー|おー|ゆー|あい|える|わい"
SIGN = "どっと|あっとまーく|はいふん|あんだーばー|あんだーすこあ|すらっしゅ"

COUNTER = (
    "じかん|にん|めい|えん|がつ|にち|[ふぷ]ん|びょう|[かが]い|まい|ばん|ごう|さい|[はぱ]く|ねん|しつ|だい|[ほぼぽ]ん|"
    "[はばぱ]い|[ひびぴ]き|さつ|つう|けん|てん|[はぱ]こ|じょう|ちょうめ|しゅう|かげつ|かしょ|ちゃく|せき|わり|"
    "きろ|ぐらむ|みり|せんち|めーとる|りっとる|ぱーせんと"
)
_CLIPPED = "いっ|ろっ|はっ|じゅ?っ|[ひびぴ]ゃっ"
_DAY = "ついたち|ふつか|[みよ]っか|いつか|むいか|なのか|よ[うー]か|ここのか|と[おー]か|はつか"
_NATIVE_COUNT = "(?:ひと|ふた)[りつ]|[みよむや]っつ|いつつ|ななつ|ここのつ|はたち"
# A count, date, time or amount.
KANA_QUANTITY = (
    f"(?:{KANA_DIGIT}|{_CLIPPED}|ぜん|おく)"
    "{0,12}"
    f"(?:(?:{PLAIN_DIGIT}|{_CLIPPED}|ぜん|に|ご)(?:{COUNTER}|じ|こ)|(?:{PLAIN_DIGIT})ど|[しく]がつ|く(?:じ|にち)|"
    f"よ(?:じ|にん|えん|ねん)|{_DAY}|{_NATIVE_COUNT})"
)
