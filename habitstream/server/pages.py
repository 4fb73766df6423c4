"""What the service answers over plain HTTP: the demo page and its sample conversations."""

import json
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Response

from habitstream.files import bundled
from habitstream.logs import Turn, read_logs
from habitstream.server.conversation import MAX_TURN_CHARACTERS
from habitstream.server.settings import Settings

JSON = "application/json"
TEXT = "text/plain"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def response(content_type: str, text: str, status: HTTPStatus = HTTPStatus.OK) -> Response:
    body = text.encode()
    headers = {"Content-Type": f"{content_type}; charset=utf-8", "Content-Length": str(len(body)), **_HEADERS}
    if status is HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(status.value, status.phrase, Headers(headers), body)


def sample_conversations() -> dict[str, list[Turn]]:
    logs = sorted((bundled("demo") / "conversations").glob("*.jsonl"))
    return {log.stem.lstrip("0123456789-"): list(read_logs([log], encoding="utf-8")) for log in logs}


def demo_pages(settings: Settings) -> dict[str, tuple[str, str]]:
    """Return the content type and text at each path. They are read once, so no request reaches the file system."""
    pages = {
        f"/{file.name}": (_TYPES[file.suffix], file.read_text(encoding="utf-8"))
        for file in (bundled("demo") / "page").iterdir()
        if file.suffix in _TYPES
    }
    samples = [
        {"name": name, "turns": [{"text": turn.text, "topic": turn.topic} for turn in turns]}
        for name, turns in sample_conversations().items()
    ]
    setup = {
        "samples": samples,
        "longestTurn": MAX_TURN_CHARACTERS,
        "removesFillers": settings.stream["remove_fillers"],
        "records": settings.record is not None,
    }
    # A module, so that the page never runs without it.
    return pages | {"/": pages["/index.html"], "/setup.js": (_TYPES[".js"], f"export default {json.dumps(setup)};")}
