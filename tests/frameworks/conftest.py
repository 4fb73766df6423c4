import socket

import pytest


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """Fail a test in which a framework looks a host up or connects, even if it swallows the error."""
    tried = []

    def refuse(*arguments, **options):
        tried.append(arguments)
        raise OSError("The tests are offline.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "connect_ex", refuse)
    yield
    assert not tried
