"""The user and token in a websocket's address."""

import re
from http import HTTPStatus
from urllib.parse import parse_qsl

from habitstream.errors import InputError
from habitstream.server.access import Refusal
from habitstream.session import checked_label

_RAW_USER = re.compile(r"(?:^|&)user=([^&]*)")
_ENCODED_WORDS = re.compile(r"[\w%.*~-]+(?:\++[\w%.*~-]+)*", re.ASCII)  # as an encoder that writes + for a space would


def user_and_token(query: str) -> tuple[str | None, str | None]:
    for raw in _RAW_USER.findall(query):
        if "+" in raw and not _ENCODED_WORDS.fullmatch(raw):  # +8190…, taro+shop@example.com
            raise Refusal(HTTPStatus.BAD_REQUEST, "A + in an address means a space. Write the user id's + as %2B.")
    try:
        # Read leniently, two ids in another encoding could become one user.
        fields = dict(parse_qsl(query, errors="strict"))
        return checked_label(fields.get("user"), "user id"), fields.get("token")
    except UnicodeError:
        raise Refusal(HTTPStatus.BAD_REQUEST, "The user id must be percent-encoded UTF-8.") from None
    except InputError as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from None
