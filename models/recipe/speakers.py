"""The corpora as speakers' turns, for the population."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from habitstream.japanese.script import PAUSE
from habitstream.logs import Turn, read_logs

Speakers = dict[str, list[Turn]]

_POLITE_FORM = re.compile("です|でし|ま[すしせ]")


def split_units(turn: Turn) -> list[str]:
    """Return a turn's units uncleaned, which is quick, and near enough where repairs are rare."""
    return list(filter(None, PAUSE.split(turn.text)))


def by_speaker(turns: Iterable[Turn]) -> Speakers:
    """A recording whose speakers are not told apart counts as one."""
    grouped = defaultdict(list)
    for turn in turns:
        grouped[turn.user or turn.session or ""].append(turn)
    return dict(grouped)


def logged(*paths: Path) -> Speakers:
    return by_speaker(read_logs(paths))


def speech(corpora: Path) -> Speakers:
    with (corpora / "speech" / "turns.jsonl").open(encoding="utf-8") as lines:
        turns = [json.loads(line) for line in lines]
    return by_speaker(Turn("".join(p[0] for p in t["pieces"]), t["user"], t["session"], t["topic"]) for t in turns)


def plain_form(speakers: Speakers) -> Speakers:
    """Keep only the turns with no polite form: how the same people talk casually."""
    return {name: [turn for turn in turns if not _POLITE_FORM.search(turn.text)] for name, turns in speakers.items()}


def most_casual(speakers: Speakers) -> Speakers:
    """Keep the speakers who say enough, with little of it in polite forms."""
    texts = {name: "".join(turn.text for turn in turns) for name, turns in speakers.items()}
    return {
        name: speakers[name]
        for name, text in texts.items()
        if len(text) > 1_000 and len(_POLITE_FORM.findall(text)) < 0.012 * len(text)
    }
