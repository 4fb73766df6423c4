"""The two versions of a repair: the one that a cut takes, and its restart."""

import re
from typing import NamedTuple

from habitstream.japanese.fillers import FILLER
from habitstream.japanese.sounds import common_start

REACH = 26  # letters from the start of a version to the start of the next

_TRAILING_FILLERS = re.compile(f"(?:、(?:{FILLER}){{0,3}})+$")


class Versions(NamedTuple):
    """Cutting `start:end` takes `first`, whose first `same` letters come again at `restart`."""

    start: int
    end: int
    first: str
    restart: int
    same: int


def first_version(folded: str, start: int, end: int) -> str:
    """Return the letters of a cut, less the pauses and fillers that end it.

    >>> first_version("らいしゅうの、えーと、らいしゅうの", 0, 11)
    'らいしゅうの'
    """
    return _TRAILING_FILLERS.sub("", folded[start:end], count=1)


def find_versions(folded: str, start: int, end: int) -> Versions:
    """Find the restart of any method's cut: right after it, or else where most of it comes again."""
    first = first_version(folded, start, end)
    if len(links := set(first.split("、"))) == 1:  # of a chain
        first = links.pop()
    restart, same = end, common_start(first, folded[end:])
    if not same and len(first) > 1:
        for place in range(end + 1, min(start + REACH + 1, len(folded))):
            if folded[place] == first[0] and (length := common_start(first, folded[place:])) > max(same, 1):
                restart, same = place, length
    return Versions(start, end, first, restart, same)
