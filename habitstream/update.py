"""What a session's verbs return."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["repair", "loop", "filler"]


@dataclass(frozen=True, slots=True)
class Removal:
    """A span of `raw`, in code points, the chance that cutting it is right, and what it was."""

    start: int
    end: int
    text: str
    confidence: float
    kind: Kind = "repair"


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
        pauses: The offsets in `raw` at which `end_unit` fell. With them, a log replays to the same result.
    """

    raw: str
    text: str
    stable: str
    removed: tuple[Removal, ...]
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    saved: bool = False
    save_error: str | None = None
    pauses: tuple[int, ...] = ()
