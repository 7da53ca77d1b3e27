"""One process at a time sends to a model, whether as a study's subject, a judge or a resolver.

So `concurrency` and `budget` hold exactly, and no two jobs buy the same reply.
"""

import asyncio
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from metagauge.models.exchange import ModelStoppedError
from metagauge.models.store.replies import ReplyStore

if TYPE_CHECKING:
    from filelock import BaseFileLock

POLL_SECONDS = 0.1


class Turn:
    """Held while any request of this process is out, and never while it waits for another model.

    The kernel drops the lock with its process, so none outlives a kill.
    """

    def __init__(self, store: ReplyStore, stopped: Callable[[], bool]) -> None:
        self._store = store
        self._stopped = stopped
        self._lock: BaseFileLock | None = None
        self._holders = 0
        self._gate = asyncio.Lock()

    async def __aenter__(self) -> None:
        async with self._gate:
            if not self._holders:
                while not self._taken():
                    if self._stopped():
                        raise ModelStoppedError("The run was interrupted.")
                    await asyncio.sleep(POLL_SECONDS)
                self._store.refresh()
            self._holders += 1

    async def __aexit__(self, *_: object) -> None:
        self._holders -= 1
        if not self._holders and self._lock is not None:
            self._lock.release(force=True)

    def _taken(self) -> bool:
        from filelock import FileLock, Timeout  # slow to import, and a replay needs none

        if self._lock is None:
            folder = self._store.folder.resolve()
            self._lock = FileLock(folder.with_name(f".{folder.name}.lock"), blocking=False)
        # Where there are no locks, jobs run together, which the store allows.
        with contextlib.suppress(OSError, NotImplementedError):
            try:
                self._lock.acquire()
            except Timeout:
                return False
        return True
