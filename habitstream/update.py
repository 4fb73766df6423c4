"""What a session's verbs return."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Removal:
    """A span of `raw`, in code points, that a repair replaced, and the chance that cutting it is right."""

    start: int
    end: int
    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Update:
    """The turn so far.

    Attributes:
        raw: All that was said.
        text: `raw` less the removed spans.
        stable: The prefix of `text` that will never change.
        removed: The spans, in order.
        gained: Phrases that became catchphrases in this call.
        lost: Phrases that stopped being catchphrases in this call.
        saved: Whether the store now holds this turn. Only `end_turn` sets it.
        save_error: Why a store that should hold the turn does not.
    """

    raw: str
    text: str
    stable: str
    removed: tuple[Removal, ...]
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    saved: bool = False
    save_error: str | None = None
