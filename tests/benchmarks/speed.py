"""Times every interface, each as a ratio in one run: python -m tests.benchmarks.speed [PART...]

The parts are api, habits, commands, adapters, load and build. Without a name, all but the slow last one run.
"""

import subprocess
import sys
from statistics import median
from time import thread_time

import fugashi

from habitstream import HabitStream
from models.recipe.corpora import chat_lines
from tests.shared import scorer, speech_turns

OTHER_PARTS = {
    "habits": "habits_speed",
    "commands": "commands",
    "adapters": "adapters",
    "load": "load",
    "build": "build",
}
MEMORY = """
import fugashi, numpy
from tests.shared import scorer, speech_turns
def resident():
    own = shared = 0
    for line in open("/proc/self/smaps"):
        if not line.split()[0].endswith(":"):
            dictionary = "unidic" in line
        elif not dictionary:
            own += int(line.split()[1]) if line.startswith("Anonymous:") else 0
            shared += int(line.split()[1]) if line.startswith("Rss:") else 0
    return numpy.array([shared, own]) / 1024
turns = [scorer().view(turn, "text")[0] for turn in speech_turns()]
fugashi.Tagger()("はい")
before = resident()
from habitstream import HabitStream
session = HabitStream().session("user")
for label, texts in ("models loaded", turns[:1]), ("after all turns", turns):
    for text in texts:
        session.feed(text), session.end_turn()
    print(f"memory, {label}: %.0f MB, of which %.0f MB is not shared" % tuple(resident() - before))
"""
tagger = fugashi.Tagger()


def timed(work, *arguments):
    start = thread_time()
    work(*arguments)
    return thread_time() - start


def tokenise(texts):
    for text in texts:
        [word.feature.kana for word in tagger(text)]


def whole_turn(session, text):
    session.feed(text)
    session.end_turn()
    session.catchphrases()


def by_character(session, text):
    for character in text:
        session.feed(character)
    session.end_turn()


def by_preview(session, text):
    for end in range(len(text)):
        session.preview(text[: end + 1])
    session.end_turn()


def play(turns, work):
    """Return the time of each turn, and fugashi's for them all. The two alternate, so both meet the same machine."""
    stream, sessions, times, unit = HabitStream(), {}, [], 0.0
    for start in range(0, len(turns), 100):
        batch = turns[start : start + 100]
        unit += timed(tokenise, [text for _, text in batch])
        for user, text in batch:
            sessions[user] = sessions.get(user) or stream.session(user)
            times.append(timed(work, sessions[user], text))
    return times, unit


def veteran_against_newcomers(turns):
    stream, spent = HabitStream(), {"veteran": 0.0, "newcomer": 0.0}
    veteran, newcomers = stream.session("veteran"), {user: stream.session(user) for user, _ in turns}
    for _, text in (turns * 2)[:10_000]:
        whole_turn(veteran, text)
    for index, (user, text) in enumerate(turns):
        pair = [("veteran", veteran), ("newcomer", newcomers[user])]
        for name, session in pair if index % 2 else reversed(pair):  # the second finds warm caches
            spent[name] += timed(whole_turn, session, text)
    return spent["veteran"] / spent["newcomer"]


def api():
    views = {view: [(t["user"], scorer().view(t, view)[0]) for t in speech_turns()] for view in ("text", "kana")}
    for view, turns in views.items():
        times, unit = play(turns, whole_turn)
        per_character = sorted(
            time / len(text) for time, (_, text) in zip(times, turns, strict=True) if len(text) >= 20
        )
        slowest = per_character[len(per_character) * 99 // 100] / median(per_character)
        print(f"a turn, {view}: {sum(times) / unit:.1f} T; slowest 1%: {slowest:.1f}x the median a character")
    turns = views["text"]
    print(f"after 10,000 turns: {veteran_against_newcomers(turns):.2f}x a new user's")
    for name, work in ("feed", by_character), ("preview", by_preview):
        sample = turns[::4]
        allowance = sum(timed(tokenise, [text]) * len(text) for _, text in sample)
        print(f"{name} for each character: {sum(play(sample, work)[0]) / allowance:.2f} T of the whole turn a call")
    chat = chat_lines("test")
    long_turns = ["".join(chat[start : start + 2000]) for start in range(0, 6000, 2000)]
    for name, texts in ("typed chat", chat), ("turns of 40,000 characters", long_turns):
        times, unit = play([("user", text) for text in texts], whole_turn)
        print(f"{name}: {sum(times) / unit:.1f} T")
    subprocess.run([sys.executable, "-c", MEMORY], check=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in sys.argv[1:] or ["api", *list(OTHER_PARTS)[:-1]]:
        print(f"== {part}")
        if part == "api":
            api()
        else:
            subprocess.run([sys.executable, "-m", f"tests.benchmarks.{OTHER_PARTS[part]}"], check=True)
