"""A store in Redis, which servers on several machines may share."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from habitstream.errors import StoreError
from habitstream.store.base import TIMEOUT, VERSION, Head, History, check_version

_FIELDS = ("version", *Head._fields)


class RedisStore:
    """Each user is a hash, with the head and the snapshot, and a list of the changes that the snapshot lacks."""

    def __init__(self, url: str) -> None:
        try:
            # One more try replaces a connection that died in the pool. A change that arrives twice counts once.
            self._redis: Any = redis.Redis.from_url(
                url,
                socket_timeout=TIMEOUT,
                socket_connect_timeout=TIMEOUT,
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
            )
        except ValueError:
            raise StoreError("A Redis URL looks like redis://:password@host:6379/0.") from None
        parts = urlsplit(url)
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def append(self, changes: Mapping[bytes, Sequence[bytes]]) -> dict[bytes, Head]:
        with _failures(), self._redis.pipeline() as batch:
            for key, records in changes.items():
                profile, log = _names(key)
                batch.hsetnx(profile, "version", VERSION).hsetnx(profile, "generation", os.urandom(8))
                batch.rpush(log, *records)
                batch.hincrby(profile, "length", len(records))
                batch.hincrby(profile, "change_bytes", sum(map(len, records)))
                batch.hmget(profile, _FIELDS)
            return dict(zip(changes, map(_head, batch.execute()[5::6]), strict=True))

    def read(self, key: bytes, seen: Head | None) -> History:
        profile, log = _names(key)
        with _failures():
            head = _head(self._redis.hmget(profile, _FIELDS))
            if seen and head.continues(seen):
                batch = self._redis.pipeline().hmget(profile, _FIELDS).lrange(log, seen.length - head.folded, -1)
                fields, changes = batch.execute()
                if (now := _head(fields)).continues(seen) and now.folded == head.folded:
                    return History(now, None, changes)
            batch = self._redis.pipeline().hmget(profile, _FIELDS).hget(profile, "snapshot").lrange(log, 0, -1)
            fields, snapshot, changes = batch.execute()
            return History(_head(fields), snapshot or b"", changes)

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        profile, log = _names(key)
        head = history.head
        with _failures(), suppress(redis.WatchError), self._redis.pipeline() as batch:
            batch.watch(profile)
            now = _head(batch.hmget(profile, _FIELDS))
            if (now.generation, now.folded) == (head.generation, head.folded):
                batch.multi()
                batch.hset(
                    profile, mapping={"snapshot": snapshot, "snapshot_bytes": len(snapshot), "folded": head.length}
                )
                batch.hincrby(profile, "change_bytes", -head.change_bytes)
                batch.ltrim(log, len(history.changes), -1).execute()

    def forget(self, key: bytes) -> bool:
        with _failures():
            known = bool(self._redis.delete(*_names(key)))
            # Redis's own files hold deleted keys until it rewrites them. A managed Redis may not let us ask.
            with suppress(redis.ResponseError):
                if self._redis.info("persistence").get("aof_enabled"):
                    self._redis.bgrewriteaof()
            with suppress(redis.ResponseError):
                if self._redis.config_get("save").get("save"):
                    self._redis.bgsave()
        return known

    def close(self) -> None:
        self._redis.close()


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except redis.ResponseError as error:
        # redis-py puts the failed command, and so a user's phrases, before the cause.
        raise StoreError(f"Redis refused: {str(error).rpartition('caused error: ')[2]}") from None
    except (redis.RedisError, OSError) as error:
        raise StoreError(f"Redis cannot be reached: {error}") from None


def _names(key: bytes) -> tuple[str, str]:
    return f"habitstream:{{{key.hex()}}}:profile", f"habitstream:{{{key.hex()}}}:changes"


def _head(fields: list[bytes | None]) -> Head:
    version, generation, *numbers = fields
    check_version(int(version or 0))
    return Head(generation or b"", *(int(number or 0) for number in numbers))
