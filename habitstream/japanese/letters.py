"""Which characters are Japanese writing, in any width."""

import re

from habitstream.japanese.script import PAUSE_MARKS

# The insides of character classes.
HIRAGANA = "ぁ-ゖ"
KANA = "ぁ-ヿ"
LETTERS = f"{KANA}々㐀-鿿\uf900-\ufaffｦ-ﾟ\U00020000-\U0003ffff"
LETTERS_AND_MARKS = f"{LETTERS}、-〿｡-･～（）{PAUSE_MARKS.strip()}"

JAPANESE = re.compile(f"[{LETTERS}]")
