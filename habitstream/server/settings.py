"""What `habitstream serve` was asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from habitstream.server.access import Access


@dataclass(frozen=True)
class Settings:
    """All that a worker needs to build its service. `stream` holds the arguments of `HabitStream`."""

    stream: Mapping[str, Any]
    access: Access
    max_connections: int
    idle_seconds: float
    record: str | None
