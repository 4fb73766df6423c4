"""What no cut may touch, whatever the method and however sure it is."""

import re
from collections.abc import Iterator

from habitstream.japanese.fillers import YES_OR_NO
from habitstream.repairs.guards.meaning import changes_meaning
from habitstream.repairs.guards.numbers import takes_from_a_number
from habitstream.repairs.guards.repetition import is_spelled_out, means_again_and_again, splits_a_word
from habitstream.repairs.method import Cut
from habitstream.repairs.passage import Passage
from habitstream.repairs.versions import find_versions

_SIGHT = 24  # characters before the first cut
_ANSWERS = re.compile(f"(?:(?:{YES_OR_NO})、?)+")
_ANSWER_BETWEEN = re.compile(f"(?<=、)(?:{YES_OR_NO})、")
_NO = re.compile("(?<![^、])(?:ううん|いいえ)(?![^、])")  # less its first letter, ううん is a yes
_WORDS_AND_PAUSES = re.compile("[\\w、・-]*")


def guarded(text: str, cuts: list[Cut]) -> Iterator[Cut]:
    """Yield the cuts that the guards allow. One that would take a yes or no between the versions ends before it."""
    skipped = max(0, cuts[0].start - _SIGHT)
    passage = Passage(text[skipped:])
    for cut in cuts:
        start, end = passage.index(cut.start - skipped), passage.index(cut.end - skipped)
        if start < end and not forbids(passage, start, end):
            answer = _ANSWER_BETWEEN.search(passage.folded, start + 1, end)
            yield cut._replace(end=skipped + passage.offsets[answer.start()]) if answer else cut


def forbids(passage: Passage, start: int, end: int) -> bool:
    versions = find_versions(passage.folded, start, end)
    return (
        not _WORDS_AND_PAUSES.fullmatch(passage.folded, start, end)
        or _ANSWERS.fullmatch(versions.first) is not None
        or any(no.start() < end and no.end() > start for no in _NO.finditer(passage.folded))
        or splits_a_word(passage, versions)
        or means_again_and_again(versions)
        or is_spelled_out(passage, versions)
        or changes_meaning(passage, versions)
        or takes_from_a_number(passage, versions)
    )
