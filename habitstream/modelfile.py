"""The container of every frozen model: a versioned msgpack header, then arrays that are mapped into memory."""

import math
import mmap
import os
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from habitstream.errors import ModelError
from habitstream.files import replacing

_MAGIC = b"HABITSTM"
_PREAMBLE = struct.Struct("<8sQII")  # magic, file size, CRC-32 of all that follows, header size
_ALIGNMENT = 64


def write_model(
    path: str | os.PathLike[str], kind: str, version: int, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write a model file, whole or not at all. `fields` holds anything that msgpack can."""
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    header = msgpack.packb({"kind": kind, "version": version, "fields": fields, "arrays": layout})
    body = bytearray(header)
    for array in arrays.values():
        body += bytes(-(_PREAMBLE.size + len(body)) % _ALIGNMENT) + array.tobytes()
    with replacing(path) as file:
        file.write(_PREAMBLE.pack(_MAGIC, _PREAMBLE.size + len(body), zlib.crc32(body), len(header)))
        file.write(body)


def read_model(path: str | os.PathLike[str], kind: str, version: int) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return a model's fields and its read-only arrays, which processes share. `version` is the newest one known."""
    data = _map(Path(path))
    _, size, checksum, header_size = _PREAMBLE.unpack_from(data)
    if len(data) < size:
        raise ModelError(f"{path} is truncated: it has {len(data):,} of {size:,} bytes. Copy or build it again.")
    if zlib.crc32(memoryview(data)[_PREAMBLE.size :]) != checksum:
        raise ModelError(f"{path} is damaged: its checksum does not match. Copy or build it again.")
    offset = _PREAMBLE.size + header_size
    header = msgpack.unpackb(data[_PREAMBLE.size : offset])
    if header["kind"] != kind:
        raise ModelError(f"{path} is a {header['kind']} file, not a {kind} file.")
    if header["version"] > version:
        raise ModelError(
            f"{path} has format version {header['version']}, newer than the {version} that this habitstream reads. "
            "Upgrade habitstream."
        )
    arrays = {}
    for name, (dtype, shape) in header["arrays"].items():
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return header["fields"], arrays


def _map(path: Path) -> mmap.mmap:
    try:
        with path.open("rb") as file:
            preamble = file.read(_PREAMBLE.size)
            if not _MAGIC.startswith(preamble[: len(_MAGIC)]):
                raise ModelError(f"{path} is not a habitstream model file.")
            if len(preamble) < _PREAMBLE.size:
                raise ModelError(f"{path} is truncated: it has only {len(preamble)} bytes. Copy or build it again.")
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except FileNotFoundError:
        raise ModelError(f"{path} is missing: no such model file.") from None
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from error
