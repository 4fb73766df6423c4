"""Floors under the figures of tests/benchmarks/habits.py, each speaker scored against a population without them."""

import pytest

from habitstream.habits.ohno import Ohno
from habitstream.habits.salience import Salience
from tests.benchmarks.habits import populations, run, score
from tests.shared import needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def without():
    return populations(folds=5, chat=None)


@pytest.mark.parametrize(
    ("method", "view", "floor"), [(Salience, "text", 68), (Salience, "kana", 63), (Ohno, "text", 22)]
)
def test_accuracy_stays_above_its_floor(without, method, view, floor):
    assert score(run(method, without, view), view=view)["F"] >= floor
