import pandas as pd
import pytest

from metagauge.core.metric_table import MetricTable
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.router.evaluation import LEVEL, held_out_rows
from metagauge.router.figure import router_coverage
from metagauge.sources.atlas import read_atlas
from tests.exported import uncatalogued
from tests.report.legibility import unfit_for_print


def test_on_the_atlas_the_target_holds_as_often_as_promised(sources):
    metrics = MetricTable(held_out_rows(read_atlas(sources / "atlas")))
    assert uncatalogued("mirror", metrics) == set()
    values = metrics.frame().pivot(index="model", columns=["metric", "slice"], values="value")
    assert len(values) == 33
    assert values["target_held_rate"].min(axis=None) >= LEVEL
    assert values["target_refuted_rate"].max(axis=None) <= 0.05
    kept = values["coverage"]["router=held_out;target_error=0.05"]
    assert kept["Opus 4.6"] > 0.8  # the promise is not kept by escalating everything
    assert kept["Gemma 3 1B"] == 0
    drawn = drawn_in_style(lambda: router_coverage(metrics, Style(3.3)), Style(3.3))
    assert unfit_for_print(drawn) == []
    assert set(drawn.data["model"]) == set(values.index)
    assert set(drawn.data["origin"]) == {"published"}
    with pytest.raises(NothingToDrawError):
        router_coverage(MetricTable(), Style())


def test_coverage_is_the_share_of_trials_that_can_be_trusted():
    sure = [(100, True)] * 1500 + [(50, True), (50, False)] * 250
    trials = pd.DataFrame(sure, columns=["confidence", "correct"]).assign(domain="one", model="m")
    rows = held_out_rows(trials, seed=0, splits=40)
    assert repr(rows) == repr(held_out_rows(trials.iloc[::-1], seed=0, splits=40))
    for row in rows:
        if row.metric == "coverage":
            assert row.estimate.value == pytest.approx(0.75, abs=0.01)
        if row.metric == "selective_risk":
            assert row.estimate.value == 0
