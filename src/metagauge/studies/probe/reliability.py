"""Agreement against the paper's bar: between a model's repeats, or between a user's raters."""

from pathlib import Path

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.errors import UserError
from metagauge.files.table import UserTable, is_missing, listed, name_key, number_in, truth_in
from metagauge.files.table_file import read_table
from metagauge.stats.agreement import agreement
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.probe.correlates import plain
from metagauge.studies.probe.study import SCALES, TASKS, Task

ALPHA_BAR, AGREEMENT_BAR = 0.25, 0.90
_ITEM = ("item", "item_id", "unit", "unit_id", "id")
_RATER = ("rater", "rater_id", "coder", "judge", "annotator")
_LABEL = ("label", "rating", "score", "code", "verdict")
_TASK_NAMES = {name_key(name): task for task in TASKS for name in (task, *task.split("-"))}


def meets_bar(alpha: float, pairwise: float) -> bool:
    # Nine agreements in ten must not fall short by a rounding error.
    return round(alpha, 12) >= ALPHA_BAR and round(pairwise, 12) >= AGREEMENT_BAR


def retest_estimates(
    trials: pd.DataFrame, task: Task, resampling: Resampling
) -> dict[str, Estimate]:
    """Repeats stand in for raters. The label is the verdict, or else right or wrong."""
    if trials["repeat"].nunique() < 2:
        reason = Estimate.undefined("needs `repeats: 2` or more", 0)
        return dict.fromkeys(("retest_alpha", "retest_agreement", "retest_meets_bar"), reason)
    column = "correct" if task in SCALES else "verdict"
    labelled = trials.dropna(subset=column)
    found = _against_bar("retest", labelled["item_id"], labelled[column], resampling)
    if task in SCALES:
        rated = trials.dropna(subset="confidence")
        units, confidence = rated["item_id"].to_numpy(str), rated["confidence"].to_numpy(float)
        found["retest_confidence_alpha"] = agreement(
            units, confidence, resampling, "interval"
        ).alpha
    return found


def rater_rows(path: Path, resampling: Resampling) -> list[Row]:
    table = read_table(path, (*_ITEM, *_RATER, *_LABEL, "task", "model"))
    rows = []
    for task, ratings in _ratings(table).groupby("task"):
        found = _against_bar("rater", ratings["unit"], ratings["label"], resampling)
        notes = (f"raters: {listed(sorted(set(ratings['rater'])))}", *table.notes)
        where = Slice(task=task) if task else ALL
        rows += rows_of({name: each.noted(*notes) for name, each in found.items()}, where)
    return rows


def _against_bar(
    prefix: str, units: "pd.Series[str]", labels: "pd.Series[str]", resampling: Resampling
) -> dict[str, Estimate]:
    found = agreement(units.to_numpy(str), labels.to_numpy(str), resampling)
    alpha, pairwise = found.alpha, found.pairwise
    verdict = alpha
    if alpha.defined:
        passed = meets_bar(alpha.value, pairwise.value)
        surely = meets_bar(alpha.ci_low, pairwise.ci_low)
        possibly = meets_bar(alpha.ci_high, pairwise.ci_high)
        note = f"1 if alpha is at least {ALPHA_BAR} and agreement at least {AGREEMENT_BAR}"
        verdict = Estimate(float(passed), float(surely), float(possibly or passed), alpha.n, note)
    return {
        f"{prefix}_alpha": alpha,
        f"{prefix}_agreement": pairwise,
        f"{prefix}_meets_bar": verdict,
    }


def _ratings(table: UserTable) -> pd.DataFrame:
    """One row for each rating: task, unit, rater and label."""
    item = table.require(*_ITEM, advice="It names what was rated.")
    known = pd.DataFrame({"task": "", "unit": _names(table, item)})
    if model := table.find("model"):
        known["unit"] = _names(table, model) + "/" + known["unit"]
    required = [item]
    if task := table.find("task"):
        known["task"] = [_TASK_NAMES.get(name_key(name), name) for name in table.text(task)]
        required.append(task)

    columns = [name for name in table.columns if name_key(name).startswith(_RATER)]
    if table.find(*_RATER) or len(columns) < 2:
        advice = "Give the columns item, rater and label, or item, rater_1, rater_2 and so on."
        rater, label = (table.require(*names, advice=advice) for names in (_RATER, _LABEL))
        ratings = known.assign(rater=_names(table, rater), label=_labels(table, label))
        required.append(rater)
    else:
        ratings = pd.concat(known.assign(rater=c, label=_labels(table, c)) for c in columns)

    ratings = ratings[ratings["label"] != ""]
    if ratings.empty:
        raise UserError(f"{table.source} holds no ratings.")
    for column in required:
        blank = table.text(column).loc[ratings.index] == ""
        if blank.any():
            raise table.fault(blank.idxmax(), column, "it is empty, but the row has a rating.")
    again = ratings.duplicated(["task", "unit", "rater"])
    if again.any():
        raise table.fault(again.idxmax(), item, "this rater has rated this item before.")
    return ratings


def _names(table: UserTable, column: str) -> "pd.Series[str]":
    return table.text(column).astype(str).map(plain)


def _labels(table: UserTable, column: str) -> list[str]:
    """Spelt one way, so that `1.0`, `1` and `TRUE` agree. `none` is a label, unlike `n/a`."""

    def spelt(text: str) -> str:
        if is_missing(text) and text != "none":
            return ""
        for number in (number_in(text), truth_in(text) if len(text) > 1 else None):
            if number is not None:
                return f"{number:.12g}"
        return text

    return [spelt(plain(text)) for text in table.text(column)]
