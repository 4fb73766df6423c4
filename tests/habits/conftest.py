import pytest

from habitstream import HabitStream


@pytest.fixture(scope="session")
def stream():
    return HabitStream()


@pytest.fixture
def session(stream):
    return stream.session(None)
