"""Who may reach the service: host names, origins, the secret and the tokens made from it."""

import hmac
import ipaddress
import re
import secrets
import time
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from habitstream.errors import InputError

_SECRET = re.compile("[!-~]{16,}")  # what a header carries unchanged
_AUTHORITY = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?", re.ASCII)
_TOKEN = re.compile(r"(?P<stamp>(?P<expiry>\d{1,12})(?:-\w{1,64})?)\.[0-9a-f]{64}", re.ASCII)
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")

Holder = tuple[str, str]  # a user by their id, or an anonymous visitor by their token


class Refusal(Exception):
    """A request is turned away, with a status and a reason for the caller."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def make_token(secret: str, user: str | None, lifetime: float = 3600) -> str:
    """Return a token that lets a browser connect as this one user, for `lifetime` seconds.

    None is an anonymous visitor. Make a token for each, since every token has its own limit on connections.
    """
    expiry = int(time.time() + lifetime)
    return _sign(secret, user, f"{expiry}-{secrets.token_hex(8)}" if user in (None, "") else str(expiry))


class Access:
    """The rules of one listening address.

    Args:
        host: The address that the service listens on.
        secret: Needed unless only this machine can reach the service.
        hosts: Further names by which clients reach it.
        origins: Other sites whose pages may connect.
    """

    def __init__(self, host: str, secret: str | None, hosts: Iterable[str], origins: Iterable[str]) -> None:
        self._secret = secret
        self._hosts = {"localhost", host.lower(), *map(_allowed_host, hosts)}
        self._origins = set(map(_allowed_origin, origins))
        if secret is None and not all(map(_is_loopback, self._hosts)):
            raise InputError(
                "Serving other machines needs a secret. "
                "Set HABITSTREAM_SECRET, for example to the output of `openssl rand -hex 32`."
            )
        if secret is not None and not _SECRET.fullmatch(secret):
            raise InputError("The secret needs at least 16 characters, all ASCII, with no space or line break.")

    def check_site(self, headers: Headers) -> None:
        """Refuse a foreign Host name, as DNS rebinding gives, and a page of another origin."""
        authority = ",".join(headers.get_all("Host")).lower()
        name = _host_name(authority)
        if not (name in self._hosts or _is_loopback(name) or (self._secret and _address(name))):
            raise Refusal(HTTPStatus.FORBIDDEN, "This Host name is not allowed. Add it with --allow-host.")
        if not self._secret and any(header in headers for header in _PROXY_HEADERS):
            raise Refusal(HTTPStatus.FORBIDDEN, "Serving through a proxy needs a secret. Set HABITSTREAM_SECRET.")
        for origin in map(str.lower, headers.get_all("Origin")):
            if origin not in self._origins and origin not in (f"http://{authority}", f"https://{authority}"):
                raise Refusal(HTTPStatus.FORBIDDEN, "Pages of this origin are not allowed. Add it with --allow-origin.")

    def check_secret(self, headers: Headers) -> None:
        """Refuse a caller who may not speak as anyone."""
        if not self._is_trusted(headers):
            raise Refusal(HTTPStatus.UNAUTHORIZED, "Send the secret as a bearer token.")

    def check_user(self, headers: Headers, user: str | None, token: str | None) -> Holder | None:
        """Refuse a caller who may not speak as `user`. Return whose token vouches for them, unless the secret does."""
        if not self._secret or self._is_trusted(headers):
            return None
        parts = _TOKEN.fullmatch(token or _bearer(headers))
        if not parts or not hmac.compare_digest(parts[0], _sign(self._secret, user, parts["stamp"])):
            raise Refusal(HTTPStatus.UNAUTHORIZED, "Send the secret as a bearer token, or this user's token.")
        if int(parts["expiry"]) < time.time():
            raise Refusal(HTTPStatus.UNAUTHORIZED, "The token has expired.")
        return ("visitor", parts["stamp"]) if user is None else ("user", user)

    def _is_trusted(self, headers: Headers) -> bool:
        return not self._secret or hmac.compare_digest(_encoded(_bearer(headers)), _encoded(self._secret))


def _bearer(headers: Headers) -> str:
    scheme, _, credential = ",".join(headers.get_all("Authorization")).partition(" ")
    return credential if scheme.lower() == "bearer" else ""


def _sign(secret: str, user: str | None, stamp: str) -> str:
    signature = hmac.digest(_encoded(secret), _encoded(f"{stamp}.{'' if user is None else user}"), "sha256")
    return f"{stamp}.{signature.hex()}"


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _host_name(authority: str) -> str | None:
    parts = _AUTHORITY.fullmatch(authority)
    return parts["v6"] or parts["name"] if parts else None


def _address(name: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name or "")
    except ValueError:
        return None


def _is_loopback(name: str | None) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _allowed_host(host: str) -> str:
    if not (name := _host_name(host.lower())):
        raise InputError(f"{host!r} is not a host name. Give one such as speech.example.com.")
    return name


def _allowed_origin(origin: str) -> str:
    """Return the origin as a browser sends it: no path, and no default port."""
    scheme, authority, *_ = urlsplit(origin.lower())
    if not scheme or not _host_name(authority):
        raise InputError(f"{origin!r} is not an origin. Give one such as https://app.example.com.")
    return f"{scheme}://{authority.removesuffix(':443' if scheme == 'https' else ':80')}"
