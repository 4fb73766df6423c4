"""A video's closing words, which Whisper invents in silence."""

import re

SIGN_OFF = re.compile(r"\W*(最後まで)?ご(視聴|覧)(いただき|頂き)?ありがとうございま(した|す)\W*")
# What marks any of the lines that come with it, in kanji or kana.
SIGN_OFF_CUE = re.compile(
    "ご(?:視聴|清聴|しちょ[うー]|せいちょ[うー])|ご(?:覧|らん)(?:いただき|頂き|くださり)(?:まして)?(?:$|ありがと)"
    "|チャンネル登録|高評価(?:と|や|を?お願い|ボタン)|次回?の動画|次回[もを]お楽しみ|また次回"
)
