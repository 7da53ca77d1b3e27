"""Battery trials of simulated and scripted models, made once for all the tests."""

import tempfile
from functools import cache
from pathlib import Path

from metagauge.core.study import Run
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.studies.battery.metrics.model import model_rows
from metagauge.studies.battery.study import BatterySettings
from tests.exported import table
from tests.running import asked

RESAMPLES = 300


def run_of(observer, size="standard", settings=None, **model):
    model = SimulatedSettings(**{"name": observer, "model": observer, **model})
    return Run(settings or BatterySettings(), model, size, resamples=RESAMPLES)


def ask(run, stores, send=True):
    return asked("battery", run, stores, send)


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
