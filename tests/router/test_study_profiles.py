"""The profiles that the study `signals` writes."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import metagauge
from metagauge import Router
from metagauge.config.load import parse_config
from metagauge.studies.signals.names import WORDS
from metagauge.studies.signals.profiles import profile_json
from metagauge.studies.signals.study import STUDY
from tests.router.test_signals import observed

pytestmark = pytest.mark.filterwarnings("ignore:No threshold can meet")
CONFIG = {
    "studies": ["signals"],
    "published": False,
    "resamples": 20,
    "signals": {
        "items": 90,
        "samples": 2,
        "wordings": [{"name": "w", "text": "?", "scale": "0-20"}],
    },
    "models": [{"name": "m", "provider": "simulated"}],
}
RUN = parse_config(CONFIG, "test").run("m", "signals")
TRIALS = observed(1500, 0).reset_index(names="item_id")
TRIALS = TRIALS.assign(condition="w", dataset="generated", family=TRIALS.index % 50, repeat=0)


@pytest.fixture
def loaded(tmp_path):
    def load(name, trials=TRIALS, run=RUN):
        (tmp_path / "router.json").write_text(STUDY.model_files[f"router-{name}.json"](trials, run))
        return Router.load(tmp_path / "router.json")

    return load


@pytest.mark.parametrize("name", WORDS)
def test_a_profile_is_the_router_of_the_main_wording_with_each_item_once(name, loaded):
    others = [TRIALS.assign(correct=True, **other) for other in ({"repeat": 1}, {"condition": "x"})]
    router, fitted = loaded(name, pd.concat([*others, TRIALS])), Router.fit(TRIALS, signal=name)
    rows = TRIALS.head(20).to_dict("records")
    assert [router.decide(row) for row in rows] == [fitted.decide(row) for row in rows]


def test_questions_on_one_passage_count_once():
    profile = json.loads(profile_json("token", TRIALS.assign(dataset="mine"), RUN))
    assert profile["domains"][""]["trials"] == 50


def test_a_signal_that_was_not_measured_escalates_and_says_why(loaded):
    fewer = replace(RUN, settings=RUN.settings.model_copy(update={"methods": ("stated",)}))
    no_token = TRIALS.assign(answer_probability=None)
    for router, why in [
        (loaded("token", run=fewer), "does not ask for it"),
        (loaded("combined", run=fewer), "does not ask for it"),
        (loaded("token", no_token), "no log probabilities"),
        (loaded("token", TRIALS.assign(correct=None)), "no answer was graded"),
        (loaded("token", pd.DataFrame()), "no answer was graded"),
    ]:
        decision = router.decide(1.0)
        assert (decision.proceed, decision.probability) == (False, None)
        assert why in decision.reason
    assert "combines stated, agreement, entropy, p_true" in str(loaded("combined", no_token))


def test_a_run_writes_profiles_that_read_its_own_trials(tmp_path):
    config = CONFIG | {"signals": {"items": 60, "samples": 2}}
    trials = metagauge.run(config, folder=tmp_path).trials
    row = trials.iloc[0]
    for name in WORDS:
        router = Router.load(tmp_path / "results" / "models" / "m" / f"router-{name}.json")
        refitted = Router.fit(trials.drop(columns="domain"), signal=name)
        assert 0 <= router.decide(row).probability <= 1
        assert router.decide(row) == refitted.decide(row)
