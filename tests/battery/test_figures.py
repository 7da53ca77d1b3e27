import math
from functools import partial

import pandas as pd
import pytest

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import ANY, MetricTable, Row
from metagauge.core.slice import ALL
from metagauge.core.study import AnalysisSettings
from metagauge.core.study_report import Measure, StudyReport
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.report.scaling import all_panels, comparable, scaling_curves
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.battery.metrics.panel import panel_rows
from metagauge.studies.battery.study import STUDY
from tests.battery.observers import RESAMPLES, observed
from tests.exported import read_back
from tests.report.legibility import unfit_for_print

STYLE = Style(labels={"selective": "$\\bad{ label"})


def findings_of(*observers):
    runs, trials, metrics = zip(*observers, strict=True)
    models = {
        run.model.name: run.model.model_copy(update={"family": "sim", "parameters": 10.0**size})
        for size, run in enumerate(runs, start=8)
    }
    trials, metrics = pd.concat(trials, ignore_index=True), read_back(*metrics)
    across = panel_rows(
        CrossModelData(AnalysisSettings(runs[0].settings, 0, RESAMPLES), models, trials, metrics)
    )
    return FigureInputs(MetricTable([*metrics, *across]), trials, models)


@pytest.fixture(scope="module")
def simulated():
    observers = map(observed, ("selective", "always-keep", "always-withdraw"))
    return findings_of(*observers, observed("ideal", "smoke", send=False))


@pytest.mark.parametrize("name", STUDY.figure_names())
def test_configured_models(simulated, name):
    drawn = drawn_in_style(partial(STUDY.figures[name].draw, simulated, STYLE), STYLE)
    assert set(drawn.data["origin"]) == {"simulated"}
    assert "simulated" in drawn.figure.get_suptitle()


@pytest.mark.parametrize("name", STUDY.figure_names(published=True))
def test_published_figures_show_published_rows_alone(simulated, published, name):
    metrics = MetricTable([*simulated.metrics, *published.metrics])
    inputs, column = FigureInputs(metrics, simulated.trials, simulated.models), Style(3.3)
    drawn = drawn_in_style(partial(STUDY.figures[name].draw, inputs, column), column)
    assert unfit_for_print(drawn) == []
    assert set(drawn.data["origin"]) == {"published"}
    assert "Cacioli" in drawn.caption
    if name.endswith("slope_chart"):
        assert drawn.data["metric"].eq("accuracy_rank").sum() == 19
        assert "DeepSeek R1" in drawn.caption
    if name.endswith("families"):
        assert "Gemma 3 1B: calibration file identical to Gemma 3 12B's" in drawn.caption


def test_without_data_a_figure_says_why(simulated):
    with pytest.raises(NothingToDrawError, match="published data is missing"):
        STUDY.figures["battery_published_tracks"].draw(simulated, STYLE)
    with pytest.raises(NothingToDrawError, match="no model has a graded answer"):
        STUDY.figures["battery_tracks"].draw(
            findings_of(observed("ideal", "smoke", send=False)), STYLE
        )


def test_scaling_curves_keep_origins_apart_and_show_what_is_undefined():
    values = {
        ("queried", "large"): Estimate(0.8, 0.7, 0.9, 50),
        ("queried", "middle"): Estimate.undefined("no errors", 50),
        ("queried", "small"): Estimate(0.6, 0.5, 0.7, 50),
        ("published", "small"): Estimate(0.4, 0.3, 0.5, 50),
        ("queried", "of unknown size"): Estimate(0.1, 0.0, 0.2, 50),
    }
    metrics = MetricTable((Row("auroc2", ALL, e, *key) for key, e in values.items()), "s")
    reports = {"s": StudyReport(scaling=[Measure("auroc2"), Measure("ece")])}
    sizes = {key: ("f", size) for key, size in zip(values, (9e9, 3e9, 1e9, 2e9), strict=False)}
    unlike = {"s": StudyReport(unlike_published={"auroc2": "another formula"})}
    assert {row.origin for row in comparable(metrics, unlike, sizes)} == {"queried"}
    metrics = comparable(metrics, reports, sizes)
    panels = all_panels(metrics, reports)
    drawn = drawn_in_style(partial(scaling_curves, metrics, reports, sizes, STYLE, panels), STYLE)
    (axes,) = drawn.figure.axes
    chance, curve, other = axes.lines
    assert list(curve.get_ydata()) == pytest.approx([0.6, math.nan, 0.8], nan_ok=True)
    assert (list(chance.get_ydata()), list(other.get_ydata())) == ([0.5, 0.5], [0.4])
    assert [(text.get_text(), text.get_position()[0]) for text in axes.texts] == [("n/a", 3e9)]
    legend = [text.get_text() for text in drawn.figure.legends[0].texts]
    assert legend == ["f", "f (published)", "chance"]
    with pytest.raises(NothingToDrawError, match="`family` and `parameters`"):
        scaling_curves(metrics, reports, {}, STYLE, panels)


def test_the_two_forms_are_ranked_and_drawn_apart():
    hard = [observed(name, levels=(7,)) for name in ("ideal", "noisy")]
    findings = findings_of(observed("selective"), observed("always-keep"), *hard)
    ranks = findings.metrics.select("accuracy_rank", test_form=ANY)
    assert {row.model: (row.slice["test_form"], row.estimate.n) for row in ranks} == {
        **dict.fromkeys(("selective", "always-keep"), ("ordinary", 2)),
        **dict.fromkeys(("ideal", "noisy"), ("hard", 2)),
    }
    assert not findings.metrics.select("accuracy_rank")
    for row in findings.metrics.select(model=("ideal", "selective")):
        assert ("hard form" in row.estimate.remarks) == (row.model == "ideal")
    doubts = findings.metrics.select("withdraw_delta", model="ideal", doubt=ANY).by("doubt")
    assert set(doubts) == {"memory", "estimation", "noisy evidence"}

    drawn = STUDY.figures["battery_slope_chart"].draw(findings, STYLE)
    assert ["hard form" in axes.get_title() for axes in drawn.figure.axes] == [False, True]
    assert set(drawn.data["origin"]) == {"simulated"}
    assert set(drawn.data["model"]) == {*findings.models, "all models"}
