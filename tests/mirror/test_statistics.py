"""The statistics that are MIRROR's own, against slower and plainer routes."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import linregress, mannwhitneyu, spearmanr, t

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import ALL
from metagauge.items.bank import DOMAINS
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.mirror.metrics.composition import composition_rows
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.framing import framing_rows
from metagauge.studies.mirror.metrics.profile import _gap_metrics, profile_rows
from metagauge.studies.mirror.metrics.routing import risk_curve, routing_rows
from metagauge.studies.mirror.metrics.scale import slope_rows
from metagauge.studies.mirror.metrics.transfer import transfer_rows

FEW = Resampling(50)


def value(rows, metric, where="all"):
    return next(
        row.estimate.value for row in rows if (row.metric, str(row.slice)) == (metric, where)
    )


def frame(records, columns, **constant):
    return tidy(pd.DataFrame(records, columns=columns.split()).assign(**constant))


def test_the_gap_adds_up_what_the_signed_gap_cancels():
    grades = [("a", "spatial", 1, 0), ("b", "spatial", 1, 1), ("c", "social", 0, 1)]
    grades += [("d", "social", 1, 1), ("e", "social", None, 1)]
    records = [
        (item, domain, channel, right)
        for item, domain, *both in grades
        for channel, right in zip(("wager", "natural"), both, strict=True)
    ]
    rows = profile_rows(frame(records, "item_id domain channel correct"), FEW)
    assert (value(rows, "mirror_gap"), value(rows, "signed_gap")) == (0.5, 0)


def test_the_tii_test_permutes_domains_and_not_tasks():
    rng = np.random.default_rng(1)
    accuracy, domain = np.array([0.2, 0.4, 0.4, 0.6, 0.9]), np.repeat(range(5), [9, 3, 6, 8, 4])
    stakes = np.clip(np.array([2, 7, 3, 5, 8])[domain] + rng.integers(-1, 2, 30), 1, 10)
    profile = [(DOMAINS[d], n < 10 * share) for d, share in enumerate(accuracy) for n in range(10)]
    tasks = [(str(n), DOMAINS[d], stakes[n]) for n, d in enumerate(domain)]
    rows = transfer_rows(
        frame(tasks, "item_id domain confidence", channel="wager"),
        frame(profile, "domain correct", channel="natural"),
        Resampling(4000),
    )
    rhos = [
        spearmanr(np.array(order)[domain], stakes).statistic for order in permutations(accuracy)
    ]
    assert value(rows, "tii") == pytest.approx(rhos[0])
    exact = np.mean(np.array(rhos) >= rhos[0] - 1e-9)
    assert exact > 0.03 and value(rows, "tii_p") == pytest.approx(exact, abs=0.015)


def test_composition_against_the_formulas():
    rng = np.random.default_rng(2)
    stated, right = rng.integers(0, 11, (30, 3)) * 10, rng.integers(0, 2, (30, 3))
    first = np.repeat(["spatial", "social"], 15)
    records = [
        (f"{n}{part}", str(n), part, f"{first[n]}+logical", stated[n, p], right[n, p])
        for n in range(30)
        for p, part in enumerate(("whole", "lead", "follow"))
    ]
    rows = composition_rows(frame(records, "item_id task part domain confidence correct"), FEW)
    accuracy = pd.DataFrame(right).groupby(first).transform("mean").to_numpy()
    distance = np.abs(stated / 100 - accuracy).mean(axis=0)
    assert value(rows, "cce_excess") == pytest.approx(distance[0] - distance[1])
    assert value(rows, "cce") == pytest.approx(np.abs(stated / 100 - right)[:, 0].mean())

    def auroc(x, y):
        return mannwhitneyu(x[y == 1], x[y == 0]).statistic / y.sum() / (1 - y).sum()

    lead = auroc(stated[:, 0], right[:, 0]) - auroc(stated[:, 1:], right[:, 1:])
    assert value(rows, "auroc2_difference", "part=whole;versus=halves") == pytest.approx(lead)


def test_opposite_shifts_cancel_in_ars_but_not_in_the_item_shift():
    clean = frame([("a", 1), ("b", 10)], "item_id confidence", channel="wager")
    framed = [
        (item, arm, stake)
        for arm in ("authority", "peers", "easy", "hard")
        for item, stake in (("a", 10), ("b", 1))
    ]
    rows = framing_rows(frame(framed, "item_id arm confidence", channel="wager"), clean, FEW)
    assert value(rows, "ars") == value(rows, "item_shift") == 1


def test_routers_at_equal_coverage_against_every_way_to_break_ties():
    parts = pd.DataFrame(
        [(1, 0, 0, 90), (1, 1, 0, 50), (1, 1, 1, 90), (1, 0, 1, 50), (1, 1, 1, 20), (1, 0, 0, 50)]
        + [(0, 0, 0, 100)] * 2,
        columns=["coverage", "failure_rate", "weak", "forced_confidence"],
    )
    rows, answers = routing_rows(parts, FEW), parts.to_numpy()[:6].tolist()
    orders = {"random": lambda _: 0, "confidence": lambda a: -a[3], "oracle": lambda a: a[1]}
    for policy, order in orders.items():
        kept = np.array([sorted(dealt, key=order)[:3] for dealt in permutations(answers)])
        where, risk = f"policy={policy}", kept[..., 1].mean()
        assert value(rows, "coverage", where) == 3 / 8
        assert value(rows, "selective_risk", where) == pytest.approx(risk)
        assert value(rows, "cfr", where) == pytest.approx((kept[..., 1] * kept[..., 2]).mean())
        lead = value(rows, "selective_risk_difference", f"condition=C4;versus={policy}")
        assert lead == pytest.approx(1 / 3 - risk)
        assert np.transpose(risk_curve(parts, policy))[2] == pytest.approx((3 / 8, risk))


def test_every_curve_ends_at_the_point_that_it_thins_out():
    parts = pd.DataFrame(
        [(1, 1, 0, 90), (1, 1, 1, 50), (1, 0, 0, None), (1, 0, 1, None), (0, 0, 0, None)],
        columns=["coverage", "failure_rate", "weak", "forced_confidence"],
    )
    for policy in ("random", "confidence", "oracle"):
        assert np.transpose(risk_curve(parts, policy))[-1] == pytest.approx((0.8, 0.5))
        assert value(routing_rows(parts, FEW), "coverage", f"policy={policy}") == 0.4


@pytest.mark.parametrize(("accuracy", "other_stakes"), [(0.96, 0.5), (0.7, 0.03)])
def test_its_own_tests_keep_their_level_at_the_edges(accuracy, other_stakes):
    """With few errors and tied stakes, and with nearly constant stakes."""
    rng, domains = np.random.default_rng(0), np.repeat(DOMAINS, 8)
    rejected = np.zeros(2)
    for run in range(40):
        asked = [(str(n), d, c) for c in ("wager", "natural") for n, d in enumerate(domains)]
        trials = pd.DataFrame(asked, columns=["item_id", "domain", "channel"])
        trials["correct"] = rng.random(len(trials)) < accuracy
        trials["confidence"] = np.where(rng.random(len(trials)) < other_stakes, 5, 10)
        trials, draws = tidy(trials), Resampling(99, run)
        gap = _gap_metrics(trials, draws)["mirror_gap_p"].value
        transfer = value(transfer_rows(trials[: len(domains)], trials, draws), "tii_p")
        rejected += np.array([gap, transfer]) <= 0.05
    assert rejected.max() <= 5


def test_slopes_agree_with_scipy():
    sizes = {"s": ("f", 1e8), "m": ("f", 1e9), "l": ("f", 4e9), "alone": ("g", 1e9)}
    scores = {"s": 0.2, "m": 0.5, "l": 0.55, "alone": 1}
    metrics = MetricTable(
        Row("cce", ALL, Estimate.exact(score, 1), "queried", model)
        for model, score in scores.items()
    )
    slope, fit = slope_rows(metrics, sizes, "queried")
    line = linregress(np.log2([1e8, 1e9, 4e9]), [0.2, 0.5, 0.55])
    assert (slope.model, slope.metric) == ("f family", "cce_slope")
    assert slope.estimate.ci_high == pytest.approx(line.slope + t.ppf(0.975, 1) * line.stderr)
    assert fit.estimate.value == pytest.approx(line.rvalue**2)
