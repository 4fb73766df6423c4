"""Writes live turns to a log that replays to the same result."""

import json
import logging
import os
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timezone
from io import FileIO
from pathlib import Path
from typing import Any

from habitstream.errors import InputError
from habitstream.session import checked_label
from habitstream.store.threads import WritingThread, is_exiting
from habitstream.update import Update

if sys.platform != "win32":
    import fcntl

MAX_WAITING_BYTES = 32 << 20  # about 100,000 turns
_RETRY_SECONDS = 0.5

logger = logging.getLogger("habitstream")


class Recorder:
    """Appends turns to a JSON Lines file that only its owner can read. Calls, threads and processes may share one.

    A thread does the writing, and a normal exit waits for it. A path that cannot be used raises `InputError` at once.

    Attributes:
        error: Why the file last failed, unless a turn has been written since.
        dropped: How many turns were lost, because the file failed for too long.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"Turns are recorded to a path, not to {type(path).__name__}.")
        self._path = Path(path).expanduser().absolute()
        try:
            _open(self._path).close()
        except OSError as error:
            raise InputError(f"Turns cannot be recorded to {path}: {error.strerror or error}.") from error
        self.error: str | None = None
        self.dropped = 0
        self._start_afresh()

    def write(
        self,
        update: Update,
        *,
        user: str | int | None = None,
        session: str | int | None = None,
        topic: str | int | None = None,
        id: str | int | None = None,
        settings: Iterable[tuple[str, Any]] = (),
    ) -> None:
        """Record the update that `end_turn` returned, without waiting for the disk. A turn with no words is left out.

        Give the `topic` and `id` that `end_turn` had, and a `session` that names the call. If the session may have been
        configured, give its `settings` as they were before `end_turn`.
        """
        if self._thread.closed:
            raise InputError("The Recorder is closed.")
        if not update.raw.strip():
            return
        record: dict[str, object] = {
            "text": update.raw,
            "user": checked_label(user, "user id"),
            "session": checked_label(session, "session"),
            "topic": checked_label(topic, "topic"),
            "id": checked_label(id, "turn id") or new_id(),
            "time": datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
            "pauses": update.pauses,
        }
        if configured := dict(settings):
            record["settings"] = configured
        # Half a surrogate pair comes out as its JSON escape.
        self._queue(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")

    def close(self) -> None:
        """Wait until the turns are written, or have failed once more."""
        if self._process != os.getpid():
            self._start_afresh()
        self._thread.close()

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start_afresh(self) -> None:
        """A forked process has no thread, and the turns that waited are its parent's to write."""
        self._thread = WritingThread("habitstream-record")
        self._waiting = bytearray()
        self._process = os.getpid()

    def _queue(self, line: bytes) -> None:
        if self._process != os.getpid():
            self._start_afresh()
        with self._thread.state:
            if len(self._waiting) + len(line) > MAX_WAITING_BYTES:
                self.dropped += 1
                self._report(self.error or "The disk is too slow.")
                return
            self._waiting += line
        self._thread.wake(self._keep_writing)

    def _keep_writing(self) -> None:
        while True:
            with self._thread.state:
                self._thread.linger_until(lambda: self._waiting)
                if not (lines := bytes(self._waiting)):
                    self._thread.finish()
                    return
            if self._is_done_with(lines):
                with self._thread.state:
                    del self._waiting[: len(lines)]

    def _is_done_with(self, lines: bytes) -> bool:
        last_try = self._thread.closed or is_exiting()
        try:
            _append(self._path, lines)
        except OSError as error:
            self._report(f"{error.strerror or error}.")
            with self._thread.state:
                if not last_try:
                    self._thread.state.wait_for(lambda: self._thread.closed, _RETRY_SECONDS)
                    return False
                self.dropped += lines.count(b"\n")
            logger.error("%s: %d turns were never recorded. %s", self._path, self.dropped, self.error)
        else:
            self.error = None
        return True

    def _report(self, reason: str) -> None:
        if reason != self.error:
            logger.warning("Turns cannot be recorded to %s: %s The call goes on.", self._path, reason)
        self.error = reason


Record = Recorder | str | os.PathLike[str] | None


def as_recorder(record: Record) -> Recorder | None:
    """Return what a `record=` argument names. A recorder holds no file open, so this one need not be closed."""
    return record if record is None or isinstance(record, Recorder) else Recorder(record)


def new_id() -> str:
    """Return an id for a call or a turn that has none."""
    return uuid.uuid4().hex[-12:]


def _open(path: Path) -> FileIO:
    """The file is opened for each write, so it may be rotated or deleted under a live process."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(FileIO(path, "a+", opener=lambda name, flags: os.open(name, flags, 0o600)))
        mode = os.fstat(file.fileno()).st_mode
        if not stat.S_ISREG(mode):
            raise OSError("it is not an ordinary file")
        file.seek(0)
        if file.read(64).decode("utf-8-sig", "replace").lstrip()[:1] not in ("", "{"):
            raise OSError("it holds something other than JSON Lines")
        if mode & 0o077:
            path.chmod(0o600)
        on_failure.pop_all()
    return file


def _append(path: Path, lines: bytes) -> None:
    """Add all the lines or none."""
    with _open(path) as file, _locked(file):
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            if file.read(1) != b"\n":
                lines = b"\n" + lines
        try:
            while lines:
                lines = lines[file.write(lines) :]
        except OSError:
            with suppress(OSError):
                file.truncate(size)
            raise


@contextmanager
def _locked(file: FileIO) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    fcntl.flock(file, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(file, fcntl.LOCK_UN)  # closing is not enough if a child was forked meanwhile
