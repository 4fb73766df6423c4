"""A file of protected words, one a line."""

import re
from collections.abc import Iterator

from habitstream.errors import InputError
from habitstream.repairs.guards.protected import ProtectedWords
from habitstream.textfile import read_lines

_SEPARATORS = ",\t;、，､；"
_QUOTED = re.compile('"((?:[^"]|"")*)"')


def read_protected(path: str) -> Iterator[str]:
    """Yield the words. A line of several is refused, since taken as one it would protect none of them."""
    for number, line in enumerate(read_lines(path, None), 1):
        try:
            word = _word(line)
            ProtectedWords([word])
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        if word:
            yield word


def _word(line: str) -> str:
    cell = line.strip().strip(f"{_SEPARATORS} \ufeff")  # a spreadsheet pads its rows with empty cells
    if quoted := _QUOTED.fullmatch(cell):
        return quoted[1].replace('""', '"').strip()
    if '"' in cell or any(separator in cell for separator in _SEPARATORS):
        raise InputError(f'write one word a line. If {cell[:40]} is one word, put it in "quotes".')
    return cell
