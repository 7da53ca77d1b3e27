"""Jobs that cannot send run in forks of one process, which has made their imports once.

A job in an interpreter of its own spends about a second on imports, and most jobs take less than
that. A fork is still a process of its own, so jobs run side by side and share no state.
"""

import atexit
import pickle
import socket
import subprocess
import sys
import threading
from functools import cache
from typing import Any

DONE, FAILED = b".", b"!"
_STARTING = threading.Lock()


class JobError(Exception):
    """The job has already said why."""


def work(stage: str, log: Any, config: str, *arguments: object) -> None:
    """Call `metagauge.<stage>` with the config and the arguments. `stage` is `module:function`."""
    ours, theirs = socket.socketpair()
    with ours:
        with _STARTING, theirs:
            socket.send_fds(_parent(), [b"."], [theirs.fileno()])
        ours.sendall(pickle.dumps((f"metagauge.{stage}", log[0], config, arguments)))
        answer = ours.recv(1)
    if answer == FAILED:
        raise JobError(f"The job failed. Its log is {log[0]}.")
    if answer != DONE:
        raise ChildProcessError("The job was interrupted or killed, perhaps for lack of memory.")


def drop_rate_limit(scheduler: Any) -> None:
    """Under a limit, each job that ends has Snakemake plan the waiting ones anew every second.

    Its default of 100 jobs a second is never reached. A lower one is the user's, and stays.
    """
    limit = getattr(scheduler, "job_rate_limiter", None)
    if limit and limit.max_jobs >= 100 * limit.timespan:
        scheduler.job_rate_limiter = None


@cache
def _parent() -> socket.socket:
    """The process that forks. It ends when this socket closes, as it does with our death."""
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-P", "-m", "metagauge.workflow.forking", str(theirs.fileno())]
    with theirs:
        process = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)
    atexit.register(process.wait)  # so that `time` counts the jobs
    atexit.register(ours.close)
    return ours
