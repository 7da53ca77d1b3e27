"""Ask one model what a study needs, and record how that went."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial
from typing import Any

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.models.dry_run import DryRunSession
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings
from metagauge.models.usage import Usage
from metagauge.pipeline.levels import pilot_record
from metagauge.pipeline.lifeline import run_is_over
from metagauge.pipeline.progress import Progress, warnings_shown
from metagauge.pipeline.regrading import check_grades
from metagauge.pipeline.retries import ask_for_retry
from metagauge.pipeline.runner import fill_store

INTERRUPTED = 130
WATCH_SECONDS = 0.05


def query(config: Config, model: str, study: str, items: list[Item]) -> None:
    """Fill the store. A query that ends early still succeeds, and the next run resumes it."""
    record_query(model, study, as_job(f"{model}, {study}", fill(config, model, study, items)))


def as_job(label: str, work: Coroutine[Any, Any, Usage]) -> Usage:
    """Send from a process of the workflow, which exits if it is told to stop."""
    try:
        with warnings_shown():
            return asyncio.run(until_stopped(work))
    except (KeyboardInterrupt, asyncio.CancelledError):
        print(f"{label}: interrupted. Every reply that arrived is kept.", file=sys.stderr)
        sys.exit(INTERRUPTED)


def record_query(model: str, study: str, usage: Usage) -> None:
    counts, status = usage.counts, layout.output(layout.QUERY, model=model, study=study)
    summary = {"failed": counts["failed"], "problem": usage.problem, "sent": counts["sent"]}
    try:
        if counts["failed"]:
            print(f"{model}, {study}: {usage.problem}", file=sys.stderr)
            ask_for_retry(model, study)
        status.write_text(json.dumps(summary | {"damage": usage.damage}))
    except OSError as error:
        unwritten = f"{status} cannot be written: {error.strerror}."
        raise UserError(usage.problem or unwritten) from error


async def fill(config: Config, model: str, study: str, items: list[Item]) -> Usage:
    check_grades(config.general.grades)
    settings = config.models[model]
    if problem := pilot_record(settings).get("problem"):
        # Nothing is bought at a level that may not be the one chosen in the end.
        return Usage(counts=Counter(failed=1), problem=problem)
    work = partial(fill_store, config=config, study=study, items=items)
    return await ask_model(settings, config.others(study), f"{model}, {study}", work)


async def ask_model(
    settings: ModelSettings,
    others: Mapping[str, ModelSettings],
    label: str,
    work: Callable[[Session], Awaitable[object]],
) -> Usage:
    """Send what `work` asks, and show its progress."""
    session = Session(settings, layout.path(layout.STORES), others=others)
    rehearsal = DryRunSession(settings, layout.path(layout.STORES), others=others)
    priced = settings.pricing is not None
    progress = Progress(label, session.usage, priced)

    async def count_requests() -> int:
        await work(rehearsal)
        return rehearsal.counts[settings.name]["missing"]

    # The rehearsal opens the store now, so that it does not see what this query adds.
    try:
        async with session, rehearsal:
            shown = asyncio.create_task(progress.show(count_requests))
            try:
                await work(session)
            finally:
                shown.cancel()
    finally:
        progress.finish()  # after an interrupt, replies arrive until the session has closed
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
