"""Keeps the cleaning of interims from delaying turns when there is more work than one core can do."""

import asyncio
from collections.abc import Sized

CROWD = 200  # connections. So many that talk at a human pace cannot fill a core
_SECONDS_A_ROUND = 0.001


class PreviewBudget:
    """The time that a crowd's previews may take in one round of the event loop."""

    def __init__(self, connections: Sized) -> None:
        self._connections = connections
        self._spent = 0.0

    def is_used_up(self) -> bool:
        return self._spent > _SECONDS_A_ROUND

    def spend(self, seconds: float) -> None:
        if len(self._connections) > CROWD:
            if not self._spent:
                asyncio.get_running_loop().call_soon(self._renew)
            self._spent += seconds

    def _renew(self) -> None:
        self._spent = 0.0
