import pytest

from tests.service.running import Redis, Server, needs_redis


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server("--store", tmp_path_factory.mktemp("served") / "profiles.db") as running:
        yield running


@pytest.fixture
def redis_server(tmp_path):
    pytest.importorskip("redis")
    with Redis(tmp_path / "store") as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=needs_redis)])
def store(request, tmp_path):
    """An empty store, whose files lie in tmp_path/store."""
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return str(tmp_path / "store" / "profiles.db")
