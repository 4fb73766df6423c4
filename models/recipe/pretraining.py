"""The first stage of the repair model: the sieve, and the network on injected repairs."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from habitstream.repairs.learned.sieve import Sieve
from models.recipe import sources
from models.recipe.examples import Array, Examples, joined, pack
from models.recipe.network import Batch, Schedule, Scorer
from models.recipe.sieve import SieveRows, fit_sieve, sieve_rows

STEPS = 128_000
_STRETCHES_A_STEP = 52


class Pass(NamedTuple):
    """One reading of a source, with repairs drawn from its own seed."""

    source: str
    seed: int
    every: int = 1  # line


_SIEVE_PASSES = (Pass("podcasts", 0), Pass("typed", 100, 6), Pass("spoken", 101, 6), Pass("calls", 102, 4))
_PASSES = (
    *(Pass("spoken", seed) for seed in range(5)),
    *(Pass("typed", seed, 2) for seed in range(4)),
    *(Pass("calls", seed) for seed in range(2)),
)


def pretrain_sieve(*, open_only: bool) -> Array:
    with ProcessPoolExecutor(2) as pool:
        return fit_sieve(list(pool.map(partial(_sieve_rows, open_only), _SIEVE_PASSES)))


def pretrain_network(sieve: Array, steps: int, *, open_only: bool) -> Scorer:
    with ProcessPoolExecutor(2) as pool:
        examples = joined(list(pool.map(partial(_examples, open_only, sieve), _PASSES)))
    scorer = Scorer()
    scorer.fit(_batches(examples), Schedule(steps, rate=1.3e-3, table_rate=0.03, dropout=0))
    scorer.start_real_verdict()
    return scorer


def _batches(examples: Examples) -> Iterator[Batch]:
    for batch in examples.batches(_STRETCHES_A_STEP, np.random.default_rng(0)):
        yield Batch(batch, weights=np.ones(len(batch.verdicts)), real=np.zeros(len(batch.verdicts), bool))


def _sieve_rows(open_only: bool, reading: Pass) -> SieveRows:
    return sieve_rows(turn for _, turn in _turns(reading, open_only))


def _examples(open_only: bool, sieve: Array, reading: Pass) -> Examples:
    return pack(_turns(reading, open_only), Sieve(sieve))


def _turns(reading: Pass, open_only: bool) -> sources.Turns:
    source, seed, every = reading
    if source == "typed":
        return sources.injected(sources.typed_lines("pretraining")[seed % every :: every], seed)
    if source == "spoken":
        return sources.injected(sources.spoken_lines(open_only=open_only)[::every], seed, "spoken")
    if source == "calls":
        return sources.varied_calls(8 // every, seed)
    return chain(sources.fluent("tuning"), () if open_only else sources.podcasts())
