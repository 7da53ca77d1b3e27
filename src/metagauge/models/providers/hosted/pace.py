"""One account's rate limit, shared through a small file by every process of the user."""

import asyncio
import contextlib
import fcntl
import hashlib
import logging
import os
import random
import struct
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

LONGEST_PAUSE = 300.0
_STATE = struct.Struct("<dd")  # when the last request left; until when all wait

log = logging.getLogger(__name__)


class Pace:
    def __init__(self, account: str, requests_per_minute: float | None) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0.0
        self._queue = asyncio.Lock()
        name = hashlib.sha256(account.encode()).hexdigest()[:16]
        try:
            folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "metagauge"
            folder.mkdir(parents=True, exist_ok=True)
            self._file = os.open(folder / f"{name}.pace", os.O_RDWR | os.O_CREAT, 0o600)
        except (OSError, RuntimeError) as error:
            if self._interval:
                log.warning(f"requests_per_minute holds for each job alone: {error}")
            self._file, private = tempfile.mkstemp()
            Path(private).unlink()

    async def turn(self, sleep: Callable[[float], Awaitable[None]]) -> None:
        """Return when a request may leave. No turn is booked ahead, so a kill wastes none."""
        async with self._queue:
            while (wait := self._take()) > 0:
                # The jitter keeps one process from always winning.
                await sleep(wait + random.uniform(0, min(0.005, self._interval / 20)))

    def pause(self, seconds: float) -> None:
        with self._locked():
            last, until = self._read()
            self._write(last, max(until, time.time() + seconds))

    def close(self) -> None:
        os.close(self._file)

    def _take(self) -> float:
        if not self._interval:
            return self._read()[1] - time.time()
        with self._locked():
            last, until = self._read()
            now, due = time.time(), max(last + self._interval, until)
            if now >= due:
                # Timers fire late. Counting from the due time keeps that from lowering the rate.
                self._write(due if now - due < min(self._interval, 0.02) else now, until)
            return due - now

    def _read(self) -> tuple[float, float]:
        state = os.pread(self._file, _STATE.size, 0)
        last, until = _STATE.unpack(state) if len(state) == _STATE.size else (0.0, 0.0)
        horizon = time.time() + 2 * LONGEST_PAUSE  # beyond it, a clock was wrong
        return (last if last < horizon else 0.0), (until if until < horizon else 0.0)

    def _write(self, last: float, until: float) -> None:
        with contextlib.suppress(OSError):  # on a full disk, the server's 429s still set the pace
            os.pwrite(self._file, _STATE.pack(last, until), 0)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        with contextlib.suppress(OSError):  # a file system without locks
            fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                fcntl.flock(self._file, fcntl.LOCK_UN)
