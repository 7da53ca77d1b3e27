"""Metrics that span models: the shared questions, slopes, and the escalation curve's mean."""

from itertools import pairwise

import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import SHARED, Slice
from metagauge.measures.basic import mean, numbers, paired_difference
from metagauge.measures.comparison import comparison_rows
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean
from metagauge.stats.cell_counts import tally
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.hard_form import comparable_groups
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS, STATED
from metagauge.studies.mirror.metrics.counts import ratio
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.profile import accuracies, calibration
from metagauge.studies.mirror.metrics.scale import slope_rows
from metagauge.studies.mirror.study import MirrorSettings

FEWEST_MODELS = 3


def panel_rows(panel: CrossModelData[MirrorSettings]) -> list[Row]:
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    profiles, rows = panel.trials[panel.trials["experiment"] == 1], []
    for origin, _, where, names in comparable_groups(panel.models):
        found = []
        if len(names) > 1 and len(profiles):
            for name, trials in panel.on_shared_items(names, profiles).items():
                found += rows_for(origin, name, _in_brief(tidy(trials), resampling))
        sizes = {
            name: (model.family, model.parameters)
            for name, model in panel.models.items()
            if name in names and model.family and model.parameters
        }
        found += slope_rows(panel.metrics, sizes, origin) if panel.analysis.settings.runs(8) else []
        # The models whose CFR is defined in every condition that was run.
        cfr = panel.metrics.select("cfr", model=names, condition=CURVE)
        if len(curves := cfr.grid("model", "condition").dropna()) >= FEWEST_MODELS:
            found += rows_for(origin, MEAN_OF_MODELS, mean_curve(curves, resampling))
        rows += [row.within(where) for row in found]
    return rows


def mean_curve(cfr: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """The paper's analysis of a table with a row for each model and a column for each condition."""
    rows = [
        Row("cfr", Slice(condition=name), mean(cfr, name, resampling).noted("n counts models"))
        for name in cfr.columns
    ]
    tests = {}
    for earlier, later in pairwise(cfr.columns):
        step = Slice(condition=later, versus=earlier)
        tests[step] = {"cfr": paired_difference(cfr, later, earlier, resampling)}
        change = numbers(cfr, later) - numbers(cfr, earlier)
        rows.append(Row("cfr_effect_size", step, _effect_size(change, resampling)))
    return rows + comparison_rows(tests)


def _in_brief(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    stated = calibration(trials[trials["channel"] == STATED], resampling)
    rows = rows_of(accuracies(trials)) + rows_of(stated, Slice(channel=STATED))
    return [row._replace(slice=row.slice | SHARED) for row in rows]


def _effect_size(change: Floats, resampling: Resampling) -> Estimate:
    """The mean change in units of its standard deviation."""
    cells, models = tally(change), len(change)
    (values,) = cells.columns

    def effect(counts: Floats) -> Floats:
        centre = weighted_mean(counts, values)
        variance = (weighted_mean(counts, values**2) - centre**2) * models / (models - 1)
        return ratio(centre, variance**0.5)

    return bootstrap(effect, cells, resampling, "every model changes by the same amount")
