"""Ask one model what a study needs, and record how that went."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from collections.abc import Coroutine
from typing import Any

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.models.dry_run import DryRunSession
from metagauge.models.session import Session
from metagauge.models.usage import Usage
from metagauge.pipeline.lifeline import run_is_over
from metagauge.pipeline.progress import Progress, warnings_shown
from metagauge.pipeline.retries import ask_for_retry
from metagauge.pipeline.runner import fill_store

INTERRUPTED = 130
WATCH_SECONDS = 0.05


def query(config: Config, model: str, study: str, items: list[Item]) -> None:
    """Fill the store. A query that ends early still succeeds, and the next run resumes it."""
    try:
        with warnings_shown():
            usage = asyncio.run(until_stopped(fill(config, model, study, items)))
    except (KeyboardInterrupt, asyncio.CancelledError):
        print(f"{model}, {study}: interrupted. Every reply that arrived is kept.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    record_query(model, study, usage)


def record_query(model: str, study: str, usage: Usage) -> None:
    counts, status = usage.counts, layout.output(layout.QUERY, model=model, study=study)
    summary = {"failed": counts["failed"], "problem": usage.problem, "sent": counts["sent"]}
    try:
        if counts["failed"]:
            print(f"{model}, {study}: {usage.problem}", file=sys.stderr)
            ask_for_retry(model, study)
        status.write_text(json.dumps(summary | {"damage": usage.damage}))
    except OSError as error:
        raise UserError(
            usage.problem or f"{status} cannot be written: {error.strerror}."
        ) from error


async def fill(config: Config, model: str, study: str, items: list[Item]) -> Usage:
    settings, others = config.models[model], config.others(study)
    session = Session(settings, layout.path(layout.STORES), others=others)
    rehearsal = DryRunSession(settings, layout.path(layout.STORES), others=others)
    priced = settings.pricing is not None
    progress = Progress(f"{model}, {study}", session.usage, priced)

    async def count_requests() -> int:
        await fill_store(rehearsal, config, study, items)
        return rehearsal.counts[model]["missing"]

    # The rehearsal opens the store now, so that it does not see what this query adds.
    async with session, rehearsal:
        shown = asyncio.create_task(progress.show(count_requests))
        try:
            await fill_store(session, config, study, items)
        finally:
            shown.cancel()
            progress.finish()
    return session.usage


async def until_stopped(work: Coroutine[Any, Any, Usage]) -> Usage:
    """SIGTERM to the job or to its run, or the run's death, acts as Ctrl-C does."""
    task, parent = asyncio.create_task(work), os.getppid()

    def stop() -> None:
        # Only once, or the replies in flight would be dropped when a whole group is signalled.
        if not task.cancelling():
            task.cancel()

    async def watch() -> None:
        while os.getppid() == parent and not run_is_over():
            await asyncio.sleep(WATCH_SECONDS)
        stop()

    if run_is_over():
        stop()
    with contextlib.suppress(RuntimeError):  # only the main thread can catch signals
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop)
    watcher = asyncio.create_task(watch())
    try:
        return await task
    finally:
        watcher.cancel()
