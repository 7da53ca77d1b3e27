"""One model in one study, through the runner that the workflow uses."""

from metagauge.config.schema import Config, General
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import run_protocol
from metagauge.pipeline.trial_files import trials_frame


def asked(study, run, stores, send=True, items=None, others=()):
    """The trials as the workflow would table them, and what the session used."""
    model = run.model
    general = General(seed=run.seed, size=run.size, resamples=run.resamples)
    assistants = {other.name: other for other in others}
    config = Config(general, {model.name: model}, {study: run.settings}, assistants)
    items = items or make_items(config, model.name, study)
    trials, usage = run_protocol(config, model.name, study, items, send, stores)
    return trials_frame(trials, study, model.origin, model.name, model.confidence_turn), usage
