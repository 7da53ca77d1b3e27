"""How a plain function is handed to the thread that called `metagauge.run`."""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Any

Call = Callable[[bool], None]
"""Given False, it gives up without calling the function."""
CALLER: ContextVar[SimpleQueue[Call | None] | None] = ContextVar("caller", default=None)


def call_in(calls: SimpleQueue[Call | None], function: Callable[[], Any]) -> Future[Any]:
    future: Future[Any] = Future()

    def call(wanted: bool) -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            if wanted:
                future.set_result(function())
        except Exception as error:
            future.set_exception(error)
        finally:
            if not future.done():  # after Ctrl-C no reply will come, so nobody should wait for one
                future.set_exception(InterruptedError("the run was interrupted"))

    calls.put(call)
    return future
