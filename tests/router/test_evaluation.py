import pandas as pd
import pytest

from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.router.evaluation import LEVEL, held_out_rows, held_out_table, router_slice
from metagauge.router.figure import router_coverage
from metagauge.studies.rescaling.atlas import read_atlas


def test_on_the_atlas_the_target_holds_as_often_as_promised(sources):
    metrics = held_out_table(read_atlas(sources / "atlas"))
    values = metrics.pivot(index="model", columns=["metric", "slice"], values="value")
    assert len(values) == 33
    assert values["target_held_rate"].min(axis=None) >= LEVEL
    assert values["target_refuted_rate"].max(axis=None) <= 0.05
    kept = values["coverage"][router_slice("held_out", 0.05)]
    assert kept["Opus 4.6"] > 0.8  # the promise is not kept by escalating everything
    assert kept["Gemma 3 1B"] == 0
    drawn = router_coverage(metrics, Style())
    assert set(drawn.data["model"]) == set(values.index)
    assert set(drawn.data["origin"]) == {"published"}
    with pytest.raises(NothingToDrawError):
        router_coverage(metrics.iloc[:0], Style())


def test_coverage_is_the_share_of_trials_that_can_be_trusted():
    sure = [(1.0, True)] * 1500 + [(0.5, True), (0.5, False)] * 250
    trials = pd.DataFrame(sure, columns=["confidence", "correct"]).assign(domain="one")
    rows = held_out_rows(trials, seed=0, splits=40)
    assert repr(rows) == repr(held_out_rows(trials.iloc[::-1], seed=0, splits=40))
    for row in rows:
        if row.metric == "coverage":
            assert row.estimate.value == pytest.approx(0.75, abs=0.01)
        if row.metric == "selective_risk":
            assert row.estimate.value == 0
