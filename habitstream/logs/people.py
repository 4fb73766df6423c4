"""Whose words a turn holds. A role is not a name, and a numbered speaker is known only within one recording."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from habitstream.logs.labels import is_bare, is_numbered, plain, side, tidy
from habitstream.textfile import BadLine, Place

_DIARISED = re.compile(r"SPEAKER_\d\d|spk_\d")  # no one's id, even in a column of ids
_SHOWN_CHARACTERS = 100


class Speaker(NamedTuple):
    """What a row's columns say of who speaks. `role` is "" for an empty cell, and None without its column."""

    id: str | None
    role: str | None
    label: str | None
    name: str | None


class AgentRoles:
    """The labels that were named as the agent's, besides the usual ones."""

    def __init__(self, named: Iterable[str]) -> None:
        self.named = {plain(label): label for label in named}
        self.unseen = set(self.named.values())

    def names(self, label: str) -> bool:
        if named := self.named.get(plain(label)):
            self.unseen.discard(named)
        return bool(named)


class People:
    """The speakers of one file, which is known by its name and first lines wherever it lies."""

    def __init__(self, roles: AgentRoles, file_name: str, first_lines: Iterable[str]) -> None:
        self._roles = roles
        self._file_name = file_name
        self._digest = blake2b(ascii([line.strip() for line in first_lines]).encode(), digest_size=6)
        self._only_label: dict[object, str] = {}

    def is_agent(self, label: str | None) -> bool:
        return label is not None and (self._roles.names(label) or side(label) == "agent")

    def user(self, label: str | None, recording: str | None = None) -> str | None:
        """Return a speaker as a user, or None for a role such as お客様.

        `recording` tells one of several recordings from the others. A bare letter is a name only where there is none.
        """
        label = label and tidy(label)
        if not label or side(label) == "user":
            return None
        bare = is_bare(label) and (recording is not None or label.isdecimal())
        return self._within(recording, label) if bare or is_numbered(label) else label

    def is_agents_row(self, row: Speaker) -> bool:
        if self._roles.named and any(self._roles.names(label) for label in row if label):
            return True
        labels = (row.role, row.label, row.name)
        return next(filter(None, (side(label) for label in labels if label)), None) == "agent"

    def user_of_row(self, place: Place, row: Speaker, recording: str | None) -> str | None:
        """Return the user of a row that is not the agent's.

        Two speakers never share a user: one of them would be an agent whose role is not known.
        """
        id, role, label = row.id, row.role, row.label or row.name
        name = row.name if row.name and is_bare(row.name) else self.user(row.name, recording)
        name = self.user(row.label, recording) or name
        name_tells_them_apart = name and not id
        role_is_surely_a_users = role and self._roles.named
        if role is not None and not (name_tells_them_apart or role_is_surely_a_users):
            self._check_alone(place, id and (id, recording), role)
        elif role is None and id and label:
            self._check_alone(place, (id, recording), label)
        if id and _DIARISED.fullmatch(id):
            return self._within(recording, id)
        return id or name

    def _check_alone(self, place: Place, user: object, label: str) -> None:
        earlier = self._only_label.setdefault(user, label)
        if plain(earlier) != plain(label) and not side(earlier) == side(label) == "user":
            raise BadLine(
                place,
                f"the speakers {earlier[:40]!r} and {label[:40]!r} would count as one user, and which is the agent "
                "cannot be told. Name it with --agent-role, or another column with --role-column or --user-column.",
            )

    def _within(self, recording: str | None, label: str) -> str:
        digest = self._digest.copy()
        digest.update(ascii(recording or "").encode())
        return f"{self._file_name[:_SHOWN_CHARACTERS]}#{digest.hexdigest()}: {label}"
