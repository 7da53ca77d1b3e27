"""Metrics that span models: the shared questions, slopes, and the escalation curve's mean."""

from itertools import pairwise

import pandas as pd

from metagauge.measures.basic import mean, numbers, paired_difference
from metagauge.measures.comparison import comparison_rows
from metagauge.measures.rows import Row, rows_of, slice_of, table
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean
from metagauge.stats.cell_counts import tally
from metagauge.stats.estimate import Estimate, Floats
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS, STATED
from metagauge.studies.mirror.metrics.counts import ratio
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.profile import accuracies, calibration
from metagauge.studies.mirror.metrics.scale import slope_rows
from metagauge.studies.mirror.study import MirrorSettings

FEWEST_MODELS = 3


def panel_table(panel: CrossModelData[MirrorSettings]) -> pd.DataFrame:
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    profiles = panel.trials[panel.trials["experiment"] == 1]
    tables = []
    for origin in ("queried", "simulated"):
        names = [name for name, model in panel.models.items() if model.origin == origin]
        if len(names) > 1 and len(profiles):
            own = {name: tidy(profiles[profiles["model"] == name]) for name in names}
            shared = set.intersection(*(set(trials["item_id"]) for trials in own.values()))
            for name, trials in own.items():
                rows = _in_brief(trials[trials["item_id"].isin(shared)], resampling)
                tables.append(table(rows, "mirror", origin, name))
        metrics = panel.metrics[panel.metrics["origin"] == origin]
        sizes = {
            name: (model.family, model.parameters)
            for name, model in panel.models.items()
            if name in names and model.family and model.parameters
        }
        slopes = slope_rows(metrics, sizes) if panel.analysis.settings.runs(8) else {}
        tables += [table(rows, "mirror", origin, family) for family, rows in slopes.items()]
        cfr = _curves(metrics)
        if len(cfr) >= FEWEST_MODELS:
            tables.append(table(mean_curve(cfr, resampling), "mirror", origin, MEAN_OF_MODELS))
    return pd.concat(tables, ignore_index=True) if tables else table([], "mirror", "queried", "")


def mean_curve(cfr: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """The paper's analysis of a table with a row for each model and a column for each condition."""
    rows = [
        Row("cfr", slice_of(condition=name), mean(cfr, name, resampling).noted("n counts models"))
        for name in cfr.columns
    ]
    tests = {}
    for earlier, later in pairwise(cfr.columns):
        step = slice_of(condition=later, versus=earlier)
        tests[step] = {"cfr": paired_difference(cfr, later, earlier, resampling)}
        change = numbers(cfr, later) - numbers(cfr, earlier)
        rows.append(Row("cfr_effect_size", step, _effect_size(change, resampling)))
    return rows + comparison_rows(tests)


def _in_brief(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    stated = calibration(trials[trials["channel"] == STATED], resampling)
    rows = rows_of(accuracies(trials)) + rows_of(stated, slice_of(channel=STATED))
    return [Row(r.metric, slice_of(items="shared"), r.estimate).within(r.slice) for r in rows]


def _curves(metrics: pd.DataFrame) -> pd.DataFrame:
    """The models whose CFR is defined in every condition that was run."""
    conditions = {slice_of(condition=name): name for name in CURVE}
    rows = metrics[(metrics["metric"] == "cfr") & metrics["slice"].isin(conditions)]
    curves = rows.pivot(index="model", columns="slice", values="value")
    return curves.rename(columns=conditions).dropna()


def _effect_size(change: Floats, resampling: Resampling) -> Estimate:
    """The mean change in units of its standard deviation."""
    cells, models = tally(change), len(change)
    (values,) = cells.columns

    def effect(counts: Floats) -> Floats:
        centre = weighted_mean(counts, values)
        variance = (weighted_mean(counts, values**2) - centre**2) * models / (models - 1)
        return ratio(centre, variance**0.5)

    return bootstrap(effect, cells, resampling, "every model changes by the same amount")
