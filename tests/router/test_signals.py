"""Routers for each signal of confidence, and for their combination."""

import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from metagauge import Router
from metagauge.errors import UserError
from metagauge.router.columns import Columns
from metagauge.router.fitting import fit_profile
from metagauge.router.scoring import SINGLE
from metagauge.stats.recalibration import fit_recalibration


def observed(n, seed, risk=lambda ease: expit(-1.5 - 1.5 * ease)):
    """Noisy views of how easy each question is. `risk` is the true chance of an error."""
    rng = np.random.default_rng(seed)
    ease = rng.normal(size=n)
    views = expit(1.5 + 1.5 * (ease + 0.7 * rng.normal(size=(5, n))))
    return pd.DataFrame(
        {
            "confidence": (20 * views[0]).round(),
            "answer_probability": views[1] ** 0.1,
            "agreement": views[2].round(1),
            "entropy": -np.log(views[3]),
            "p_true": views[4],
            "scale_low": 0,
            "scale_high": 20,
            "risk": risk(ease),
            "correct": rng.random(n) > risk(ease),
        }
    )


FITTED_ON, NEW = observed(3000, 0), observed(1000, 1)
COMBINED = Router.fit(FITTED_ON, 0.1, signal="combined")


@pytest.mark.parametrize("signal", [*SINGLE, "combined"])
def test_a_loaded_router_gives_a_calibrated_probability(signal, tmp_path):
    Router.fit(FITTED_ON, 0.12, signal=signal).save(tmp_path / "router.json")
    router = Router.load(tmp_path / "router.json")
    given = NEW.to_dict("records") if signal == "combined" else NEW[SINGLE[signal].column]
    decisions = pd.DataFrame(vars(router.decide(each)) for each in given)
    assert decisions["proceed"].mean() > 0.25
    misses = decisions["probability"] - (1 - NEW["risk"])
    assert misses.groupby(decisions["probability"] // 0.34).mean().abs().max() < 0.07


@pytest.mark.parametrize("method", ["isotonic", "logistic"])
def test_the_probability_is_the_recalibration_and_moves_no_decision(method, tmp_path):
    frame = FITTED_ON[["p_true", "correct"]].rename(columns={"p_true": "confidence"})
    Router.fit(frame, 0.1, recalibration=method).save(tmp_path / "router.json")
    router, plain = Router.load(tmp_path / "router.json"), Router.fit(frame, 0.1)
    grid = np.linspace(0, 1, 41)
    expected = fit_recalibration(frame["confidence"], frame["correct"], method)(grid)
    assert [router.decide(x).probability for x in grid] == pytest.approx(expected)
    assert [router.decide(x).reason for x in grid] == [plain.decide(x).reason for x in grid]
    assert plain.decide(0.9).probability is router.decide(math.nan).probability is None


def test_a_low_entropy_proceeds():
    router = Router.fit(FITTED_ON, 0.1, signal="entropy")
    assert "Entropy 0 is within the threshold" in router.decide(0).reason
    assert "Entropy 2.3 is above the threshold" in router.decide({"entropy": 2.3}).reason


def test_a_combination_takes_every_part_by_name():
    sure = {"stated": 20, "token": 0.999, "agreement": 1, "entropy": 0, "p_true": 0.99}
    assert COMBINED.decide(sure).probability > 0.95
    assert COMBINED.decide(sure | {"token": None})
    assert COMBINED.decide(sure | {"token": pd.NA}) == COMBINED.decide(sure | {"token": None})
    assert "is missing" in COMBINED.decide(dict.fromkeys(sure)).reason
    assert COMBINED.decide(NEW.iloc[0]) == COMBINED.decide(NEW.iloc[0].to_dict())
    for given, message in [
        (0.9, "by name"),
        ({"stated": 20}, "'token' is not given"),
        (sure | {"stated": 90}, "from 0 to 20"),
    ]:
        with pytest.raises(UserError, match=message):
            COMBINED.decide(given)


def test_a_combination_is_certified_only_on_trials_that_did_not_shape_it():
    def fitted(frame):
        return fit_profile(Columns(frame, "combined", None), target=0.99)

    frame = observed(15, 2)
    usual, roles = fitted(frame), []
    for row in frame.index:
        changed = fitted(frame.assign(correct=frame["correct"] ^ (frame.index == row)))
        counted = changed.domains[""].errors != usual.domains[""].errors
        roles.append((changed.signal != usual.signal, counted))
    assert sorted(roles) == [(False, True)] * 10 + [(True, False)] * 5


def test_a_recalibrated_combination_meets_its_target_as_often_as_promised():
    """The population is finite, so that each fit's true error rate is known."""
    population, rng, held = NEW.head(300), np.random.default_rng(0), []
    answers = population.to_dict("records")
    for _ in range(40):
        drawn = population.sample(900, replace=True, random_state=rng)
        drawn["correct"] = rng.random(900) > drawn["risk"]
        router = Router.fit(drawn, 0.2, signal="combined")
        proceeds = [router.decide(answer).proceed for answer in answers]
        held.append(population["risk"][proceeds].mean() <= 0.2)
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"combined"', '"other"', "`name` should be one of"),
        ('"token"', '"tokens"', "`parts` should be"),
        ('"x": [', '"x": [9,', "part 'stated': `x` should be a list of rising numbers"),
        ('"y": [', '"y": [0,', "`y` should be a number for each"),
        ('"by_domain"', '"domain"', "`by_domain` is missing"),
    ],
)
def test_a_damaged_signal_is_refused(tmp_path, old, new, message):
    path = tmp_path / "router.json"
    COMBINED.save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        Router.load(path)


def test_a_combination_decides_without_heavy_imports(tmp_path):
    COMBINED.save(tmp_path / "router.json")
    given = NEW.iloc[0].to_dict()
    script = (
        "import sys; from metagauge import Router;"
        f"print(Router.load(sys.argv[1]).decide({given}));"
        "assert not {'numpy', 'pandas', 'scipy', 'pydantic'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "router.json"]
    assert subprocess.check_output(command, text=True).strip() == str(COMBINED.decide(given))
