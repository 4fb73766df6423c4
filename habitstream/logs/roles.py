"""Finds a column of roles or of channels by what it holds, where its name does not tell."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from habitstream.logs.columns import Columns
from habitstream.logs.labels import is_bare, is_numbered, plain, side
from habitstream.textfile import BadLine, Place

_CHANNELS = {"channel", "channelid", "channeltag", "ch", "track", "チャネル", "チャンネル"}
_TRACKS = {"left", "right", "inbound", "outbound", "inboundtrack", "outboundtrack", "左", "右"}
_VAGUE = {"type", "kind", "source", "side", "party", "who", "区分", "種別", "種類", "タイプ", *_CHANNELS}
_LONGEST_ROLE = 40

_Labels = dict[object, set[str]]  # a column's values, by conversation


def fields_by_their_values(
    columns: Columns, rows: Sequence[tuple[Place, Mapping[str, Any], str | None]]
) -> dict[str, str]:
    """Return the column that serves as the role or the speaker. A row comes with the conversation that it lies in."""
    if "role" not in columns.fields:
        return {}
    labels: defaultdict[str, _Labels] = defaultdict(lambda: defaultdict(set))
    fields: dict[str, str] = {}  # by column
    for _, record, outer_session in rows:
        found = columns.find(tuple(record))
        fields |= {name: field for field, name in found.items()}
        session = str(record[found["session"]]) if "session" in found else outer_session
        for name, value in record.items():
            if isinstance(value, str | int) and 0 < len(label := str(value).strip()) <= _LONGEST_ROLE:
                labels[name][session].add(label)
    speakers = [name for name, field in fields.items() if field in ("speaker", "name")]
    if "role" in fields.values() or any(side(label) for name in speakers for label in _all(labels[name])):
        return {}
    free = [name for name in labels if name not in fields or (fields[name] == "user" and "user" not in columns.chosen)]
    roles = [name for name in free if _are_roles(name, labels[name])]
    if len(roles) > 1:
        raise BadLine(rows[0][0], f"both {roles[0]} and {roles[1]} hold roles. Name the speaker's with --role-column.")
    if roles:
        return {"speaker" if roles[0] in fields and not speakers else "role": roles[0]}
    channels = [name for name in free if plain(name) in _CHANNELS and _are_channels(_all(labels[name]))]
    return {"speaker": channels[0]} if channels and not speakers else {}


def _are_roles(name: str, labels: _Labels) -> bool:
    if plain(name) in _VAGUE:
        return len(_all(labels)) > 1 and any(map(side, _all(labels)))
    return any({"agent", "user"} <= set(map(side, conversation)) for conversation in labels.values())


def _are_channels(labels: set[str]) -> bool:
    return len(labels) > 1 and all(is_bare(label) or is_numbered(label) or plain(label) in _TRACKS for label in labels)


def _all(labels: _Labels) -> set[str]:
    return set().union(*labels.values())
