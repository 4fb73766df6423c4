"""OpenAI Realtime: its server events. Only the transcription of the user's audio is read."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.events import Event
from habitstream.recognisers.fields import get, string
from habitstream.recognisers.results import Final, Interim

_TRANSCRIPTION = "conversation.item.input_audio_transcription."
_KINDS = ("conversation.item.", "input_audio_buffer.", "transcription_session.", "session.created")
_MAX_OPEN = 64  # items, beyond which the oldest is given up
_MAX_WAITING = 2  # completed items that wait for an earlier one


class OpenAIRealtime(Decoder):
    """Each item is a turn. Items may complete in any order, and come out in the order in which they were said."""

    name = "openai"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._items: dict[str, Interim | Final] = {}
        self._done: deque[str] = deque(maxlen=_MAX_OPEN)

    @staticmethod
    def _fits(message: Any) -> bool:
        return string(message, "type").startswith(_KINDS)

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        kind = string(message, "type").removeprefix(_TRANSCRIPTION)
        if kind not in ("input_audio_buffer.committed", "delta", "completed", "failed"):
            return
        id = string(message, "item_id")
        item = self._items.get(id, Interim(""))
        if id in self._done or isinstance(item, Final):
            return
        if kind in ("completed", "failed"):
            text = string(message, "transcript") if kind == "completed" else ""
            self._items[id] = Final(text, ends_turn=True, id=id)
        else:
            self._items[id] = Interim(item.text + (string(message, "delta") if get(message, "delta") else ""))
        while self._items:
            id, item = next(iter(self._items.items()))
            if isinstance(item, Final):
                self._done.append(id)
                yield item
            elif len(self._held()) <= _MAX_WAITING and len(self._items) <= _MAX_OPEN:
                yield item
                break
            del self._items[id]

    def _held(self) -> list[Final]:
        return [item for item in self._items.values() if isinstance(item, Final)]

    def flush(self) -> list[Event]:
        events = super().flush()
        self._items.clear()
        return events
