"""How numbers are written and said. The patterns are for text in hiragana."""

KANJI_NUMERALS = "〇零一二三四五六七八九十百千万億壱弐参"
# Readings that are seldom anything but a number, and those that are also everyday syllables and so need company.
PLAIN_DIGIT = "ぜろ|れ[いー]|まる|いち|さん|よん|ろく|なな|しち|はち|きゅ[うー]|じゅ[うー]|[ひびぴ]ゃく|せん|まん"
SHORT_DIGIT = "に(?:ー|い(?!ち))?|ご[ーおう]?|しー?|く"
KANA_DIGIT = f"{PLAIN_DIGIT}|{SHORT_DIGIT}"
