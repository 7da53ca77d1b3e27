import json
import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metagauge.errors import UserError
from metagauge.router.fitting import profile_json
from metagauge.router.router import Router


def cell(domain, confidence, n, errors):
    correct = np.arange(n) >= errors
    return pd.DataFrame({"domain": domain, "confidence": confidence, "correct": correct})


def joined(*cells):
    return pd.concat(cells, ignore_index=True)


TRIALS = joined(
    cell("easy", 0.95, 900, 5),
    cell("easy", 0.8, 100, 3),
    cell("mixed", 0.9, 600, 6),
    cell("mixed", 0.6, 400, 200),
    cell("hard", 0.95, 300, 90),
    cell("rare", 0.95, 4, 0),
)
ROUTER = Router.fit(TRIALS)


@pytest.mark.parametrize("per_domain", [False, True])
@pytest.mark.parametrize(
    ("domain", "confidence", "proceed", "reason"),
    [
        ("easy", 0.8, True, "threshold of 0.8"),
        ("easy", 0.2, False, "below the threshold"),
        ("easy", None, True, "without a confidence"),
        ("easy", math.nan, False, "missing"),
        ("mixed", 0.7 + 0.2, True, "6 of its 600"),
        ("mixed", np.float32(0.9), True, "threshold of 0.9"),
        ("mixed", 0.6, False, "below the threshold of 0.9"),
        ("mixed", 0, False, "below"),
        ("mixed", None, False, "needs 0.9"),
        ("hard", 1, False, "no threshold can meet the target of 5% error"),
        ("rare", 1, False, "0 of its 4"),
        ("unseen", 1, False, "Unknown domain"),
        (None, None, False, "Unknown domain"),
    ],
)
def test_decisions_and_their_reasons(per_domain, domain, confidence, proceed, reason):
    decision = Router.fit(TRIALS, per_domain=per_domain).decide(domain, confidence)
    assert decision.proceed is proceed
    assert bool(decision) is proceed
    assert reason in decision.reason


def test_domains_too_small_alone_pass_together_but_carry_no_bad_one():
    trials = joined(*(cell(name, 0.95, 60, 0) for name in "abcdef"), cell("bad", 0.95, 20, 5))
    router = Router.fit(trials)
    assert "together with other domains" in router.decide("a", 0.95).reason
    assert [name for name in [*"abcdef", "bad"] if router.decide(name, 0.95)] == list("abcdef")
    with pytest.warns(UserWarning, match="No threshold can meet the target of 5% error"):
        assert not Router.fit(trials, per_domain=True).decide("a", 0.95)


def test_trials_without_any_confidence_route_by_domain():
    router = Router.fit(joined(cell(1, None, 500, 2), cell(2, None, 500, 200)))
    assert router.decide(1)
    assert router.decide(1, math.nan)
    assert not router.decide(2)


def test_row_order_and_spelling_of_grades_change_nothing():
    shuffled = TRIALS.sample(frac=1, random_state=0)
    for grades in ({True: "TRUE", False: "no"}, {True: 1, False: 0}, {True: "1", False: "0"}):
        respelt = shuffled.assign(correct=shuffled["correct"].map(grades))
        assert str(Router.fit(respelt)) == str(ROUTER)


def test_ungraded_trials_are_not_counted_as_wrong():
    ungraded = pd.DataFrame({"domain": ["easy"] * 500, "confidence": 0.95, "correct": None})
    with pytest.warns(UserWarning, match="Left out: 500 trials"):
        assert str(Router.fit(joined(TRIALS, ungraded))) == str(ROUTER)


@pytest.mark.parametrize(
    ("column", "warning"), [("item_id", "independent trials"), ("model", "of 7 models")]
)
def test_dependent_trials_are_warned_of(column, warning):
    with pytest.warns(UserWarning, match=warning):
        Router.fit(TRIALS.assign(**{column: TRIALS.index % 7}))


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (TRIALS.assign(confidence=95), {}, "`confidence`, row 0: 95 .*divide percentages"),
        (TRIALS.assign(confidence="high"), {}, "`confidence`, row 0: 'high'"),
        (TRIALS.assign(correct=0.5), {}, "`correct`, row 0: 0.5"),
        (TRIALS.assign(correct="maybe"), {}, "`correct`, row 0: 'maybe'"),
        (TRIALS.assign(domain=TRIALS["domain"].shift()), {}, "`domain`, row 0"),
        (TRIALS.drop(columns="correct"), {}, "`correct`. They have: domain, confidence"),
        (TRIALS, {"signal": "logprob"}, "Give one of stated, token"),
        (TRIALS, {"signal": "token"}, "column called `answer_probability`"),
        (TRIALS, {"signal": "combined"}, "two or more of the columns"),
        (TRIALS.assign(entropy=-1), {"signal": "entropy"}, "row 0: -1 should be a number of nats"),
        (TRIALS.assign(token=1), {"signal": "token", "scale": "0:20"}, "`signal` names none"),
        (TRIALS, {"recalibration": "platt"}, "'isotonic' or 'logistic'"),
        (TRIALS, {"scale": (20, 0)}, "a low and a higher number"),
        (TRIALS.iloc[:0], {}, "no graded trials"),
        ("trials.csv", {}, "DataFrame, not str"),
        (TRIALS, {"target_error": 5}, "`target_error` is 5"),
        (TRIALS, {"target_error": math.nan}, "`target_error` is nan"),
        (TRIALS, {"level": 1}, "`level` is 1"),
        (TRIALS, {"level": 0.1}, "chance that the target holds"),
    ],
)
def test_bad_input_is_named(frame, settings, message):
    with pytest.raises(UserError, match=message):
        Router.fit(frame, **settings)


@pytest.mark.parametrize("confidence", [85, -0.1, math.inf, "0.9", True])
def test_a_bad_confidence_is_never_taken_for_a_high_one(confidence):
    with pytest.raises(UserError, match="from 0 to 1"):
        ROUTER.decide("easy", confidence)


def test_a_saved_router_decides_alike_without_heavy_imports(tmp_path):
    path = tmp_path / "new" / "router.json"
    ROUTER.save(str(path))
    assert str(Router.load(path)) == str(ROUTER)
    assert list(path.parent.iterdir()) == [path]
    script = (
        "import sys; from metagauge.router.router import Router;"
        "print(Router.load(sys.argv[1]).decide('mixed', 0.9).reason);"
        "assert not {'numpy', 'pandas', 'scipy', 'pydantic'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert printed.strip() == ROUTER.decide("mixed", 0.9).reason


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 3', "format version 3.*Upgrade"),
        ('"metagauge-router"', '"other"', "not a router profile"),
        ("{", "", "not JSON"),
        ('"threshold": 0.9', '"threshold": NaN', "domain 'mixed': `threshold` should be"),
        ('"without_confidence": false', '"without_confidence": "no"', "true or false"),
        ('"level"', '"levle"', "`level` is missing"),
    ],
)
def test_a_damaged_profile_is_refused(tmp_path, old, new, message):
    path = tmp_path / "router.json"
    ROUTER.save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=f"router.json.*{message}"):
        Router.load(path)


def test_paths_that_cannot_be_used_are_named(tmp_path):
    with pytest.raises(UserError, match=r"absent\.json: cannot read"):
        Router.load(tmp_path / "absent.json")
    with pytest.raises(UserError, match="cannot write"):
        ROUTER.save(tmp_path)


def test_a_models_profile_counts_each_item_once(tmp_path):
    once = TRIALS.assign(item_id=TRIALS.index, confidence=TRIALS["confidence"] * 100, repeat=0)
    text = profile_json(joined(once.assign(repeat=1, correct=True), once), (0, 100), "a model")
    assert json.loads(text)["about"] == "a model"
    path = tmp_path / "router.json"
    path.write_text(text)
    assert str(Router.load(path)) == str(ROUTER)
    path.write_text(profile_json(once.iloc[:0], (0, 100), "no trials"))
    assert not Router.load(path).decide("easy", 1)


def test_the_examples_in_the_docs_print_what_they_say(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "router.md").read_text()
    examples = re.findall(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL)
    assert len([line for line in examples[0][0].splitlines() if line]) <= 10
    monkeypatch.chdir(tmp_path)
    for code, shown in examples:
        exec(code, {})
        assert capsys.readouterr().out == shown
