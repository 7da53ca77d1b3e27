import matplotlib as mpl
import numpy as np
import pytest

from metagauge.measures.comparison import COMPARED
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import Style
from metagauge.stats.bootstrap import Resampling
from metagauge.validation import simulate
from metagauge.validation.figure import draw
from tests.report.legibility import unfit_for_print


@pytest.mark.parametrize("name", simulate.OBSERVERS)
def test_estimates_reach_the_truth_in_a_large_sample(name):
    observer = simulate.OBSERVERS[name]
    trials = observer.trials(400_000, np.random.default_rng(0))
    rated = observer.truth.keys() - {"withdraw_delta"}
    found = confidence_metrics(trials, observer.scale, Resampling(10), rated)
    found |= withdrawal_metrics(trials)
    for metric, truth in observer.truth.items():
        assert found[metric].value == pytest.approx(truth, rel=0.04, abs=0.004), metric


def test_intervals_cover_and_the_test_keeps_its_level(monkeypatch):
    monkeypatch.setitem(simulate.RUNS, "standard", 30)
    monkeypatch.setattr(simulate, "_RESAMPLES", 99)
    monkeypatch.setattr(simulate, "EDGE_TRIALS", 0)
    table = simulate.simulate(trials=[400])
    by_check = table.groupby("check")["value"].mean()
    assert 0.9 < by_check["coverage"] < 0.99
    assert 0.9 < by_check["difference_coverage"] < 0.99
    assert 0.01 < by_check["false_positives"] < 0.1
    assert by_check["power"] > 0.25
    assert set(table.origin) == {"simulated"}


def test_the_same_seed_gives_the_same_table_and_it_can_be_drawn(monkeypatch):
    monkeypatch.setitem(simulate.RUNS, "smoke", 1)
    table = simulate.simulate([24, 100], "smoke")
    assert table.equals(simulate.simulate([24, 100], "smoke"))
    with mpl.rc_context():
        drawn = drawn_in_style(lambda: draw(table, Style(3.3)), Style(3.3))
        assert unfit_for_print(drawn) == []
    assert set(drawn.data.check) == {"recovery", "half_width", "coverage", "false_positives"}
    edges = table[table.check == "edge_false_positives"]
    assert set(edges.metric) == {*COMPARED, "mean_confidence", "pearson", "spearman", "kendall"}
