"""The websocket service: a thin shell on sessions, with the guards and limits that a network needs."""

from habitstream.server.access import make_token

__all__ = ["make_token"]
