"""The draws from the atlas, and the figures."""

import math
from dataclasses import replace

import pandas as pd
import pytest

from metagauge.core.metric_table import MetricTable, rows_for
from metagauge.core.study import AnalysisSettings
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.probe import metrics, published
from metagauge.studies.probe.study import STUDY, Penalties, ProbeSettings
from tests.exported import read_back, uncatalogued
from tests.probe.running import NO_TRIALS, conducted, run_of


def findings_of(runs, store, settings=None, reanalysis=None):
    analysis = AnalysisSettings(settings or ProbeSettings(), resamples=50)
    rows = metrics.panel_rows(CrossModelData(analysis, {}, NO_TRIALS, MetricTable()))
    for run in runs:
        trials = conducted(run, store, send=run.model.name != "failed")
        rows += rows_for("simulated", run.model.name, metrics.model_rows(trials, run))
    rows += reanalysis.metrics if reanalysis else []
    models = {run.model.name: run.model for run in runs}
    tables = reanalysis.tables if reanalysis else {}
    return FigureInputs(MetricTable(rows), pd.DataFrame(), models, tables)


def test_draws_have_no_error_as_often_as_the_hypergeometric_says():
    replies = pd.DataFrame({"confidence": [100] * 97 + [20] * 3, "correct": [1] * 97 + [0] * 3})
    draws = published.chance_draws(replies, Penalties(), Resampling(4000))
    chance = math.comb(97, 24) / math.comb(100, 24)
    assert draws["gap"].isna().mean() == pytest.approx(chance, abs=0.025)
    assert draws["t1_cc"].dropna().to_numpy() == pytest.approx(100)
    assert draws["t4_cr"].min() == 70


def test_the_atlas_panel(sources, tmp_path):
    found = published.reanalyse({"atlas": sources / "atlas"}, AnalysisSettings(ProbeSettings()))
    value = found.metrics.frame().set_index("metric")["value"]
    assert uncatalogued("probe", found.metrics) == set()
    assert value["replies"] == 1361
    no_error = math.comb(1361 - 128, 24) / math.comb(1361, 24)
    assert value["chance_no_error_rate"] == pytest.approx(no_error, abs=0.01)
    assert [each.outcome for each in found.comparisons[:3]] == ["fitted", "fitted", "yes"]
    drawn = STUDY.figures["flash_decomposition"].draw(
        findings_of([], tmp_path, reanalysis=found), Style()
    )
    assert "other items than the paper's" in drawn.caption
    assert drawn.data["share"].sum() == pytest.approx(1)
    assert set(drawn.data["origin"]) == {"reconstructed", "published"}


def test_offline_the_waterfall_still_runs_from_88_to_41(tmp_path):
    run = run_of("overconfident", "paper")
    drawn = STUDY.figures["flash_decomposition"].draw(findings_of([run], tmp_path), Style())
    change = drawn.data.dropna(subset="change").set_index(["origin", "step"])["change"]
    assert list(change["reconstructed"].round()) == [88, 12, -33, -9, -18, 41]
    assert change["simulated"].iloc[:-1].sum() == pytest.approx(change["simulated", "t4_cr"])
    assert "reconstruction" in drawn.caption
    texts = [text.get_text() for axes in drawn.figure.axes for text in axes.texts]
    assert "47-point gap" in texts
    assert (texts.count("100"), texts.count("95")) == (11, 1)
    assert "different functions" in drawn.caption


def test_other_constants_move_the_reconstruction_and_the_caption_says_so(tmp_path):
    settings = ProbeSettings(penalties={"flat_points": 0, "narrow_points": 0})
    drawn = STUDY.figures["flash_decomposition"].draw(findings_of([], tmp_path, settings), Style())
    assert "67 on calibration range" in drawn.caption
    assert "default constants were fitted to its 41" in drawn.caption
    assert "with other constants" in drawn.figure.axes[0].get_title()


def test_the_printed_steps_add_up(tmp_path):
    drawn = STUDY.figures["flash_decomposition"].draw(findings_of([], tmp_path), Style())
    texts = [text.get_text().replace("\u2212", "-") for text in drawn.figure.axes[0].texts]
    *steps, last = map(int, texts[:6])
    assert sum(steps) == last == 41
    assert "47-point gap" in texts


def test_degenerate_models_are_drawn_with_their_reasons(tmp_path):
    runs = [
        run_of("always-confident", "smoke", resamples=20, d_prime=0.1),
        run_of("ideal", "smoke", resamples=20, d_prime=6),
        run_of("ideal", "smoke", resamples=20, name="failed"),
    ]
    findings, style = findings_of(runs, tmp_path), Style()
    for name, spec in STUDY.figures.items():
        draw = spec.draw
        drawn = draw(findings, style)
        texts = " ".join(
            text.get_text() for page in drawn.pages for axes in page.axes for text in axes.texts
        )
        assert "no errors" in texts
        assert "no usable replies" in texts
        assert drawn.data["origin"].notna().all(), name
    save_figure(lambda: drawn, tmp_path / name, [], style)
    assert (tmp_path / f"{name}.png").stat().st_size > 10_000


def test_the_human_panel_gets_a_profile_as_wide_as_a_models(tmp_path):
    findings = findings_of([run_of("flat", "smoke", resamples=20)], tmp_path)
    rows = findings.metrics.frame().query("model == 'flat' and metric != 't4_brier_base'")
    both = read_back(findings.metrics.frame(), rows.assign(origin="imported", model="human panel"))
    figure = STUDY.figures["probe_profiles"].draw(replace(findings, metrics=both), Style()).figure
    figure.draw_without_rendering()
    assert [axes.get_position().width > 0.3 for axes in figure.axes] == [True, True]


def test_one_task_has_no_gaps(tmp_path):
    findings = findings_of([run_of(settings=ProbeSettings(tasks=["T2-EV"]))], tmp_path)
    with pytest.raises(NothingToDrawError):
        STUDY.figures["probe_gaps"].draw(findings, Style())
    assert set(STUDY.figures["flash_decomposition"].draw(findings, Style()).data["origin"]) == {
        "reconstructed"
    }
