"""Run a coroutine to its end from ordinary code, also where a notebook's loop is running."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from metagauge.models.providers.python.calls import CALLER, Call

T = TypeVar("T")


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for the whole process, since the clients in a user's async function are bound to it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="metagauge", daemon=True).start()
    return loop


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """Meanwhile this thread runs the user's plain functions. Ctrl-C lets the work close first."""
    loop = _loop(os.getpid())
    calls: SimpleQueue[Call | None] = SimpleQueue()
    started: SimpleQueue[asyncio.Task[T]] = SimpleQueue()

    def start() -> None:
        CALLER.set(calls)
        task = loop.create_task(work)
        task.add_done_callback(lambda _: calls.put(None))
        started.put(task)

    loop.call_soon_threadsafe(start)
    task = started.get()
    try:
        for call in iter(calls.get, None):
            call(True)
    except BaseException:
        loop.call_soon_threadsafe(task.cancel)
        while not task.done() and (waiting := calls.get()):
            waiting(False)
        raise
    return task.result()
