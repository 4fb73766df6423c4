"""What every decoder does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from habitstream.errors import InputError
from habitstream.recognisers.events import Event
from habitstream.recognisers.fields import parse
from habitstream.recognisers.results import Final, Recording, Result
from habitstream.recognisers.turn_builder import TurnBuilder
from habitstream.recognisers.turn_builder import Turns as Turns


class Decoder(ABC):
    """Turns one stream of a recogniser's messages into events, with no I/O. Use it from one thread at a time.

    An interim becomes `preview`. A final becomes `feed` and `end_unit` for each stretch between pauses of 200 ms, less
    what it only restates. `end_turn` comes only after a `feed`, and always before another speaker's `feed`.

    Args:
        turns: What else ends a turn.
            `"recogniser"`: its own signal, or every final where it has none. The turn ends at once, as an agent needs.
            So does a silence of three seconds between timed words.
            `"pauses"`: the same, but timed finals less than a second apart share a turn, for up to a minute. That is
            known only when the next final comes, so this suits a saved stream.
            `"caller"`: only `end_turn` and `flush`, for an agent that detects turns itself.
    """

    name: ClassVar[str]

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        self._turns = turns
        self._builder = TurnBuilder(turns)
        self._recordings = 0

    @classmethod
    def recognises(cls, message: object) -> bool:
        """Tell cheaply whether a message is in this vendor's shape and no other's. It never raises."""
        try:
            return cls._fits(cls._parse(message))
        except InputError:
            return False

    def decode(self, message: object) -> list[Event]:
        """Return the events of one message: parsed JSON, a text or binary frame, or the SDK's object.

        A status or error message of the vendor's has no words, and is no fault. A message in another shape raises
        `InputError` and changes nothing, so the stream may go on.
        """
        try:
            results = list(self._read(self._parse(message)))
        except InputError as error:
            raise InputError(f"Not a message from {self.name}: {error}.") from None
        return self._events(results)

    def end_turn(self) -> list[Event]:
        """End the turn now, if it has any final words."""
        return self._builder.end_turn()

    def flush(self) -> list[Event]:
        """End the stream, and its open turn. An interim that no final confirmed is not fed."""
        return self._events(self._held()) + self.end_turn()

    def _events(self, results: Iterable[Result]) -> list[Event]:
        events = []
        for result in results:
            if isinstance(result, Recording):
                finals = [*(final._replace(clock="recording") for final in result.finals), Final("", ends_turn=True)]
                events += [event._replace(recording=self._recordings) for event in self._events(finals)]
                self._recordings += 1
            else:
                events += self._builder.hear(result)
        return events

    @staticmethod
    def _parse(message: object) -> Any:
        return parse(message)

    @staticmethod
    @abstractmethod
    def _fits(message: Any) -> bool: ...

    @abstractmethod
    def _read(self, message: Any) -> Iterable[Result]: ...

    def _held(self) -> Iterable[Result]:
        """Give up the finals that wait for a later message."""
        return ()
