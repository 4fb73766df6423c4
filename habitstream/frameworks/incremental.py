"""The add, revoke and commit units of retico and Remdis."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from habitstream.errors import InputError
from habitstream.recognisers import Decoder, Turns
from habitstream.recognisers.fields import flag, identifier, string
from habitstream.recognisers.results import Final, Interim
from habitstream.recognisers.spacing import spaced


class _Unit(NamedTuple):
    verb: str
    id: str
    text: str
    last: bool = False


class IncrementalUnits(Decoder):
    """Decodes Remdis's units, one a message, and retico's `UpdateMessage`s. It needs neither package.

    Added words are a preview until the last of them is committed: then they are fed as one final.
    """

    name = "retico or Remdis"

    def __init__(self, *, turns: Turns = "recogniser") -> None:
        super().__init__(turns=turns)
        self._words: dict[str, str] = {}
        self._committed: set[str] = set()
        self._fed: dict[str, str] = {}  # the last final's words, whose commits may still come

    @staticmethod
    def _fits(message: Any) -> bool:
        return bool(_units(message))

    def _read(self, message: Any) -> Iterator[Interim | Final]:
        for verb, id, text, last in _units(message):
            if verb == "revoke":
                self._words.pop(id, None)
            elif verb == "add" or id in self._words or self._fed.get(id) != text:
                self._words[id] = text or self._words.get(id, "")
                if verb == "commit" or last:
                    self._committed.add(id)
        if self._words and next(reversed(self._words)) in self._committed:
            yield from self._held()
        else:
            yield Interim(spaced(self._words.values()))

    def _held(self) -> list[Final]:
        words = list(self._words.items())
        while words and words[-1][0] not in self._committed:
            words.pop()
        self._fed, self._words, self._committed = dict(words), {}, set()
        return [Final(spaced(self._fed.values()))]


def _units(message: Any) -> list[_Unit]:
    if isinstance(message, dict) or not isinstance(message, Iterable):
        verb = string(message, "update_type")
        units = [_Unit(verb, _id(message, "id"), string(message, "body", required=False))] if verb != "empty" else []
    else:
        units = [_retico_unit(pair) for pair in list(message)]
    if strange := {unit.verb for unit in units} - {"add", "update", "revoke", "commit"}:
        raise InputError(f"its update type {min(strange)!r} is not add, revoke or commit")
    return units


def _retico_unit(pair: Any) -> _Unit:
    if not isinstance(pair, tuple) or len(pair) != 2:
        raise InputError("it does not hold pairs of a unit and its update type")
    unit, verb = pair
    text = string(unit, "text", "payload", required=False)
    return _Unit(str(getattr(verb, "value", verb)), _id(unit, "iuid"), text, flag(unit, "final"))


def _id(unit: Any, name: str) -> str:
    if (id := identifier(unit, name)) is None:
        raise InputError(f"a unit has no {name!r}")
    return id
