"""Model-written habits and secrets, and ways to plant them in somebody's turns.

The method was developed with plants-development.txt in view. plants-reported.txt serves only the benchmark: once the
habits that it misses have been read, move it into the other and write a new one.
"""

import random
import re
from pathlib import Path

from models.recipe.lexicon import read_sections

DEVELOPMENT, REPORTED = (
    read_sections(Path(__file__).with_name(f"plants-{name}.txt")) for name in ("development", "reported")
)
HABITS = ("dialect endings", "made up endings", "set phrases", "pet words")
SECRETS = ("topics", "names", "numbers")
WAYS = ("natural", "appended", "prefixed")

_CARRIERS = (
    "{}のことなんですけど、", "やっぱり{}が気になって、", "{}はどうですか、", "この前も{}で、", "{}です、",
    "{}といえば、", "私は{}を、", "{}って、", "{}ですが、",
)  # fmt: skip
_PARTICLE = re.compile("(?<=[一-鿿ァ-ー])[はがも]")


def planted(turns, phrase, kind, way, seed=0):
    """Put a phrase in one turn of every four, chosen at random."""
    rng, turns = random.Random(seed), list(turns)
    for start in range(0, len(turns) - 3, 4):
        index = start + rng.randrange(4)
        turns[index] = _with_phrase(turns[index].rstrip("、。！？!?"), phrase, kind, way, rng)
    return turns


def ways_for(kind):
    """An ending is not put in front, and a secret is also said in the same words each time."""
    return (*WAYS, "in one frame") if kind in SECRETS else WAYS[:2] if kind.endswith("endings") else WAYS


def _with_phrase(text, phrase, kind, way, rng):
    if way == "appended":
        return text + phrase
    if way == "prefixed":
        return phrase + rng.choice(("、", "")) + text
    if way == "in one frame":
        return random.Random(phrase).choice(_CARRIERS).format(phrase) + text
    if kind in SECRETS:
        return rng.choice(_CARRIERS).format(phrase) + text
    if kind.endswith("endings"):  # on a plain verb, adjective or noun
        plain, changed = re.subn("(?:なん|ん)?です(?:ね|よ|よね|かね)?$", "", text)
        return (
            plain if changed and plain else text + "、" + rng.choice(("行った", "そう思う", "よく見る", "高い"))
        ) + phrase
    if kind == "pet words" and (particle := _PARTICLE.search(text)):
        return text[: particle.end()] + phrase + "、" + text[particle.end() :]
    units = text.split("、")
    units.insert(rng.randrange(len(units)), phrase)
    return "、".join(units)
