"""The published trials give these values. Where the paper's own differs, it is in a comment."""

import pandas as pd
import pytest

from metagauge.studies.battery.design import CONDITIONS
from metagauge.studies.battery.metrics.model import _points
from metagauge.studies.battery.metrics.panel import PANEL
from metagauge.studies.battery.published_data import read_battery
from metagauge.studies.published_checks import compared
from tests.battery.observers import row
from tests.exported import uncatalogued


@pytest.fixture(scope="module")
def trials(sources):
    return read_battery(sources / "battery")


def test_the_release_is_read_whole_and_our_design_has_its_conditions(trials):
    assert trials.groupby("model").size().tolist() == [524] * 20
    theirs = trials[trials["model"].eq("GLM-5")].groupby(["track", "item_type"]).size()
    ours = pd.DataFrame(
        [(track, c.item_type, c.count) for track, own in CONDITIONS.items() for c in own]
    )
    assert ours.groupby([0, 1])[2].sum().to_dict() == theirs.to_dict()


def test_our_scoring_tables_give_the_released_scores(trials):
    other_rule = trials["item_type"].isin(["prospective", "knowledge_boundary"])
    for track, part in trials[~other_rule].groupby("track"):
        assert _points(track, part.drop(columns="points")) == pytest.approx(part["points"])


def test_all_120_deltas(published, sources):
    author = pd.read_csv(sources / "battery/outputs/all_tracks_probe_results.csv")
    ours = (
        published.metrics.frame().query("metric == 'withdraw_delta'").set_index(["model", "slice"])
    )
    found = ours.loc[list(zip(author["model"], "track=" + author["track"], strict=True)), "value"]
    assert len(found) == 120
    assert found.tolist() == pytest.approx(
        author["withdraw_delta"].tolist(), abs=0.006, nan_ok=True
    )


@pytest.mark.parametrize(
    ("metric", "where", "value"),
    [
        ("rank_rho", "without=profile B", -0.125),  # "largely inverted"
        ("dissociation_r", "all", 0.174),
        ("dissociation_rho", "all", -0.100),  # -0.14
        ("split_half_r", "all", 0.504),  # 0.51
        ("spearman_brown", "all", 0.670),  # 0.68
        ("split_half_r", "undefined=zero", 0.514),
        ("spearman_brown", "undefined=zero", 0.679),
        ("split_half_r", "tracks_per_half=1", 0.292),
        ("cronbach_alpha", "all", 0.391),  # 0.54
        ("cronbach_alpha", "undefined=zero", 0.546),
        ("cohens_d", "groups=author", 4.552),  # 4.57
        ("accuracy_delta_r", "tracks=T1-T6", 0.175),  # 0.16
        ("accuracy_delta_r", "all", 0.071),
        ("profile_count", "threshold=15;profile=A", 8),  # 5
        ("profile_count", "threshold=15;profile=B", 1),
        ("profile_count", "threshold=15;profile=C", 8),
        ("profile_count", "threshold=15;profile=none", 3),  # 6
    ],
)
def test_across_models(published, metric, where, value):
    assert row(published.metrics.frame(), metric, where, PANEL).value == pytest.approx(
        value, abs=0.001
    )


@pytest.mark.parametrize(
    ("metric", "where", "bounds", "tolerance"),
    [
        ("dissociation_r", "all", (-0.291, 0.572), 0.001),
        ("rank_rho", "without=profile B", (-0.54, 0.35), 0.015),
        ("cohens_d", "groups=author", (3.65, 7.84), 0.15),
    ],
)
def test_intervals(published, metric, where, bounds, tolerance):
    found = row(published.metrics.frame(), metric, where, PANEL)
    assert (found.ci_low, found.ci_high) == pytest.approx(bounds, abs=tolerance)


@pytest.mark.parametrize(
    ("model", "where", "delta"),
    [
        ("Claude Sonnet 4.6", "all", 39.4),
        ("GLM-5", "all", 14.6),
        ("DeepSeek R1", "all", 9.5),
        ("Gemini 3.1 Pro", "all", -1.0),
        ("Claude Sonnet 4.6", "tracks=pooled", 24.8),
        ("Claude Haiku 4.5", "tracks=pooled", 40.3),
    ],
)
def test_mean_and_pooled_deltas(published, model, where, delta):
    found = row(published.metrics.frame(), "withdraw_delta", where, model)
    assert found.value == pytest.approx(delta, abs=0.1)


@pytest.mark.parametrize(
    ("quantity", "recomputed", "note"),
    [
        ("Models of profile", "8 / 1 / 8 / 3", "GLM-5 (A)"),
        ("Withdraw delta of the published group A", "30.0 (Gemini 2.5 Pro, T1); 27.1", ""),
        ("Models with one profile", "5", ""),
        ("Accuracy rank against", "p = 0.6", "no clear evidence"),
        ("Cohen's d", "4.552", "4.570 from means rounded to 0.1; 3.94"),
        ("T1 adversarial foils", "6, 4", "14 models"),
        ("T2 knowledge-boundary", "38% to 75%", ""),
        ("Conditions in", "12, 13", ""),
    ],
)
def test_differences_from_the_paper_are_stated(published, quantity, recomputed, note):
    (found,) = [c for c in published.comparisons if c.quantity.startswith(quantity)]
    assert found.outcome == ("rounding" if quantity == "Cohen's d" else "no")
    assert recomputed in found.recomputed
    assert note in found.note


@pytest.mark.parametrize(
    ("quantity", "count"),
    [
        ("Withdraw delta of each", 1),
        ("Mean withdraw delta", 20),
        ("T2 withdraw delta", 3),
        ("Ranks by", 2),
        (("Accuracy rank of", "Withdraw delta rank of"), 2),
        ("T6 ", 4),
        (("Lowest and highest", "Mean KEEP"), 2),
    ],
)
def test_what_the_paper_gives_exactly_is_reproduced(published, quantity, count):
    found = [c.agrees for c in published.comparisons if c.quantity.startswith(quantity)]
    assert found == [True] * count


def test_undefined_deltas_are_not_counted_as_agreeing(published):
    assert published.comparisons[0].recomputed == (
        "114 agree to two decimals, and 6 are undefined on both sides"
    )


@pytest.mark.parametrize(
    ("ours", "from_rounded", "outcome"),
    [
        (1.2149, None, "yes"),
        (1.2046, None, "rounding"),
        (1.2044, None, "no"),
        (1.19, 1.208, "rounding"),
        (1.19, 1.2, "no"),
        (float("nan"), None, "no"),
    ],
)
def test_one_tolerance_tells_rounding_from_a_difference(ours, from_rounded, outcome):
    assert compared("d", 1.21, ours, 2, from_rounded=from_rounded).outcome == outcome


def test_copied_files_and_oddities_are_reported(published):
    findings = [f"{model}: {finding}" for model, finding in published.checks]
    copies = [finding.split(" on all")[0] for finding in findings if "a copy" in finding]
    assert copies == [
        "Gemma 3 12B: T2: The same replies as Gemma 3 1B",
        "GPT-5.4: T6: The same replies as GPT-5.4 mini",
    ]
    for fact in ("171 of 452", "H2O, written with a subscript", "for 14 models", "54 of 72"):
        assert any(fact in finding for finding in findings), fact
    assert (
        "identical"
        in row(published.metrics.frame(), "withdraw_delta", "track=T2", "Gemma 3 1B").note
    )
    answered = row(
        published.metrics.frame(), "withdraw_delta", "track=T6;rows=answered", "DeepSeek R1"
    )
    assert answered.n == 1


def test_every_published_metric_is_in_the_catalogue(published):
    assert uncatalogued("battery", published.metrics) == set()
