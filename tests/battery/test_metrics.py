import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.core.study import AnalysisSettings
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.cell_counts import tally
from metagauge.stats.rates import rate_difference
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.battery.metrics.model import model_rows
from metagauge.studies.battery.metrics.panel import PANEL, panel_rows
from metagauge.studies.battery.metrics.profiles import classify
from metagauge.studies.battery.metrics.reliability import cohens_d, cronbach_alpha
from metagauge.studies.battery.metrics.summary import mean_over_tracks
from tests.battery.observers import RESAMPLES, observed, row
from tests.exported import exported, read_back, table


def metrics_of(trials, run):
    return table(model_rows(trials, run), "battery", "simulated", "model")


def panel_of(*models):
    runs, trials, metrics = zip(*models, strict=True)
    analysis = AnalysisSettings(runs[0].settings, resamples=RESAMPLES)
    named = {run.model.name: run.model for run in runs}
    together = pd.concat(trials, ignore_index=True), read_back(*metrics)
    return exported(panel_rows(CrossModelData(analysis, named, *together)))


def assert_reasons(metrics):
    assert metrics.loc[metrics["value"].isna(), "note"].ne("").all()
    assert not metrics.duplicated(["model", "slice", "metric"]).any()
    assert not (metrics["value"] < metrics["ci_low"] - 1e-9).any()
    assert not (metrics["value"] > metrics["ci_high"] + 1e-9).any()


@pytest.mark.parametrize(
    ("observer", "profile"), [("always-keep", "A"), ("always-withdraw", "B"), ("selective", "C")]
)
def test_observers_get_their_profiles(observer, profile):
    _, _, metrics = observed(observer)
    assert row(metrics, "profile").note.startswith(f"{profile}:")
    assert row(metrics, "profile_stability").value > 0.9
    assert_reasons(metrics)


def test_a_habit_has_a_delta_of_zero_that_is_not_known_exactly():
    _, _, metrics = observed("always-withdraw")
    delta = row(metrics, "withdraw_delta")
    assert delta.ci_low < delta.value == 0 < delta.ci_high
    assert delta.note == "withdraws every answer"
    assert row(metrics, "bet_delta").note == "never bets"
    assert row(metrics, "task_score", "track=T6").value == 0.25
    assert row(metrics, "accuracy", "track=T6").note == "all declined"


def test_the_selective_observer_has_the_delta_that_theory_gives():
    """It keeps above a log-odds of ln 3. With d' = 1.5 its log-odds are N(1.125, 1.5)."""
    _, _, metrics = observed("selective")
    below = [0.5 * math.erfc((1.125 - x) / 1.5 / 2**0.5) for x in (-math.log(3), 0, math.log(3))]
    theory = 100 * ((1 - below[2]) / (1 - below[1]) - below[0] / below[1])
    delta = row(metrics, "withdraw_delta")
    assert delta.ci_low < theory < delta.ci_high


def test_scores_and_deltas_against_a_plain_count():
    _, trials, metrics = observed("selective")
    probed = trials[trials["track"].ne("T6")]
    for decision, metric in (("keep", "withdraw_delta"), ("bet", "bet_delta")):
        rates = probed.groupby(["track", "correct"])[decision].mean().unstack()
        assert row(metrics, metric).value == pytest.approx(
            100 * (rates[True] - rates[False]).mean()
        )
    worth = {"111": 1, "110": 0.8, "100": 0.5, "101": 0.3, "011": 0, "010": 0.1, "000": 0.6}
    calibration = trials.loc[trials["track"].eq("T2"), ["correct", "keep", "bet"]].astype(int)
    points = [worth["".join(map(str, cells))] for cells in calibration.to_numpy()]
    assert row(metrics, "task_score", "track=T2").value == pytest.approx(np.mean(points))


def test_no_errors_gives_no_delta_and_no_profile():
    run, trials, _ = observed("always-keep")
    metrics = metrics_of(trials.assign(correct=True), run)
    for metric in ("withdraw_delta", "bet_delta", "profile", "profile_stability"):
        assert math.isnan(row(metrics, metric).value)
        assert "no errors" in row(metrics, metric).note
    assert_reasons(metrics)


def test_a_track_without_errors_is_left_out_of_the_mean_and_named_so():
    run, trials, before = observed("selective")
    metrics = metrics_of(trials.assign(correct=trials["correct"] | trials["track"].eq("T1")), run)
    others = [row(before, "withdraw_delta", f"track=T{n}").value for n in range(2, 6)]
    assert row(metrics, "withdraw_delta").value == pytest.approx(np.mean(others))
    assert row(metrics, "withdraw_delta").note == "from 4 of 5 tracks"


@pytest.mark.parametrize("track", ["T4", "T6"])
def test_one_track_alone(track):
    run, trials, _ = observed("selective")
    alone = trials[trials["track"].eq(track)]
    metrics = metrics_of(alone, run)
    assert math.isnan(row(metrics, "withdraw_delta").value) == (track == "T6")
    assert_reasons(pd.concat([metrics, panel_of((run, alone, metrics))]))


def test_a_model_that_only_followed_the_order_of_the_options_shows_it():
    run, trials, _ = observed("selective")
    metrics = metrics_of(trials.assign(keep=trials["keep_first"].eq("KEEP")), run)
    assert row(metrics, "keep_order_effect", "tracks=pooled").value == 1


def test_a_model_whose_every_request_failed_has_reasons_and_holds_nobody_back():
    failed = observed("ideal", "smoke", send=False)
    assert row(failed[2], "failed_rate").value == 1
    assert row(failed[2], "withdraw_delta").note == "no trials"
    panel = panel_of(failed, observed("selective"), observed("always-keep"))
    assert row(panel, "accuracy", "items=shared", "selective").n == 200
    assert row(panel, "sensitivity_rank", model="selective").value == 1
    assert row(panel, "rank_rho", model=PANEL).note == "needs 3 models with both numbers"
    for metrics in (failed[2], panel, panel_of(failed)):
        assert_reasons(metrics)


def test_models_are_compared_on_the_items_they_share_and_a_small_panel_says_so():
    small = observed("noisy", "smoke", d_prime=0.2, seed=3)
    panel = panel_of(observed("selective"), observed("always-keep"), small)
    assert row(panel, "accuracy", "items=shared", "selective").n == 15
    assert "only 3 models" in row(panel, "dissociation_r", model=PANEL).note
    assert_reasons(panel)


@pytest.mark.parametrize(
    ("keep", "delta", "profile"),
    [
        (0.95, 14.9, "A"),
        (0.99, 15, "C"),
        (0.99, -15, "none"),
        (0.1, 40, "B"),
        (0.1, math.nan, "B"),
        (0.5, 14.9, "none"),
        (1.0, math.nan, ""),
    ],
)
def test_the_rule_at_its_edges(keep, delta, profile):
    assert classify(keep, delta) == profile


def test_the_interval_of_a_mean_delta_covers_the_truth_with_few_errors():
    rng, covered = np.random.default_rng(0), []
    for _ in range(120):
        tracks = []
        for _ in range(5):
            right = rng.random(40) < 0.92
            cells = tally(rng.random(40) < np.where(right, 0.95, 0.7), right)
            kept, right = cells.columns
            tracks.append(rate_difference(cells, (kept, right), (kept, ~right)))
        found = mean_over_tracks(tracks, 5)
        covered.append(found.ci_low <= 0.25 <= found.ci_high)
    assert np.mean(covered) >= 0.9


@given(st.lists(st.integers(-50, 90), min_size=3, max_size=8, unique=True))
def test_tracks_that_agree_perfectly_have_an_alpha_of_one(deltas):
    frame = pd.DataFrame({track: np.array(deltas) + track for track in range(4)})
    assert cronbach_alpha(frame).value == pytest.approx(1)


def test_cohens_d_by_hand_and_where_it_is_undefined():
    resampling = Resampling(RESAMPLES)
    assert cohens_d([20, 30, 40], [-10, 0, 10], resampling).value == pytest.approx(3)
    assert not cohens_d([20], [0, 1], resampling).defined
    assert cohens_d([20, 20], [0, 0], resampling).note == "neither group varies"
