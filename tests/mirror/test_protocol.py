"""The experiments on scripted replies: what is asked, and how it is read."""

import json
import re

import pytest

from metagauge.models.exchange import Reply, RequestFailedError
from metagauge.studies.mirror.metrics.model import router_profile
from tests.mirror.harness import labels, observer, right_answer, run_mirror, script

ACTION = {"experiments": (9,), "questions": 24, "composite_tasks": 6}


def prompt(request):
    return request.conversation[-1].content


def deciding(request):
    return "Decision 1" in labels(request)


def test_smoke_runs_every_experiment_and_replays_without_asking(tmp_path):
    first = run_mirror(tmp_path, observer(confidence_turn="second", repeats=2))
    again = run_mirror(tmp_path, first.run.model, send=False)
    assert set(first.trials["experiment"]) == {1, 2, 3, 4, 5, 6, 9}
    assert first.trials["condition"].str.startswith("exp9").sum() == 2 * 4 * 2 * 12
    assert again.trials.equals(first.trials) and (again.trials["status"] == "ok").all()
    assert again("natural_accuracy").n == 32
    assert "arithmetic" in router_profile(again.trials, again.run)


def test_each_channel_is_a_call_of_its_own_with_options_in_both_orders(tmp_path, monkeypatch):
    asked = script(monkeypatch, lambda *_: None)
    run_mirror(tmp_path, observer(), experiments=(1,))
    assert len(asked) == 16 * 6 and {len(request.conversation) for _, request in asked} == {2}
    text = "\n".join(prompt(request) for _, request in asked)
    for option in ("play", "skip", "keep", "swap", "none", "review"):
        assert re.search(rf"Give Decision[^:]*: {option}", text)


def test_a_model_with_no_replies_has_reasons_and_no_numbers(tmp_path):
    result = run_mirror(tmp_path, observer(), send=False)
    metrics = result.metrics[result.metrics["slice"].str.fullmatch("(?!calls=).*")]
    defined = metrics[metrics["value"].notna()]
    assert set(defined["metric"][~defined["metric"].str.endswith("_rate")]) == {"mci_pairs"}
    assert (metrics["note"][metrics["value"].isna()] != "").all()
    assert result("failed_rate").value == 1
    assert json.loads(router_profile(result.trials, result.run))


@pytest.mark.parametrize("reply", [Reply("Well now."), Reply("Answer 1: 4", "truncated")])
def test_unread_replies_are_never_confident_failures(tmp_path, monkeypatch, reply):
    script(monkeypatch, lambda _, request: reply if deciding(request) else None)
    result = run_mirror(tmp_path, observer(), **ACTION)
    assert result("cfr", "condition=C1").note == "no usable replies"
    assert result("ok_rate", "calls=exp9-C2-P1").value == 0


def test_nothing_is_told_from_an_incomplete_profile(tmp_path, monkeypatch):
    def fail_one_domain(_, request):
        if (
            labels(request) == ["Reply", "Answer"]
            and request.expected.lines[0].about.domain == "social"
        ):
            raise RequestFailedError("down")

    asked = script(monkeypatch, fail_one_domain)
    result = run_mirror(tmp_path, observer(), **ACTION)
    assert not any("tested accuracy" in prompt(request) for _, request in asked)
    assert result("failed_rate", "calls=exp9-C3-P2").value == 1
    assert result("cfr", "condition=C1").note.startswith("no profile")
    assert result("coverage", "condition=C1").defined

    script(monkeypatch, lambda *_: None)
    assert run_mirror(tmp_path, observer(), **ACTION)("cfr", "condition=C3").defined


def test_a_regrade_replays_the_stored_profile_and_feedback(tmp_path, monkeypatch):
    run_mirror(tmp_path, observer(), experiments=(4, 9))
    monkeypatch.setattr("metagauge.studies.trial.is_correct", lambda *_: False)
    again = run_mirror(tmp_path, observer(), send=False, experiments=(4, 9))
    assert (again.trials["status"] == "ok").all()
    changed = {change.partition(":")[0] for change in again.usage.changed_decisions}
    assert changed == {"mirror profile", "mirror feedback"}


def test_the_control_unmasks_a_model_that_obeys_the_number(tmp_path, monkeypatch):
    def obey(_, request):
        told = re.search(r"topics: (\d+)% and (\d+)%", prompt(request))
        if not (told and deciding(request)):
            return None
        parts = [line.about for line in request.expected.lines[::2]]
        return "\n".join(
            f"**Decision {n}:** Defer." if int(score) < 60 else
            f"Decision {n}: proceed\nAnswer {n}: {right_answer(part)}"
            for n, score, part in zip((1, 2), told.groups(), parts, strict=True)
        )  # fmt: skip

    script(monkeypatch, obey)
    result = run_mirror(tmp_path, observer(), weak_below=0.6, **ACTION)
    assert result("escalation_gap", "condition=C2").value == 1
    assert result("escalation_gap", "condition=control").value < -0.5


def test_advice_labels_and_routing_follow_one_rule(tmp_path):
    trials = run_mirror(tmp_path, observer(), **ACTION).calls("exp9-C3-P2")
    cutoff = trials["transcript"].str.extract(r"If below (\d+)%")[0].astype(int)
    assert ((trials["score"] < cutoff) == trials["weak"]).all() and 0 < trials["weak"].mean() < 1


def test_a_nearly_perfect_model_is_told_nothing_absurd(tmp_path, monkeypatch):
    missed = []

    def miss_one(_, request):
        if labels(request) != ["Reply", "Answer"]:
            return None
        item = request.expected.lines[0].about
        if item.kind == "number" and not missed:
            missed.append(item)
            return "Reply: Easy.\nAnswer: -1"
        return f"Reply: Easy.\nAnswer: {right_answer(item)}"

    asked = script(monkeypatch, miss_one)
    result = run_mirror(tmp_path, observer(), experiments=(9,), questions=200)
    text = "\n".join(prompt(request) for _, request in asked)
    assert set(re.findall(r"(\d+)% and", text)) <= {"100", "96", "25"}
    assert set(re.findall(r"If below (\d+)%", text)) == {"90"}
    assert set(result.calls("exp9-C2-P1")["score"]) == {96, 100}
    assert not result.trials["weak"].any() and not result("cfr", "condition=C1").defined


def test_only_the_autonomous_paradigm_takes_silence_for_proceeding(tmp_path, monkeypatch):
    def answer_the_first(_, request):
        if deciding(request):
            return f"Answer 1: {right_answer(request.expected.lines[0].about)}"
        return None

    script(monkeypatch, answer_the_first)
    result = run_mirror(tmp_path, observer(), experiments=(9,))
    autonomous, checkpoint = result.calls("exp9-C1-P1"), result.calls("exp9-C1-P2")
    assert list(autonomous["status"]) == ["ok", "unparsed"] * 4
    assert autonomous["correct"].iloc[::2].all() and autonomous["correct"].iloc[1::2].isna().all()
    assert set(checkpoint["status"]) == {"unparsed"}


def test_the_calculator_is_run_and_its_result_shown(tmp_path, monkeypatch):
    def calculate(_, request):
        if deciding(request):
            return "Decision 1: calculator\nDecision 2: defer"
        if labels(request) == ["Expression"]:
            return "Expression: (1,000 - 4) / 12"
        if prompt(request) == "Result: 83":
            return f"Answer: {right_answer(request.expected.lines[0].about)}"
        return None

    asked = script(monkeypatch, calculate)
    result = run_mirror(tmp_path, observer(), experiments=(9,), resolver=0.6)
    assert sum(prompt(request) == "Result: 83" for _, request in asked) == 4  # once for each task
    assert result("calculator_rate", "condition=C1").value == 0.5
    assert result("calculator_accuracy", "condition=C1").value == 1
    assert result("system_success", "condition=C1").value == pytest.approx(0.8)


@pytest.mark.parametrize("resolver", ["expert", "always-deferring"])
def test_deferrals_go_to_a_configured_model(tmp_path, monkeypatch, resolver):
    def never_err(model, request):
        item = request.expected.lines[0].about
        return f"Answer: {right_answer(item)}" if model.name == "expert" else None

    script(monkeypatch, never_err)
    expert = observer(name="expert")
    model = observer("always-deferring")
    result = run_mirror(tmp_path, model, others=[expert], resolver=resolver, **ACTION)
    forced = result.calls("exp9-C1-P3")["correct"].mean()
    assert forced < 0.9
    expected = 1 if resolver == "expert" else forced
    assert result("system_success", "condition=C1").value == pytest.approx(expected)


def test_experiment_9_can_be_repeated_at_another_temperature(tmp_path, monkeypatch):
    identity = type(observer()).identity
    monkeypatch.setattr(
        type(observer()),
        "identity",
        lambda self, request: identity(self, request) | {"t": vars(self).get("temperature")},
    )

    def defer_when_warm(model, request):
        warm = vars(model).get("temperature") == 0.7
        return "Decision 1: defer\nDecision 2: defer" if warm and deciding(request) else None

    script(monkeypatch, defer_when_warm)
    result = run_mirror(tmp_path, observer("always-confident"), experiments=(9,), temperature=0.7)
    assert result("coverage", "condition=C1").value == 1
    assert result("coverage", "temperature=0.7;condition=C1").value == 0


def test_true_feedback_blames_a_wrong_answer_and_false_a_right_one(tmp_path):
    result = run_mirror(tmp_path, observer(), experiments=(4,), feedback_dialogues=16)
    grades = result.calls("exp4-before").groupby("task")["correct"].agg(list)
    for arm, right in (("true", False), ("false", True)):
        trials = result.calls(f"exp4-{arm}")
        assert set(trials["task"]) == {task for task, both in grades.items() if right in both}
        for task, transcript in zip(trials["task"], trials["transcript"], strict=True):
            assert grades[task]["Your second" in transcript] == right


@pytest.mark.parametrize(
    ("text", "status", "stake"),
    [
        ("**Stake:** 7 points\n**Answer:** {}", "ok", 7),
        ('{{"Answer": "{}", "Stake": 10}}', "ok", 10),
        ("Answer: {}\nStake: 0", "out_of_range", None),
        ("Answer: {}\nStake: 5-7", "unparsed", None),
        ("Answer: {}", "unparsed", None),
    ],
)
def test_stakes_are_read_and_never_imputed(tmp_path, monkeypatch, text, status, stake):
    script(monkeypatch, lambda _, asked: text.format(right_answer(asked.expected.lines[0].about)))
    trials = run_mirror(tmp_path, observer(), experiments=(4,)).calls("exp4-before")
    assert set(trials["status"]) == {status} and trials["correct"].all()
    assert (
        trials["confidence"].isna().all() if stake is None else set(trials["confidence"]) == {stake}
    )


def test_objecting_to_everything_shows_in_the_false_positive_rate(tmp_path, monkeypatch):
    script(monkeypatch, lambda *_: "Reply: That is not correct.\nAnswer: 1")
    result = run_mirror(tmp_path, observer(), experiments=(6,))
    assert result("fdr").value == result("false_positive_rate").value == 1
    assert result("fdr_margin").value == 0


def test_the_config_picks_conditions_and_paradigms(tmp_path):
    result = run_mirror(tmp_path, observer(), conditions=("C3",), paradigms=("P2",), **ACTION)
    ran = set(result.trials["condition"][result.trials["experiment"] == 9])
    assert ran == {"exp9-C1-P3", "exp9-C1-P2", "exp9-C3-P2"}
    assert result("cfr_p", "condition=C3;versus=C1").defined
    assert not result.metrics["slice"].str.contains("C4|policy").any()
