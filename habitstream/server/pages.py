"""What the service answers over plain HTTP: the demo page and its sample conversations."""

import json
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Response

from habitstream.files import bundled
from habitstream.logs import read_logs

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


def demo_pages() -> dict[str, tuple[str, str]]:
    """Return the content type and text at each path. They are read once, so no request reaches the file system."""
    demo = bundled("demo")
    pages = {
        f"/{file.name}": (_TYPES[file.suffix], file.read_text(encoding="utf-8"))
        for file in (demo / "page").iterdir()
        if file.suffix in _TYPES
    }
    samples = [
        {
            "name": log.stem.lstrip("0123456789-"),
            "turns": [{"text": turn.text, "topic": turn.topic} for turn in read_logs([log], encoding="utf-8")],
        }
        for log in sorted((demo / "conversations").glob("*.jsonl"))
    ]
    return {**pages, "/": pages["/index.html"], "/samples.json": (JSON, json.dumps(samples, ensure_ascii=False))}
