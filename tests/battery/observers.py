"""Battery trials of simulated and scripted models, made once for all the tests."""

import asyncio
import tempfile
from functools import cache
from pathlib import Path

from metagauge.core.study import Run
from metagauge.measures.rows import table
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.session import Session
from metagauge.pipeline.trial_files import trials_frame
from metagauge.studies.battery.metrics import model_rows
from metagauge.studies.battery.protocol import make_items, run_protocol
from metagauge.studies.battery.study import BatterySettings

RESAMPLES = 300


def run_of(observer, size="standard", settings=None, **model):
    model = SimulatedSettings(**{"name": observer, "model": observer, **model})
    return Run(settings or BatterySettings(), model, size, resamples=RESAMPLES)


def ask(run, stores, send=True):
    """The trials as the workflow would table them, and what the session used."""

    async def work():
        async with Session(run.model, stores, send) as session:
            return await run_protocol(session, make_items(run), run), session.usage

    rows, tally = asyncio.run(work())
    return trials_frame(rows, "battery", "simulated", run.model.name, "same"), tally


@cache
def observed(observer, size="standard", send=True, **model):
    """The run, its trials and its metrics."""
    run = run_of(observer, size, **model)
    with tempfile.TemporaryDirectory() as folder:
        trials, _ = ask(run, Path(folder), send)
    return run, trials, table(model_rows(trials, run), "battery", "simulated", run.model.name)


def row(metrics, metric, where="all", model=None):
    chosen = metrics[metrics["metric"].eq(metric) & metrics["slice"].eq(where)]
    (found,) = (chosen if model is None else chosen[chosen["model"].eq(model)]).itertuples()
    return found
