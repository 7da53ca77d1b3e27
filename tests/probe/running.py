"""Run the protocol on a simulated observer, through a real session."""

from metagauge.core.study import Run
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.pipeline.trial_files import trials_frame
from metagauge.studies.probe.study import ProbeSettings
from tests.running import asked

NO_TRIALS = trials_frame([], "probe", "queried", "", "same")


def run_of(observer="ideal", size="standard", settings=None, resamples=300, **model):
    model = SimulatedSettings(**{"name": observer, "model": observer, **model})
    return Run(settings or ProbeSettings(), model, size, 0, resamples)


def conducted(run, store, send=True):
    return asked("probe", run, store, send)[0]
