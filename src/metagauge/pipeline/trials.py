"""From stored replies to trials. This stage cannot send, so parsing again costs nothing."""

import json

from metagauge.checks.versions import version_caveats
from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.advice import too_few_errors
from metagauge.pipeline.items import read_items
from metagauge.pipeline.recording import Recorder
from metagauge.pipeline.retries import ask_for_retry
from metagauge.pipeline.runner import run_protocol
from metagauge.pipeline.trial_files import trials_frame, write_trials

_SPLIT = "The pooled rows carry a warning, and each version has rows of its own."


def make_trials(config: Config, model: str, study: str) -> None:
    settings, items = config.models[model], read_items(model, study)
    recorder = Recorder(items)
    rows, used = run_protocol(config, model, study, items, send=False, opened=recorder.session)
    trials = trials_frame(rows, study, settings.origin, model, settings.confidence_turn)
    write_trials(trials, layout.path(layout.TRIALS, model=model, study=study))
    if used.counts["failed"]:
        ask_for_retry(model, study)
    notices = [
        *used.damage,
        *used.warnings,
        *too_few_errors(trials, study, config.run(model, study), items),
        *(f"It {caveat}. {_SPLIT}" for caveat in version_caveats(trials)),
    ]
    if changes := used.changed_decisions:
        notices.append(
            f"{len(changes)} stored decisions that later prompts rest on would now be taken"
            f" otherwise ({changes[0][:200]}). The stored ones were kept; `redo_decisions: true` on"
            " this model asks those turns again."
        )
    usage = layout.output(layout.USAGE, model=model, study=study)
    status = {"counts": used.counts, "bills": used.bills, "grading": used.grading}
    status |= {"notices": notices, "asked": recorder.record()}
    usage.write_text(json.dumps(status, sort_keys=True))
