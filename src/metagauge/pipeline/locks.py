"""Locks that the kernel drops with their process, so that none outlives a kill."""

import contextlib
import fcntl
import os
from pathlib import Path

LOCKS = Path(".snakemake/metagauge")
SNAKEMAKE_LOCKS = Path(".snakemake/locks")
LIFELINE_SUFFIX = ".lifeline"


def clear_stale_locks() -> None:
    """Remove Snakemake's lock files unless a run in this folder is alive, and join the living."""
    with contextlib.suppress(OSError):  # without locks, Snakemake's own advice has to do
        LOCKS.mkdir(parents=True, exist_ok=True)
        alive = os.open(LOCKS / "runs", os.O_RDWR | os.O_CREAT)  # open until the process ends
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for stale in (*SNAKEMAKE_LOCKS.glob("*.lock"), *LOCKS.glob(f"*{LIFELINE_SUFFIX}")):
                stale.unlink()
        fcntl.flock(alive, fcntl.LOCK_SH)
