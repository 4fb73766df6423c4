"""The envelope of a stored profile or change: its kind, its version and a checksum."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgpack

from habitstream.errors import StoreError

VERSION = 2


def pack(kind: str, fields: list[Any]) -> bytes:
    body: bytes = msgpack.packb([kind, VERSION, fields])
    return body + zlib.crc32(body).to_bytes(4, "little")


@contextmanager
def unpacked(kind: str, data: bytes) -> Iterator[tuple[int, Any]]:
    """Yield a record's version and fields. Damage, also what the caller finds in the fields, raises StoreError."""
    try:
        if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
            raise ValueError("its checksum does not match")
        found, version, fields = msgpack.unpackb(data[:-4], use_list=False)
        if found != kind:
            raise ValueError("it is another kind of record")
        if version > VERSION:
            raise StoreError(
                f"A stored {kind} has format version {version}, newer than the {VERSION} that this habitstream reads. "
                "Upgrade habitstream."
            )
        yield version, fields
    except (ValueError, TypeError, IndexError) as error:
        raise StoreError(f"A stored {kind} is damaged: {error}.") from error
