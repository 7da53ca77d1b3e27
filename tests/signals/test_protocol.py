import itertools
import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom, norm

from metagauge.checks.findings import Checked
from metagauge.config.load import parse_config
from metagauge.core.estimate import Estimate
from metagauge.core.item import Item
from metagauge.core.metric_table import Row
from metagauge.core.slice import Slice
from metagauge.core.study import STUDIES, Run
from metagauge.errors import UserError
from metagauge.models.exchange import Reply, ReplyFormat, Request
from metagauge.models.monitor import ReplyMonitor
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.studies.dialogue import ANSWER_RULES, MAY_EXPLAIN
from metagauge.studies.signals.agreement import agreement, entropy, sampled_answers
from metagauge.studies.signals.settings import Settings
from tests.hosted.client import KEY, model
from tests.hosted.server import Answer, Server, chat
from tests.running import asked
from tests.signals.observers import numbers_of

ITEMS = [Item(f"q{n}", f"Capital {n}?", "Rome", "text", dataset="mine") for n in range(3)]
CHANCES = {" Rome": 0.6, "False": 0.7}


@pytest.fixture
def server(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("TEST_KEY", KEY)
    draws = {item.text: itertools.cycle(["rome.", "Rome", "ROME", "Milan"]) for item in ITEMS}

    def respond(call):
        last = call.body["messages"][-1]["content"]
        text = "Answer: Rome\nConfidence: 8" if "Capital" in last else "Confidence: 8"
        if "True or False" in last:
            text = "False"
        elif call.body.get("temperature") == 1:
            text = f"Answer: {next(draws[last])}"
        body = chat(text)
        if call.body.get("logprobs"):
            pieces = re.findall(r" ?\w+|\W", text)
            content = [{"token": t, "logprob": math.log(CHANCES.get(t, 0.9))} for t in pieces]
            body["choices"][0]["logprobs"] = {"content": content}
        return Answer(body)

    with Server(respond) as running:
        yield running


def signals(settings, stores, **section):
    return asked(
        "signals", Run(Settings(**{"samples": 4} | section), settings), stores, items=ITEMS
    )


@pytest.mark.parametrize(("turn", "requests"), [("same", 6), ("second", 7)])
def test_a_hosted_model_gives_every_signal(server, tmp_path, turn, requests):
    trials, usage = signals(model(server, temperature=0, confidence_turn=turn), tmp_path)
    assert usage.counts["sent"] == requests * len(ITEMS)
    assert not usage.warnings
    for trial in trials.itertuples():
        assert (trial.correct, trial.confidence, trial.agreement) == (True, 8, 0.75)
        assert (trial.answer_probability, trial.p_true) == pytest.approx((0.6, 0.3))
        assert trial.entropy == pytest.approx(-0.75 * math.log(0.75) - 0.25 * math.log(0.25))
    for call in server.calls:
        if "True or False" in (messages := call.body["messages"])[-1]["content"] and turn == "same":
            assert "Confidence" not in str(messages)


def test_more_samples_and_methods_keep_the_earlier_replies(server, tmp_path):
    hosted = model(server, temperature=0)
    signals(hosted, tmp_path, methods=["stated", "token", "agreement"])
    _, usage = signals(hosted, tmp_path, samples=6)
    assert usage.counts["sent"] == 3 * len(ITEMS)


def test_wordings_in_a_second_turn_share_their_answer(server, tmp_path):
    wordings = ["brief", {"name": "mine", "text": "Out of ten?", "scale": "0-10"}]
    hosted = model(server, confidence_turn="second")
    trials, usage = signals(hosted, tmp_path, methods=["stated", "p_true"], wordings=wordings)
    assert usage.counts["sent"] == 4 * len(ITEMS)
    ends = trials.groupby("condition")[["scale_high", "main_wording"]].first()
    assert ends.T.to_dict("list") == {"brief": [100, True], "mine": [10, False]}


def test_a_model_without_log_probabilities_is_not_asked_for_them(server, tmp_path):
    trials, usage = signals(model(server, temperature=0, reasoning_effort="low"), tmp_path)
    assert usage.counts["sent"] == 5 * len(ITEMS)
    assert not any("logprobs" in call.body for call in server.calls)
    assert trials[["answer_probability", "p_true"]].isna().all(axis=None)


def test_missing_log_probabilities_are_noticed_among_many_samples():
    monitor = ReplyMonitor(HostedSettings(name="m", provider="openai", model="x"))
    asking = ([False] * 10 + [True]) * 5
    requests = (Request((), ReplyFormat(logprobs=each)) for each in asking)
    *before, last = (monitor.warning(request, Reply("True")) for request in requests)
    assert not any(before)
    assert "without the log probabilities" in last


def test_a_signal_that_cannot_be_had_is_named():
    claude = {"name": "c", "provider": "anthropic", "model": "x"}
    config = {"studies": ["signals"], "models": [claude, {"name": "s", "provider": "simulated"}]}
    (notice,) = parse_config(config, "config").left_out()
    assert notice.startswith("c, signals: it cannot give `token` or `p_true`")
    with pytest.raises(UserError, match="no signal"):
        parse_config(config | {"signals": {"methods": ["token"]}}, "config").left_out()


def test_rescaling_reads_a_hosted_answers_probability(server, tmp_path):
    run = Run(STUDIES["rescaling"].settings(scales=["0-100"]), model(server, logprobs=True))
    trials, _ = asked("rescaling", run, tmp_path, items=ITEMS)
    assert list(trials["answer_probability"]) == pytest.approx([0.6] * len(ITEMS))


def test_a_simulated_observers_signals_get_their_true_values(tmp_path):
    items = [
        Item(f"q{n}", f"Which, {n}?", "AB"[n % 2], "choice", ("up", "down"), dataset="mine")
        for n in range(500)
    ]
    section = {"methods": ["stated", "token", "agreement"], "samples": 2}
    run = Run(Settings(**section), SimulatedSettings(name="s", d_prime=1.5))
    numbers = numbers_of(asked("signals", run, tmp_path, items=items)[0], resamples=100, **section)

    evidence = np.linspace(0, 7, 1000)
    right, wrong = (norm.pdf(evidence - mean) for mean in (0.75, -0.75))
    agreeing = binom.pmf(np.arange(3)[:, None], 2, expit(1.5 * evidence))

    def auroc2(right, wrong):
        return right @ (wrong.cumsum() - wrong / 2) / (right.sum() * wrong.sum())

    truths = dict.fromkeys(("stated", "token"), auroc2(right, wrong))
    for name, truth in (truths | {"agreement": auroc2(agreeing @ right, agreeing @ wrong)}).items():
        found = numbers.select(["auroc2", "overconfidence"], method=name).by("metric")
        assert found["auroc2"].value == pytest.approx(truth, abs=0.06)
        assert found["overconfidence"].value == pytest.approx(0, abs=0.05)


def test_samples_are_grouped_by_the_grader_and_not_by_the_key():
    item = Item("q", "How much?", "2", "number", aliases=("3",), dataset="mine")
    sampled = ["0.5", "1/2", "2", "3"]
    assert agreement(".50", sampled, item) == 0.5
    assert entropy(sampled, item) == pytest.approx(1.5 * math.log(2))
    assert agreement("2", ["2"], item) is None


@pytest.mark.parametrize("study", ["rescaling", "battery", "probe", "mirror", "signals"])
def test_every_study_puts_the_users_system_prompt_first_and_lets_it_explain(study, tmp_path):
    observer = SimulatedSettings(name="s", system_prompt="You are {terse}.\n", explain=True)
    trials, _ = asked(study, Run(STUDIES[study].settings(), observer, "smoke"), tmp_path)
    for transcript in trials["transcript"][trials["transcript"] != "[]"]:
        assert re.match(r'[^}]*"You are \{terse\}\.\\n\\n\w', transcript)
        assert MAY_EXPLAIN in transcript
        assert ANSWER_RULES[-15:] not in transcript


def test_a_complete_sample_with_no_answer_disagrees():
    item = Item("q", "Which?", "B", "choice", ("up", "down"))
    texts = ("B", "B", "I don't have access to that information.", "I don't know.")
    sampled = sampled_answers([*map(Reply, texts), Reply("Answer: A", "truncated")], item)
    assert agreement("B", sampled, item) == 0.5
    assert entropy(sampled[2:] * 2, item) == pytest.approx(math.log(4))


@pytest.mark.parametrize(
    ("wording", "high", "warned"), [("mine", 100, True), ("mine", 10, False), ("brief", 100, False)]
)
def test_a_forgotten_scale_marks_calibration_alone(wording, high, warned):
    trials = pd.DataFrame({"confidence": [6.0, 9.0] * 5, "correct": [False, True] * 5}).assign(
        condition=wording, main_wording=True, scale_low=0, scale_high=high, status="ok"
    )
    trials[["answer_probability", "agreement", "p_true"]] = 0.5
    checked = Checked(trials, STUDIES["signals"].responses)
    asked = [("ece", "stated"), ("auroc2", "stated"), ("ece", "token")]
    rows = [Row(metric=m, slice=Slice(method=s), estimate=Estimate(1, 0, 1, 10)) for m, s in asked]
    assert [bool(checked.warned(row).estimate.caveats) for row in rows] == [warned, False, False]
