"""Hesitations such as えー and あのー."""

import re

from habitstream.repairs.method import Cut

_HESITATION = re.compile("(?<![ぁ-ゖ])(?:えー*っ?とー*|えー+|[あそ]のー+|うー+ん|あー+|んー+)")


def find_fillers(text: str, first: int, last: int) -> list[Cut]:
    return [Cut(*match.span(), 0.9, "filler") for match in _HESITATION.finditer(text, first) if match.start() < last]
