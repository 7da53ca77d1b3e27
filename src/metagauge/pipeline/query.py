"""Run a study's protocol against one model."""

import asyncio
import contextlib
import json
import os
import signal
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.core.item import Item
from metagauge.core.layout import STORES
from metagauge.core.study import all_studies
from metagauge.errors import UserError
from metagauge.models.dry_run import DryRunSession
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.session import Session
from metagauge.models.usage import Usage
from metagauge.pipeline.locks import model_turn
from metagauge.pipeline.progress import Progress, warnings_shown
from metagauge.pipeline.retries import ask_for_retry
from metagauge.studies.trial import Trial

INTERRUPTED = 130


async def every_repeat(
    session: Session, config: Config, study: str, items: list[Item]
) -> AsyncIterator[list[Trial]]:
    run = config.run(session.model.name, study)
    protocol = all_studies()[study].module("protocol")
    for repeat in range(run.model.repeats):
        session.repeat = repeat
        trials: list[Trial] = await protocol.run_protocol(session, items, run)
        for trial in trials:
            trial["repeat"] = repeat
        yield trials


async def fill_store(session: Session, config: Config, study: str, items: list[Item]) -> None:
    """Run the protocol for its requests alone."""
    async for trials in every_repeat(session, config, study, items):
        trials.clear()


def run_protocol(
    config: Config, model: str, study: str, items: list[Item], send: bool
) -> tuple[list[Trial], Usage]:
    """Every repeat of the protocol. With `send` off, replies come from the store alone."""

    async def collect() -> tuple[list[Trial], Usage]:
        async with Session(config.models[model], STORES, send, config.others(study)) as session:
            repeats = every_repeat(session, config, study, items)
            trials = [trial async for trials in repeats for trial in trials]
        return trials, session.usage

    return asyncio.run(collect())


def query(config: Config, model: str, study: str, items: list[Item], status: Path) -> None:
    """Fill the store. A query that ends early still succeeds, and the next run resumes it."""
    hosted = isinstance(config.models[model], HostedSettings)
    try:
        with warnings_shown(), model_turn(model) if hosted else contextlib.nullcontext():
            usage = asyncio.run(_fill(config, model, study, items))
    except (KeyboardInterrupt, asyncio.CancelledError):
        print(f"{model}, {study}: interrupted. Every reply that arrived is kept.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    counts = usage.counts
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


async def _fill(config: Config, model: str, study: str, items: list[Item]) -> Usage:
    settings, others = config.models[model], config.others(study)
    session = Session(settings, STORES, others=others)
    rehearsal = DryRunSession(settings, STORES, others=others)
    priced = isinstance(settings, HostedSettings) and settings.prices is not None
    progress = Progress(f"{model}, {study}", session.usage, priced)

    async def count_requests() -> int:
        await fill_store(rehearsal, config, study, items)
        return rehearsal.counts[model]["missing"]

    # The rehearsal opens the store now, so that it does not see what this query adds.
    async with session, rehearsal:
        work = asyncio.create_task(fill_store(session, config, study, items))
        beside = [
            asyncio.create_task(progress.show(count_requests)),
            asyncio.create_task(_stop_when_told(work)),
        ]
        try:
            await work
        finally:
            for task in beside:
                task.cancel()
            progress.finish()
    return session.usage


async def _stop_when_told(work: asyncio.Task[None]) -> None:
    """A scheduler's SIGTERM, or the death of the run, ends a query as Ctrl-C does."""
    with contextlib.suppress(RuntimeError):  # only the main thread can catch signals
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, work.cancel)
    parent = os.getppid()
    while os.getppid() == parent:
        await asyncio.sleep(0.5)
    work.cancel()
