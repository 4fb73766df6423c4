"""Model-written turns, and ways to say them."""

REPAIR, REPAIRED = "はい、かしこ、かしこまりました", "はい、かしこまりました"
HABIT = "やっぱり"
HABIT_TURNS = [
    f"やっぱり、{rest}"
    for rest in (
        "朝は早く起きたいです",
        "海の近くに住みたいです",
        "温かいお茶がおいしいです",
        "電車で行きます",
        "映画は字幕で見ます",
        "犬を飼いたいです",
        "冬は鍋にします",
        "本は紙で読みます",
        "窓側の席をお願いします",
        "歩いて帰ります",
        "料理は自分で作ります",
        "秋の山が好きです",
    )
]


def say(session, text, **labels):
    session.feed(text)
    return session.end_turn(**labels)


def say_habit(session, turns=12):
    return [say(session, HABIT_TURNS[n % len(HABIT_TURNS)], topic=f"話題{n % 4}") for n in range(turns)]


def phrases(session):
    return [found.phrase for found in session.catchphrases()]


def counts(stream, user):
    """Return the user's turns, and their uses of the habit."""
    exported = stream.export(user) or {"turns": 0, "phrases": []}
    return exported["turns"], sum(row["count"] for row in exported["phrases"] if row["phrase"] == HABIT)
