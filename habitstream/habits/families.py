"""Chooses one phrase among its pieces and extensions: ね, ですね or そうですね."""

from collections.abc import Set

from habitstream.habits.method import Catchphrase

WHOLE = 0.7  # an extension with this share of a phrase's uses takes its place
ADVANTAGE = 1.3  # of the phrase already reported, so that a near tie does not flicker


def one_of_each_family(held: dict[str, Catchphrase], reported: Set[str]) -> dict[str, Catchphrase]:
    """Keep the best of each family, or its extension if that is what is mostly said. Return them best first, by key."""
    edge = {key: ADVANTAGE if key in reported else 1 for key in held}
    nested = [
        (piece, whole)
        for piece in held
        for whole in held
        if len(piece) < len(whole) and (held[piece].phrase in held[whole].phrase or (len(piece) > 1 and piece in whole))
    ]
    dropped = {p for p, w in nested if held[w].rate * edge[w] >= WHOLE * held[p].rate * edge[p]}
    for key in sorted(held, key=lambda key: (-held[key].score * edge[key], key)) if nested else ():
        if key not in dropped:
            dropped.update(other for pair in nested if key in pair for other in pair if other != key)
    return {key: held[key] for key in sorted(held.keys() - dropped, key=lambda key: (-held[key].score, key))}
