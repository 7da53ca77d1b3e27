"""The published data, the rows that span models, and the figures."""

from functools import partial

import pandas as pd
import pytest

from metagauge.core.metric_table import MetricTable
from metagauge.core.study import AnalysisSettings
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import NothingToDrawError, Style, use_style
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.mirror.metrics.panel import panel_rows
from metagauge.studies.mirror.metrics.scale import SCALING
from metagauge.studies.mirror.published import reanalyse
from metagauge.studies.mirror.study import STUDY, MirrorSettings
from tests.exported import exported, read_back, uncatalogued
from tests.mirror.harness import observer, run_mirror
from tests.report.legibility import unfit_for_print

ANALYSIS = AnalysisSettings(MirrorSettings(), resamples=200)


def findings_of(results):
    return FigureInputs(
        read_back(*(result.metrics for result in results)),
        pd.concat([result.trials for result in results], ignore_index=True),
        {result.run.model.name: result.run.model for result in results},
    )


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Three models of one family, the last of which never replied."""
    folder = tmp_path_factory.mktemp("stores")
    kinds = ("always-confident", "always-deferring", "calibrated")
    return findings_of(
        [
            run_mirror(folder, observer(kind, family="f", parameters=10**n), send=n < 2)
            for n, kind in enumerate(kinds)
        ]
    )


@pytest.fixture(scope="module")
def published(sources):
    return reanalyse({"mirror": sources / "mirror"}, ANALYSIS)


def test_the_published_numbers_come_back(published):
    ours = {row.quantity: row.recomputed for row in published.comparisons}
    assert ours["CCE, range over 16 models"] == "0.434 to 0.758"
    assert ours["CCE pooled, verified against other keys"] == "0.233 against 0.674"
    rows = published.metrics.frame().set_index(["model", "slice", "metric"]).sort_index()
    curve = [rows.loc["mean of models", f"condition=C{n}", "cfr"] for n in (1, 2, 3, 4)]
    assert [round(row["value"], 3) for row in curve] == [0.600, 0.605, 0.514, 0.143]
    assert all("aggregates" in row["note"] for row in curve)
    assert rows.loc["mixtral-8x22b", "all", "cce"]["value"] == pytest.approx(0.758, abs=5e-4)
    assert {row.origin for row in published.metrics} == {"published"} and rows.index.is_unique
    assert ("phi-4", "Experiment 3: 112 of 112 replies are empty, and are scored as wrong.") in (
        published.checks
    )


def test_every_scaling_panel_names_a_real_row(findings):
    assert all(findings.metrics.select(*measure) for measure in SCALING)


def test_a_model_without_replies_stays_out_of_means_and_slopes(findings):
    panel = exported(
        panel_rows(CrossModelData(ANALYSIS, findings.models, findings.trials, findings.metrics))
    )
    assert "mean of models" not in set(panel["model"])
    slopes = panel[panel["model"] == "f family"]
    assert len(slopes) and slopes["value"].isna().all()
    shared = panel[(panel["slice"] == "items=shared") & (panel["metric"] == "natural_accuracy")]
    assert list(shared["n"]) == [16, 16, 0]


@pytest.mark.parametrize("name", STUDY.figure_names())
def test_figures_show_every_model_and_say_what_is_undefined(findings, name):
    use_style(Style())
    drawn = STUDY.figures[name].draw(findings, Style(labels={"calibrated": r"$\x <b>"}))
    assert set(drawn.data["model"]) == set(findings.models)
    assert set(drawn.data["origin"]) == {"simulated"}
    assert drawn.data["value"][drawn.data["model"] == "calibrated"].isna().all()
    drawn.figure.draw_without_rendering()


def test_published_figures_keep_to_published_rows(findings, published):
    both = FigureInputs(MetricTable([*findings.metrics, *published.metrics]), findings.trials, {})
    for name in ("published_escalation_curve", "published_cce"):
        drawn = drawn_in_style(partial(STUDY.figures[name].draw, both, Style(3.3)), Style(3.3))
        assert set(drawn.data["origin"]) == {"published"}
        assert unfit_for_print(drawn) == []


def test_a_figure_of_an_experiment_that_was_not_run_says_so(tmp_path):
    findings = findings_of([run_mirror(tmp_path, observer(), experiments=(4,))])
    assert not panel_rows(
        CrossModelData(ANALYSIS, findings.models, findings.trials, findings.metrics)
    )
    for name in STUDY.figures:
        with pytest.raises(NothingToDrawError):
            STUDY.figures[name].draw(findings, Style())


def test_every_published_metric_is_in_the_catalogue(published):
    assert uncatalogued("mirror", published.metrics) == set()
