"""Runs MIRROR on a simulated or scripted model, as the workflow does."""

from dataclasses import dataclass
from functools import cache, cached_property

import pandas as pd

from metagauge.core.study import Run
from metagauge.models.exchange import Reply
from metagauge.models.providers.simulated.provider import SimulatedProvider
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.usage import Usage
from metagauge.studies.mirror.metrics.model import model_rows
from metagauge.studies.mirror.protocol.items import make_items
from metagauge.studies.mirror.study import MirrorSettings
from tests import running
from tests.exported import table

WEAK = ("spatial", "temporal", "logical", "procedural")


def observer(kind="calibrated", **more):
    """Right about one time in three in the `WEAK` domains, and nine in ten elsewhere."""
    settings = {"name": kind, "d_prime": 3.5, "domain_d_prime": dict.fromkeys(WEAK, 0.5)}
    return SimulatedSettings(model=kind, levels=(1, 2), **settings | more)


@cache
def items_for(size, settings):
    return make_items(Run(settings, observer(), size))


@dataclass
class Result:
    run: Run
    trials: pd.DataFrame
    usage: Usage

    @cached_property
    def rows(self):
        return model_rows(self.trials.drop(columns="transcript"), self.run)

    @property
    def metrics(self):
        return table(self.rows, "mirror", "simulated", self.run.model.name)

    def __call__(self, metric, where="all"):
        (found,) = (
            row.estimate for row in self.rows if (row.metric, str(row.slice)) == (metric, where)
        )
        return found

    def calls(self, condition):
        return self.trials[self.trials["condition"] == condition]


def run_mirror(folder, model, size="smoke", send=True, others=(), resamples=200, **settings):
    run = Run(MirrorSettings(**settings), model, size, resamples=resamples)
    items = items_for(size, run.settings)
    return Result(run, *running.asked("mirror", run, folder, send, items, others))


def script(monkeypatch, reply):
    """Every model's replies come from `reply(model, request)`, or from its observer on None."""
    asked = []

    class Scripted:
        def __init__(self, model):
            self.model = model

        async def complete(self, request):
            asked.append((self.model, request))
            text = reply(self.model, request)
            if text is None:
                return await SimulatedProvider(self.model).complete(request)
            return text if isinstance(text, Reply) else Reply(text)

        async def close(self):
            pass

    monkeypatch.setattr("metagauge.models.providers.simulated.provider.SimulatedProvider", Scripted)
    return asked


def labels(request):
    return [line.label for line in request.expected.lines]


def right_answer(item):
    return item.labels[item.letters.index(item.key)] if item.options else item.key
