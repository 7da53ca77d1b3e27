"""Calls the user's function with the messages so far. What it returns is the reply."""

import asyncio
import inspect
import os
import pkgutil
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from metagauge.core import layout
from metagauge.models.exchange import ModelStoppedError, Reply, Request, RequestFailedError
from metagauge.models.providers.python.calls import CALLER, call_in
from metagauge.models.providers.python.settings import PythonSettings
from metagauge.replies.reasoning import split_reasoning


class PythonProvider:
    def __init__(self, model: PythonSettings) -> None:
        self._model = model
        self._function = model.function
        self._slots = asyncio.Semaphore(model.concurrency)
        self._threads = ThreadPoolExecutor(model.concurrency)
        self._halted: str | None = None

    async def complete(self, request: Request) -> Reply:
        async with self._slots:
            if self._halted:
                raise ModelStoppedError(self._halted)
            if isinstance(self._function, str):
                self._function = await self._in_thread(partial(_imported, self._function))
            messages = [message._asdict() for message in request.conversation]
            started = time.monotonic()
            try:
                said = await self._answer(self._function, messages)
            except Exception as error:
                raise RequestFailedError(f"{self._model.reference} raised {_told(error)}") from None
        if not isinstance(said, str):
            raise RequestFailedError(
                f"{self._model.reference} returned a {type(said).__name__}, not the reply's text."
            )
        text, reasoning = split_reasoning(said)
        return Reply(
            text,
            "ok" if text else "empty",
            reasoning,
            raw=said,
            model_version=self._model.version or "",
            seconds=time.monotonic() - started,
        )

    def halt(self, cause: str) -> None:
        self._halted = cause

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _answer(self, function: Any, messages: list[dict[str, str]]) -> Any:
        call = partial(function, messages)
        said = call() if inspect.iscoroutinefunction(function) else await self._in_thread(call)
        return await said if inspect.isawaitable(said) else said

    async def _in_thread(self, call: Callable[[], Any]) -> Any:
        """One at a time, calls run in the user's own thread, as an SQLite connection needs."""
        caller = CALLER.get() if self._model.concurrency == 1 else None
        return await asyncio.wrap_future(
            call_in(caller, call) if caller else self._threads.submit(call)
        )


def _imported(reference: str) -> Any:
    """The study's folder is searched too, as if Python had been started there."""
    folder = str(layout.path().absolute())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        return pkgutil.resolve_name(reference)
    except Exception as error:
        raise ModelStoppedError(
            f"`function: {reference}` cannot be imported: {_told(error)}"
        ) from None


def _told(error: Exception) -> str:
    """The message goes to logs and reports, and a vendor's client may have quoted its key."""
    text = f"{type(error).__name__}: {error}"
    for name, value in os.environ.items():
        if len(value) >= 8 and re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
            text = text.replace(value, "[key]")
    return text[:500]
