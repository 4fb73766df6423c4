"""A file of protected words, one a line."""

import re

from habitstream.errors import InputError
from habitstream.japanese.letters import LETTERS
from habitstream.repairs.guards.protected import ProtectedWords
from habitstream.textfile import read_lines

_SEPARATORS = ",\t;、，､；"
_QUOTED = re.compile('"((?:[^"]|"")*)"')
_LETTER = re.compile(f"[{LETTERS}0-9A-Za-z０-９Ａ-Ｚａ-ｚ]")
_REMEDY = "Save the file as UTF-8."


def read_protected(path: str) -> list[str]:
    """Return the words. An empty file and a line of several words are refused, as they would protect nothing."""
    words = []
    for number, line in enumerate(read_lines(path, None, remedy=_REMEDY), 1):
        try:
            if word := _word(line):
                ProtectedWords([word])  # which refuses a bad word, here where its line is known
                words.append(word)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    if not words:
        raise InputError(f"{path} holds no word. Write one a line, or leave out --protect-file.")
    if not any(map(_LETTER.search, words)):  # a kanji or two in EUC-JP can be valid UTF-8: 率 reads as Ψ
        raise InputError(f"{path} holds no Japanese word, only {words[0]!r}: its encoding may be wrong. {_REMEDY}")
    return words


def _word(line: str) -> str:
    cell = line.strip().strip(f"{_SEPARATORS} \ufeff")  # a spreadsheet pads its rows with empty cells
    if quoted := _QUOTED.fullmatch(cell):
        return quoted[1].replace('""', '"').strip()
    if '"' in cell or any(separator in cell for separator in _SEPARATORS):
        raise InputError(f'write one word a line. If {cell[:40]} is one word, put it in "quotes".')
    return cell
