"""How a query learns that its run was told to stop, or has died.

On SIGTERM Snakemake waits for its jobs and tells them nothing, so they would go on spending. The
run therefore keeps a locked file, which it removes at the signal and which its death unlocks.
"""

import atexit
import contextlib
import fcntl
import os
import secrets
import signal
import socket
import threading
from pathlib import Path

from metagauge.pipeline.locks import LIFELINE_SUFFIX, LOCKS

VARIABLE = "METAGAUGE_LIFELINE"


def hold_lifeline() -> None:
    """In the run's own process, before it starts any job."""
    os.environ.pop(VARIABLE, None)
    path = (LOCKS / f"{secrets.token_hex(8)}{LIFELINE_SUFFIX}").absolute()
    try:
        file = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)  # open until the process ends
    except OSError:
        return
    atexit.register(path.unlink, missing_ok=True)
    machine = ""
    with contextlib.suppress(OSError):  # a file system without locks
        fcntl.flock(file, fcntl.LOCK_EX)
        machine = socket.gethostname()
    os.environ[VARIABLE] = f"{machine} {path}"
    _cut_at_sigterm(path)


def run_is_over() -> bool:
    """In a job."""
    machine, _, path = os.environ.get(VARIABLE, "").partition(" ")
    if not path:
        return False
    try:
        with Path(path).open("rb") as file:
            # Some shared file systems keep a lock to the machine that took it.
            if machine != socket.gethostname():
                return False
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return True


def _cut_at_sigterm(path: Path) -> None:
    """Snakemake sets its handler later, in the place of any of ours. A wake-up pipe stays."""
    if threading.current_thread() is not threading.main_thread():
        return
    signals, sink = os.pipe()
    os.set_blocking(sink, False)
    if (taken := signal.set_wakeup_fd(sink)) != -1:  # by a program that embeds Snakemake
        signal.set_wakeup_fd(taken)
        return

    def watch() -> None:
        while signal.SIGTERM not in os.read(signals, 64):
            pass
        path.unlink(missing_ok=True)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
