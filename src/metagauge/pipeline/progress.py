"""How far a query is: a line redrawn on a terminal, plain lines anywhere else."""

import asyncio
import contextlib
import fcntl
import logging
import os
import shutil
import sys
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta

from metagauge.models.usage import Usage

QUIET_SECONDS = 3.0
TICK_SECONDS = 0.5
LINE_SECONDS = 20.0
RATE_SECONDS = 60.0
BAR = 12
ERASE = "\r\x1b[K"


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(f"{ERASE * _on_terminal()}Warning: {record.getMessage()}\n")


@contextlib.contextmanager
def warnings_shown() -> Iterator[None]:
    """The package's warnings, each on a line of its own whatever is being redrawn."""
    package, handler = logging.getLogger("metagauge"), _Warnings(logging.WARNING)
    package.addHandler(handler)
    try:
        yield
    finally:
        package.removeHandler(handler)


class Progress:
    def __init__(self, label: str, usage: Usage, priced: bool) -> None:
        self._label = label
        self._tally = usage
        self._priced = priced
        self._total: int | None = None
        self._start = time.monotonic()
        self._marks = deque([(self._start, 0)], maxlen=int(RATE_SECONDS / TICK_SECONDS))
        self._printed: float | None = None
        self._terminal: int | None = None

    async def show(self, count_requests: Callable[[], Awaitable[int]]) -> None:
        """Run until cancelled. The requests are counted only once the query proves long."""
        await asyncio.sleep(QUIET_SECONDS)
        counting = asyncio.ensure_future(count_requests())
        try:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                if counting.done() and not counting.exception():
                    self._total = counting.result()
                self._tick()
        finally:
            counting.cancel()

    def finish(self) -> None:
        if self._terminal is not None:
            _say(ERASE)
            os.close(self._terminal)
        sent, seconds = self._tally.counts["sent"], time.monotonic() - self._start
        if sent and (self._priced or self._printed is not None):
            _say(f"{self._label}: {sent:,} replies in {_span(seconds)}{self._spent()}\n")

    def _tick(self) -> None:
        now, sent = time.monotonic(), self._tally.counts["sent"]
        self._marks.append((now, sent))
        if not sent and not self._total and not self._tally.waiting:
            return  # a replay
        if self._has_terminal():
            self._printed = now
            _say(ERASE + self._line(bar=True)[: shutil.get_terminal_size().columns - 1])
        elif self._printed is None or now - self._printed >= LINE_SECONDS:
            self._printed = now
            _say(f"{ERASE * _on_terminal()}{self._line(bar=False)}\n")

    def _line(self, bar: bool) -> str:
        if self._tally.waiting:
            waited = _span(time.monotonic() - self._start)
            return f"{self._label}: {self._tally.waiting}, {waited} so far{self._spent()}"
        (then, earlier), (now, sent) = self._marks[0], self._marks[-1]
        rate = (sent - earlier) / (now - then)
        failed = self._tally.counts["failed"] - self._tally.deferred
        pace = f"{rate:.1f}/s" if rate >= 1 else f"{60 * rate:.1f}/min"
        rest = f", {failed:,} failed" * bool(failed) + f", {pace}{self._spent()}"
        if not self._total:
            return f"{self._label}: {sent:,} replies{rest}"
        total = max(self._total, sent + failed)  # an estimate, where turns depend on replies
        drawn = f"[{'#' * (BAR * sent // total):<{BAR}}] " * bar
        left = f", {_span((total - sent - failed) / rate)} left" if rate else ""
        return f"{self._label}: {drawn}{sent:,}/{total:,}{rest}{left}"

    def _spent(self) -> str:
        spent = self._tally.spent
        return f", {spent:,.{2 if spent >= 1 else 4}f} spent" if self._priced else ""

    def _has_terminal(self) -> bool:
        """Jobs share a terminal, so one at a time may redraw its last line."""
        if self._terminal is None and _on_terminal():
            with contextlib.suppress(OSError), contextlib.ExitStack() as unless_locked:
                terminal = os.open(os.ttyname(sys.stderr.fileno()), os.O_WRONLY | os.O_NOCTTY)
                unless_locked.callback(os.close, terminal)
                fcntl.flock(terminal, fcntl.LOCK_EX | fcntl.LOCK_NB)
                unless_locked.pop_all()
                self._terminal = terminal
        return self._terminal is not None


def _on_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _say(text: str) -> None:
    with contextlib.suppress(OSError):  # a closed pipe is no reason to stop
        print(text, end="", file=sys.stderr, flush=True)


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
