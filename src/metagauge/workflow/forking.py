"""The process behind `workers`. It is sent a socket for each job, and answers on it."""

import gc
import os
import pickle
import pkgutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from metagauge.workflow.workers import DONE, FAILED

SHARED = ("pipeline", "report", "studies", "items")
BACKENDS = ("matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf")
SOME_CONFIG = '{"models": [{"name": "m", "provider": "simulated", "model": "noisy"}]}'
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def serve(requests: socket.socket) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the run and its jobs
    os.environ.update(dict.fromkeys(THREADS, "1"))
    gc.disable()
    if sys.platform == "linux":  # elsewhere, system libraries do not survive a fork
        _import_all()
    gc.freeze()
    while sockets := socket.recv_fds(requests, 1, 1)[1]:
        if not os.fork():
            requests.close()
            _do_job(socket.socket(fileno=sockets[0]))
        os.close(sockets[0])
        _reap(os.WNOHANG)
    _reap(0)
    os._exit(0)


def _import_all() -> None:
    names = ["metagauge.workflow.job", *BACKENDS]
    for folder in (Path(__file__).parents[1] / name for name in SHARED):
        files = (file.relative_to(folder.parents[1]) for file in sorted(folder.rglob("*.py")))
        names += [".".join(file.with_suffix("").parts) for file in files if file.stem != "__init__"]
    for name in names:
        with suppress(Exception):  # only a job that needs the module should fail
            import_module(name)
    with suppress(Exception):  # a first config has every installed package searched for plugins
        import_module("metagauge.config.load").parse_excerpt(SOME_CONFIG)


def _do_job(run: socket.socket) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        gc.enable()
        stage, log, excerpt, arguments = pickle.load(run.makefile("rb"))
        with import_module("metagauge.workflow.job").job(log, excerpt) as config:
            pkgutil.resolve_name(stage)(config, *arguments)
        sys.stdout.flush()
        run.sendall(DONE)
    except SystemExit as error:
        print(error, file=sys.stderr)
        run.sendall(FAILED)
    except Exception:
        traceback.print_exc()
        run.sendall(FAILED)
    finally:
        os._exit(0)  # taking the interpreter apart would cost as much as a small job


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
