"""A store in Redis, which servers on several machines may share."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from habitstream.errors import StoreError
from habitstream.store.base import ID_BYTES, TIMEOUT, VERSION, Appended, Head, History, Record, check_version

REWRITE_SECONDS = 120.0
_REWRITING = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
_BUSY = re.compile("in progress|is active")

# Both scripts take a user's three keys and a generation. This one then takes changes, each followed by its mark.
_APPEND = rf"""
redis.call('HSETNX', KEYS[1], 'version', {VERSION})
redis.call('HSETNX', KEYS[1], 'generation', ARGV[1])
local added = 0
for i = 2, #ARGV, 2 do
    local change, mark = ARGV[i], ARGV[i + 1]
    local known = mark ~= '' and (
        redis.call('ZSCORE', KEYS[3], mark:sub(1, {ID_BYTES}))
        or redis.call('ZLEXCOUNT', KEYS[3], '[' .. mark, '[' .. mark .. string.rep('\255', 16)) > 0
    )
    if not known then
        if mark ~= '' then redis.call('ZADD', KEYS[3], 0, mark) end
        redis.call('RPUSH', KEYS[2], change)
        redis.call('HINCRBY', KEYS[1], 'length', 1)
        redis.call('HINCRBY', KEYS[1], 'change_bytes', #change)
        added = added + 1
    end
end
return added
"""
_UPGRADE = f"""
if redis.call('HGET', KEYS[1], 'generation') == ARGV[1] then
    for i = 2, #ARGV do redis.call('ZADD', KEYS[3], 0, ARGV[i]) end
    redis.call('HSET', KEYS[1], 'version', {VERSION})
end
"""


class RedisStore:
    """Each user is a hash with the head and the snapshot, a list of the later changes, and a sorted set of marks."""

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

    def kept_open(self) -> AbstractContextManager[None]:
        return nullcontext()  # redis-py has its pool

    def append(self, records: Mapping[bytes, Sequence[Record]]) -> dict[bytes, Appended]:
        with _failures(), self._redis.pipeline() as batch:
            for key, own in records.items():
                batch.eval(_APPEND, 3, *_names(key), os.urandom(8), *chain.from_iterable(own))
                batch.hmget(_names(key).profile, Head._fields)
            replies = batch.execute()
        return dict(zip(records, map(Appended, map(_head, replies[1::2]), replies[::2]), strict=True))

    def read(self, key: bytes, seen: Head | None) -> History:
        profile, log, _ = _names(key)
        with _failures():
            head = _head(self._redis.hmget(profile, Head._fields))
            if seen and head.continues(seen):
                batch = self._redis.pipeline().hmget(profile, Head._fields).lrange(log, seen.length - head.folded, -1)
                fields, changes = batch.execute()
                if (now := _head(fields)).continues(seen) and now.folded == head.folded:
                    return History(now, None, changes)
            batch = self._redis.pipeline().hmget(profile, Head._fields).hget(profile, "snapshot").lrange(log, 0, -1)
            fields, snapshot, changes = batch.execute()
            return History(_head(fields), snapshot or b"", changes)

    def fold(self, key: bytes, history: History, snapshot: bytes) -> None:
        profile, log, _ = _names(key)
        head = history.head
        with _failures(), suppress(redis.WatchError), self._redis.pipeline() as batch:
            batch.watch(profile)
            now = _head(batch.hmget(profile, Head._fields))
            if (now.generation, now.folded) == (head.generation, head.folded):
                batch.multi()
                batch.hset(
                    profile, mapping={"snapshot": snapshot, "snapshot_bytes": len(snapshot), "folded": head.length}
                )
                batch.hincrby(profile, "change_bytes", -head.change_bytes)
                batch.ltrim(log, len(history.changes), -1).execute()

    def marks(self, key: bytes) -> set[bytes]:
        with _failures():
            return set(self._redis.zrange(_names(key).marks, 0, -1))

    def upgrade(self, key: bytes, head: Head, marks: Iterable[bytes]) -> None:
        with _failures():
            self._redis.eval(_UPGRADE, 3, *_names(key), head.generation, *marks)

    def forget(self, key: bytes) -> bool:
        with _failures():
            return bool(self._redis.delete(*_names(key)))

    def purge(self) -> None:
        """Redis's own files hold deleted keys until it has rewritten them."""
        deadline = time.monotonic() + REWRITE_SECONDS
        with _failures():
            state = self._wait_for_rewrites(deadline)  # one that began before the deletion is of no use
            if state.get("aof_enabled"):
                self._rewrite("BGREWRITEAOF", "aof_last_bgrewrite_status", deadline)
            if self._has_a_dump(state):
                self._rewrite("BGSAVE", "rdb_last_bgsave_status", deadline)

    def _has_a_dump(self, state: dict[str, Any]) -> bool:
        if state.get("rdb_saves") or (state.get("rdb_last_load_keys_loaded") and not state.get("aof_enabled")):
            return True
        try:
            return bool(self._redis.config_get("save").get("save"))
        except redis.ResponseError:  # a managed Redis may not tell
            return True

    def _rewrite(self, command: str, status: str, deadline: float) -> None:
        while True:
            try:
                self._redis.execute_command(command)
                break
            except redis.ResponseError as error:
                if not _BUSY.search(str(error)):
                    raise
            _pause(deadline)
        if self._wait_for_rewrites(deadline).get(status) != "ok":
            raise StoreError(f"Redis failed in {command}: see its log.")

    def _wait_for_rewrites(self, deadline: float) -> dict[str, Any]:
        while any(map((state := self._redis.info("persistence")).get, _REWRITING)):
            _pause(deadline)
        return dict(state)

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


def _pause(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise StoreError(f"Redis did not rewrite its files within {REWRITE_SECONDS:.0f} seconds.")
    time.sleep(0.02)


class _Names(NamedTuple):
    profile: str
    changes: str
    marks: str


def _names(key: bytes) -> _Names:
    return _Names(*(f"habitstream:{{{key.hex()}}}:{part}" for part in _Names._fields))


def _head(fields: list[bytes | None]) -> Head:
    generation, *numbers = fields
    head = Head(generation, *(int(number or 0) for number in numbers)) if generation else Head()
    check_version(head.version)
    return head
