"""A video's closing words, which Whisper invents in silence."""

import re

SIGN_OFF = re.compile(r"\W*(最後まで)?ご(視聴|覧)(いただき|頂き)?ありがとうございま(した|す)\W*")
