"""Counts for Prometheus, in memory that all the workers share. They hold no speech and no ids."""

import multiprocessing
from bisect import bisect_left
from collections.abc import Iterator, MutableSequence, Sequence
from itertools import accumulate, count
from typing import cast, get_args

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric

from habitstream.server.messages import TYPES
from habitstream.update import Kind, Update

CONTENT_TYPE = "text/plain; version=0.0.4"
_BOUNDS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, float("inf"))  # seconds

_columns = count()
_TURNS, _ERRORS, _STORE_FAILURES, _CPU, _CONNECTIONS, _STORE_FAILING = (next(_columns) for _ in range(6))
_CUTS = {kind: next(_columns) for kind in get_args(Kind)}
_REPLY_SECONDS = {type: next(_columns) for type in TYPES}
_REPLY_BUCKETS = {type: [next(_columns) for _ in _BOUNDS] for type in TYPES}
_WIDTH = next(_columns)

Row = MutableSequence[float]


def shared_rows(workers: int) -> list[Row]:
    if workers == 1:  # so that the plain service needs no shared memory
        return [[0.0] * _WIDTH]
    return [cast(Row, multiprocessing.RawArray("d", _WIDTH)) for _ in range(workers)]


class Metrics:
    """Writes one worker's row, and reads them all. A row has one writer, so counting a message takes no lock."""

    def __init__(self, rows: Sequence[Row], worker: int) -> None:
        self._rows, self._own = rows, rows[worker]

    @property
    def connections(self) -> int:
        return int(self._total(_CONNECTIONS))

    @property
    def store_is_failing(self) -> bool:
        return self._total(_STORE_FAILING) > 0

    def set_state(self, connections: int, store_is_failing: bool) -> None:
        self._own[_CONNECTIONS], self._own[_STORE_FAILING] = connections, store_is_failing

    def count_reply(self, type: str, seconds: float) -> None:
        self._own[_REPLY_SECONDS[type]] += seconds
        self._own[_REPLY_BUCKETS[type][bisect_left(_BOUNDS, seconds)]] += 1

    def count_turn(self, update: Update) -> None:
        self._own[_TURNS] += bool(update.raw)
        for span in update.removed:
            self._own[_CUTS[span.kind]] += 1

    def count_error(self) -> None:
        self._own[_ERRORS] += 1

    def count_store_failure(self) -> None:
        self._own[_STORE_FAILURES] += 1

    def count_cpu(self, seconds: float) -> None:
        self._own[_CPU] += seconds

    def exposition(self) -> str:
        return generate_latest(self).decode()

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("habitstream_connections", "Open websockets.", self.connections)
        for name, meaning, column in [
            ("turns", "Turns that ended with words in them.", _TURNS),
            ("errors", "Messages that got an error reply.", _ERRORS),
            ("store_failures", "Profiles not loaded, and turns not saved, in time for the reply.", _STORE_FAILURES),
            ("cpu_seconds", "CPU time of all the workers.", _CPU),
        ]:
            yield CounterMetricFamily(f"habitstream_{name}", meaning, self._total(column))
        cuts = CounterMetricFamily("habitstream_cuts", "Spans removed from ended turns.", labels=["kind"])
        for kind, column in _CUTS.items():
            cuts.add_metric([kind], self._total(column))
        yield cuts
        replies = HistogramMetricFamily("habitstream_reply_seconds", "Time taken over a message.", labels=["type"])
        for type, columns in _REPLY_BUCKETS.items():
            buckets = zip(
                (f"{bound:g}".replace("inf", "+Inf") for bound in _BOUNDS),
                accumulate(map(self._total, columns)),
                strict=True,
            )
            replies.add_metric([type], list(buckets), self._total(_REPLY_SECONDS[type]))
        yield replies

    def _total(self, column: int) -> float:
        return sum(row[column] for row in self._rows)
