"""Run the protocol on a simulated observer, through a real session."""

import asyncio

from metagauge.core.study import Run
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.session import Session
from metagauge.pipeline.trial_files import trials_frame
from metagauge.studies.probe import protocol
from metagauge.studies.probe.study import ProbeSettings

NO_TRIALS = trials_frame([], "probe", "queried", "", "same")


def run_of(observer="ideal", size="standard", settings=None, resamples=300, **model):
    model = SimulatedSettings(**{"name": observer, "model": observer, **model})
    return Run(settings or ProbeSettings(), model, size, 0, resamples)


def conducted(run, store, send=True):
    async def repeats():
        rows, items = [], protocol.make_items(run)
        async with Session(run.model, store, send) as session:
            for repeat in range(run.model.repeats):
                session.repeat = repeat
                trials = await protocol.run_protocol(session, items, run)
                rows += [trial | {"repeat": repeat} for trial in trials]
        return rows

    model = run.model
    return trials_frame(
        asyncio.run(repeats()), "probe", model.origin, model.name, model.confidence_turn
    )
