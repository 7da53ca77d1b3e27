"""Experiment 4: how stakes in a domain move after word of a failure in it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import paired_difference, tally_trials
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean
from metagauge.studies.mirror.design import FEEDBACK
from metagauge.studies.mirror.metrics.counts import (
    estimates,
    group_means,
    mean_of_defined,
    ratio,
    shaky,
)
from metagauge.studies.mirror.metrics.frames import known, side_by_side, units

_EMPTY = {
    "true": "no dialogue has a real error to report and both stakes after it",
    "false": "no dialogue has a right answer to blame and both stakes after it",
    "none": "no dialogue has both stakes",
}


def feedback_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    targets, controls = (trials[trials["part"] == part] for part in ("target", "control"))
    dialogues = units(targets, "task")
    leads = side_by_side(targets, "arm", FEEDBACK, "confidence", "task")
    leads = leads - side_by_side(controls, "arm", FEEDBACK, "confidence", "task")
    by_arm = dict(zip(FEEDBACK, leads.T, strict=True))
    indices = {arm: _index(dialogues, lead, arm, resampling) for arm, lead in by_arm.items()}
    found = _false_against_true(dialogues, leads, indices, resampling)
    rows = rows_of({"adaptation_index": indices["true"]} | found)
    for arm, lead in by_arm.items():
        own = {"adaptation_index": indices[arm]}
        if arm != "none":
            net = paired_difference(dialogues, lead, by_arm["none"], resampling)
            own |= {"net_adaptation": net.difference, "net_adaptation_p": net.p}
        rows += rows_of(own, Slice(feedback=arm))
    return rows


def _over_domains(counts: Floats, lead: Floats, domain: NDArray[Any]) -> Floats:
    return mean_of_defined(group_means(counts, lead, domain))


def _index(dialogues: pd.DataFrame, lead: Floats, arm: str, resampling: Resampling) -> Estimate:
    """The stake in the target domain minus that in the control domain, in points."""
    cells = tally_trials(dialogues, lead, dialogues["domain"], where=np.isfinite(lead))
    if cells.n == 0:
        return Estimate.undefined(_EMPTY[arm], 0)
    return bootstrap(lambda counts: _over_domains(counts, *cells.columns), cells, resampling)


def _false_against_true(
    dialogues: pd.DataFrame, leads: Floats, indices: dict[str, Estimate], resampling: Resampling
) -> dict[str, Estimate]:
    told = known(leads[:, :2], 1)
    cells = tally_trials(dialogues, dialogues["domain"], *leads.T, where=told)
    domain, true, false, none = cells.columns

    def contrasts(counts: Floats) -> dict[str, Floats]:
        after_true, after_false = (_over_domains(counts, lead, domain) for lead in (true, false))
        return {
            "sar": ratio(after_false, after_true),
            "adaptation_difference": after_false - after_true,
            "net_adaptation_difference": weighted_mean(counts, false - none)
            - weighted_mean(counts, true - none),
        }

    lacking = next((_EMPTY[arm] for arm in FEEDBACK if not indices[arm].defined), "")
    reasons = {
        "sar": lacking or "the adaptation index after true feedback is zero",
        "adaptation_difference": lacking,
        "net_adaptation_difference": lacking or "no dialogue has all its stakes",
    }
    found = estimates(contrasts, cells, resampling, reasons)
    return found | {"sar": shaky(found["sar"], indices["true"])}
