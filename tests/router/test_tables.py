"""Trials without a domain, on other scales, and too few of them."""

import json
import math

import numpy as np
import pytest

from metagauge import Router
from metagauge.errors import UserError
from tests.router.test_router import ROUTER, TRIALS, cell, joined

pytestmark = pytest.mark.filterwarnings("ignore:No threshold can meet")


def rated(high, low):
    return joined(cell("", high, 600, 6), cell("", low, 400, 200)).drop(columns="domain")


def saved(router, tmp_path):
    router.save(tmp_path / "router.json")
    version = json.loads((tmp_path / "router.json").read_text())["format_version"]
    return Router.load(tmp_path / "router.json"), version


@pytest.mark.parametrize("blank", [{}, {"domain": None}, {"domain": ""}])
def test_without_domains_a_lone_argument_is_the_confidence(blank, tmp_path):
    router, version = saved(Router.fit(rated(0.9, 0.6).assign(**blank)), tmp_path)
    assert version == 2
    assert router.decide(0.9) == router.decide(confidence=0.9) == router.decide("any", 0.9)
    assert router.decide(0.9)
    assert not any([router.decide(0.6), router.decide(), router.decide(1, None)])


def test_with_domains_one_must_be_given():
    with pytest.raises(UserError, match="fitted by domain"):
        ROUTER.decide(confidence=0.9)
    assert not ROUTER.decide(0.9)
    assert "fitted by domain" in ROUTER.decide(0.9).reason


@pytest.mark.parametrize(
    ("frame", "scale", "high", "low"),
    [
        (rated(18, 12), (0, 20), 18, 12),
        (rated(9, 6), "1-10", 9, 6),
        (rated(18, 12).assign(scale_low=0, scale_high=20), None, 18, 12),
        (rated("9", "6,0").set_axis(["Confidence (1-10)", "Is correct?"], axis=1), None, 9, 6),
        (rated("90%", "60 %"), None, 90, 60),
    ],
)
def test_a_confidence_is_read_on_the_scale_of_the_trials(frame, scale, high, low, tmp_path):
    router, version = saved(Router.fit(frame, scale=scale, recalibration="isotonic"), tmp_path)
    assert version == 2
    assert [router.decide(c).proceed for c in (high, high - 1, low, 1)] == [True, *[False] * 3]
    assert [router.decide(c).probability for c in (high, low)] == pytest.approx([0.99, 0.5])
    with pytest.raises(UserError, match="Give a number from"):
        router.decide(101)


def test_a_probability_is_not_silently_read_as_a_rating():
    with pytest.warns(UserWarning, match="read on the router's scale, 0 to 20"):
        assert not Router.fit(rated(18, 12), scale=(0, 20)).decide(0.9)
    with pytest.raises(UserError, match="from 1 to 10"):
        Router.fit(rated(9, 6), scale=(1, 10)).decide(0.9)
    with pytest.warns(UserWarning, match="Is the scale 0 to 1"):
        Router.fit(rated(0.9, 0.6), scale=(0, 100))


@pytest.mark.parametrize(
    ("frame", "scale", "message"),
    [
        (rated(18, 12), None, r"state the scale, as in `scale=\(0, 20\)`"),
        (rated(21, 12), (0, 20), "21 should be a number from 0 to 20"),
        (rated("10%", 6), (1, 10), "'10%' should be a number from 1 to 10"),
        (rated(18, 12).assign(scale_low=0, scale_high=20), (0, 100), "several scales"),
        (rated(18, 12).assign(scale_low=0, scale_high=[20, 100] * 500), None, "several scales"),
    ],
)
def test_a_scale_in_doubt_is_refused(frame, scale, message):
    with pytest.raises(UserError, match=message):
        Router.fit(frame, scale=scale)


def test_trials_already_divided_by_their_scale_fit_as_in_the_release(tmp_path):
    router, version = saved(Router.fit(TRIALS.assign(scale_low=0, scale_high=100)), tmp_path)
    assert (str(router), version, router.trials_needed) == (str(ROUTER), 1, None)


@pytest.mark.parametrize(
    ("frame", "per_domain", "needed"),
    [
        (cell("", 1.0, 30, 0), False, 81),
        (joined(cell("", 1.0, 10, 0), cell("", 0.5, 20, 10)), False, 3 * 81),
        (joined(*(cell(name, 1.0, 5, 0) for name in "abcdef")), True, 6 * 116),
    ],
)
def test_the_trials_needed_without_errors_are_the_binomial_minimum(frame, per_domain, needed):
    with pytest.warns(UserWarning, match=f"about {needed} trials, and there are 30"):
        assert Router.fit(frame, per_domain=per_domain).trials_needed == needed


@pytest.mark.parametrize("per_domain", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_so_many_like_trials_certify_and_fewer_do_not(seed, per_domain, tmp_path):
    confidences = np.random.default_rng(seed).choice([0.8, 0.93, 0.95, 1.0], 3)
    parts = (
        cell(d, c, 28 + 5 * i, 1) for i, (d, c) in enumerate(zip("abc", confidences, strict=True))
    )
    frame = joined(*parts, cell("a", 0.5, 20, 9))
    router, version = saved(Router.fit(frame, per_domain=per_domain), tmp_path)
    assert version == 1
    assert f"{router.trials_needed:,} trials" in router.decide("a", 1).reason
    copies = math.ceil(router.trials_needed / len(frame))
    assert Router.fit(joined(*[frame] * copies), per_domain=per_domain).trials_needed is None
    assert Router.fit(joined(*[frame] * (copies - 1)), per_domain=per_domain).trials_needed


@pytest.mark.parametrize("errors", [5, 12])
def test_no_number_would_do_where_no_threshold_is_below_the_target(errors):
    frame = joined(cell("", 0.9, 100, errors), cell("", 0.6, 100, 50))
    with pytest.warns(UserWarning, match=f"no number of trials would do.* {errors} of 100 were"):
        assert Router.fit(frame).trials_needed == math.inf


def test_a_number_that_rests_on_a_few_trials_says_so():
    with pytest.warns(UserWarning, match="0 of 3 were wrong. So few may be luck"):
        Router.fit(joined(cell("", 1.0, 3, 0), cell("", 0.6, 100, 50)))
