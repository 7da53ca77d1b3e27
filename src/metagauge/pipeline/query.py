"""Run a study's protocol against one model."""

import asyncio
import json
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.items.item import Item
from metagauge.models.session import Session, Tally
from metagauge.pipeline.layout import STORES
from metagauge.pipeline.retries import ask_for_retry
from metagauge.studies.contract import all_studies
from metagauge.studies.trial import Trial


def conduct(
    config: Config, model: str, study: str, items: list[Item], send: bool
) -> tuple[list[Trial], Tally]:
    """Every repeat of the protocol. With `send` off, replies come from the store alone."""
    run = config.run(model, study)
    protocol = all_studies()[study].module("protocol")

    async def repeats() -> tuple[list[Trial], Tally]:
        trials: list[Trial] = []
        async with Session(run.model, STORES, send, config.others(study)) as session:
            for repeat in range(run.model.repeats):
                session.repeat = repeat
                for trial in await protocol.conduct(session, items, run):
                    trial["repeat"] = repeat
                    trials.append(trial)
        return trials, session.tally

    return asyncio.run(repeats())


def query(config: Config, model: str, study: str, items: list[Item], status: Path) -> None:
    """Fill the store. A query that ends early still succeeds, and the next run resumes it."""
    _, tally = conduct(config, model, study, items, send=True)
    if tally.counts["failed"]:
        ask_for_retry(model, study)
    summary = {"failed": tally.counts["failed"], "problem": tally.problem}
    status.write_text(json.dumps(summary | {"sent": tally.counts["sent"]}))
