"""Gathers waiting requests into batches for a model in this process."""

import asyncio
import gc
import getpass
import hashlib
import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from metagauge.models.exchange import ModelStoppedError, Reply, Request
from metagauge.models.providers.local.settings import LocalSettings

if TYPE_CHECKING:
    from metagauge.models.providers.local.engine import Engine

Waiting = list[tuple[Request, asyncio.Future[Reply]]]


def memory_lock() -> FileLock:
    """Held while a model is loaded. Jobs that were given different GPUs do not share it."""
    owner = f"{getpass.getuser()} {os.environ.get('CUDA_VISIBLE_DEVICES', '')}"
    name = f"metagauge-model-{hashlib.sha256(owner.encode()).hexdigest()[:12]}.lock"
    return FileLock(Path(tempfile.gettempdir()) / name)


class LocalProvider:
    def __init__(self, settings: LocalSettings) -> None:
        self._settings = settings
        self._lock = memory_lock()
        self._engine: Engine | None = None
        self._waiting: Waiting = []
        self._server: asyncio.Task[None] | None = None

    async def complete(self, request: Request) -> Reply:
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._waiting.append((request, future))
        if self._server is None or self._server.done():
            self._server = asyncio.create_task(self._serve())
        return await future

    async def close(self) -> None:
        if self._server is not None:
            self._server.cancel()
        self._engine = None
        gc.collect()
        if "torch" in sys.modules:
            sys.modules["torch"].cuda.empty_cache()
        self._lock.release(force=True)

    async def _serve(self) -> None:
        batch: Waiting = []
        try:
            self._engine = self._engine or await self._load()
            while await self._settled():
                batch, self._waiting = self._waiting, []
                for place, result in self._engine.answer([request for request, _ in batch]):
                    _resolve(batch[place][1], result)
                    await asyncio.sleep(0)  # lets the reply be stored before the next pass
        except Exception as error:  # the callers must hear of it, or they would wait for ever
            batch, self._waiting = batch + self._waiting, []
            for _, future in batch:
                _resolve(future, _explained(error))

    async def _settled(self) -> bool:
        """Wait until every protocol has asked what it can, so that the batch is full."""
        count = -1
        while count != len(self._waiting):
            count = len(self._waiting)
            for _ in range(20):
                await asyncio.sleep(0)
        return count > 0

    async def _load(self) -> "Engine":
        if not (find_spec("torch") and find_spec("transformers")):
            raise ModelStoppedError(
                "some replies are not in the store, and asking a local model needs the `local`"
                ' extra: run `make local` in a clone, or `pip install ".[local]"` in the source.'
            )
        announced = False
        while not self._lock.is_locked:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                if not announced:
                    print(
                        f"{self._settings.name}: waiting for another local model", file=sys.stderr
                    )
                announced = True
                await asyncio.sleep(0.5)
        from metagauge.models.providers.local.engine import Engine

        return Engine(self._settings)


def _resolve(future: asyncio.Future[Reply], result: Reply | Exception) -> None:
    if future.done():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)


def _explained(error: Exception) -> Exception:
    if isinstance(error, ModelStoppedError):
        return error
    if "memory" in f"{type(error).__name__} {error}".lower():
        return ModelStoppedError("out of memory. Lower `concurrency`, or set `dtype: bfloat16`.")
    return ModelStoppedError(f"the model could not be run ({type(error).__name__}: {error})")
