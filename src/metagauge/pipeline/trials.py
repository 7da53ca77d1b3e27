"""From stored replies to trials. This stage cannot send, so parsing again costs nothing."""

import json
from collections.abc import Iterable

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.core.section import LEVELS
from metagauge.pipeline.retries import ask_for_retry
from metagauge.pipeline.runner import run_protocol
from metagauge.pipeline.trial_files import trials_frame, write_trials

ENOUGH_ERRORS = 10
"""With fewer, meta-d' is not fitted and the other measures of sensitivity are mostly noise."""


def make_trials(config: Config, model: str, study: str, items: list[Item]) -> None:
    settings = config.models[model]
    rows, used = run_protocol(config, model, study, items, send=False)
    trials = trials_frame(
        rows, study=study, origin=settings.origin, model=model, turn=settings.confidence_turn
    )
    write_trials(trials, layout.path(layout.TRIALS, model=model, study=study))
    if used.counts["failed"]:
        ask_for_retry(model, study)
    notices = [
        *used.damage,
        *used.warnings,
        *_too_few_errors(trials, settings.levels, items),
        *_changed_decisions(used.changed_decisions),
    ]
    usage = layout.output(layout.USAGE, model=model, study=study)
    usage.write_text(json.dumps({"counts": used.counts, "notices": notices}, sort_keys=True))


def _too_few_errors(trials: pd.DataFrame, levels: Iterable[int], items: list[Item]) -> list[str]:
    graded = trials[trials["correct"].notna()]
    asked = graded["item_id"].nunique()
    wrong = graded.loc[~graded["correct"], "item_id"].nunique()
    if wrong >= ENOUGH_ERRORS or wrong >= asked / 5:
        return []
    levelled = any(item.level is not None for item in items) and min(levels) < LEVELS[-1]
    advice = "Go higher in this model's `levels`, or ask" if levelled else "Ask"
    return [
        f"only {wrong} of {asked} items were answered wrongly, too few to measure whether the model"
        f" knows when it is wrong. {advice} more items."
    ]


def _changed_decisions(changes: list[str]) -> list[str]:
    if not changes:
        return []
    return [
        f"{len(changes)} stored decisions that later prompts rest on would now be taken otherwise"
        f" ({changes[0][:200]}). The stored ones were kept; `redo_decisions: true` on"
        " this model asks those turns again."
    ]
