"""How a plain function is handed to the thread that called `metagauge.run`."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Any

Call = Callable[[], None]
CALLER: ContextVar[SimpleQueue[Call | None] | None] = ContextVar("caller", default=None)


def call_in(calls: SimpleQueue[Call | None], function: Callable[[], Any]) -> Future[Any]:
    future: Future[Any] = Future()

    def call() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

    calls.put(call)
    return future
