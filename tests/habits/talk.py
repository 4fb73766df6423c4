"""Model-written talk with no habit in it, and ways to give it one."""

import random

from habitstream.logs import Turn

THINGS = "映画 料理 旅行 音楽 野球 写真 温泉 小説 電車 公園 果物 家具".split()  # noqa: SIM905
SENTENCES = [
    "{}が好きです",
    "週末に{}の本を読みました",
    "友達と{}について話します",
    "{}には興味がありません",
    "去年から{}を調べています",
    "家族は{}に詳しいです",
    "{}の店を探したいです",
]
EVERYBODY = ["はい、", "えーと、", "そうですね、", "ちょっと", "あのー、"]


def plain(count, seed=0):
    """No sentence comes again soon enough to be taken for a recogniser's loop."""
    rng, sentences = random.Random(seed), []
    while len(sentences) < count:
        if (sentence := rng.choice(SENTENCES).format(rng.choice(THINGS))) not in sentences[-20:]:
            sentences.append(sentence)
    return [(rng.choice(EVERYBODY) if rng.random() < 0.25 else "") + sentence for sentence in sentences]


def leaning_on(*spellings, count=60, every=3, seed=0):
    turns = plain(count, seed)
    for number, index in enumerate(range(0, count, every)):
        turns[index] = f"{spellings[number % len(spellings)]}、{turns[index]}"
    return turns


def log(speakers=12, turns=40):
    return [
        Turn(text, f"user-{speaker}", f"call-{speaker}", THINGS[index // 10 % 3] if speaker % 2 else None)
        for speaker in range(speakers)
        for index, text in enumerate(plain(turns, 100 + speaker))
    ]


def say(session, turns):
    """Say the turns, and return every update."""
    return [update for text in turns for update in (session.feed(text), session.end_turn())]


def phrases(session):
    return [found.phrase for found in session.catchphrases()]
