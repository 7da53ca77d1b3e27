"""Locks that the kernel drops with their process, so that none outlives a kill."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

LOCKS = Path(".snakemake/metagauge")
SNAKEMAKE_LOCKS = Path(".snakemake/locks")


def clear_stale_locks() -> None:
    """Remove Snakemake's lock files unless a run in this folder is alive, and join the living."""
    with contextlib.suppress(OSError):  # without locks, Snakemake's own advice has to do
        LOCKS.mkdir(parents=True, exist_ok=True)
        alive = os.open(LOCKS / "runs", os.O_RDWR | os.O_CREAT)  # open until the process ends
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for stale in SNAKEMAKE_LOCKS.glob("*.lock"):
                stale.unlink()
        fcntl.flock(alive, fcntl.LOCK_SH)


@contextlib.contextmanager
def model_turn(model: str) -> Iterator[None]:
    """A hosted model's jobs take turns.

    So its `concurrency` and `budget` hold exactly, and no two jobs buy the same reply. Where the
    file system has no locks they run together, which the store allows.
    """
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            LOCKS.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context((LOCKS / f"{model}.lock").open("a"))
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
