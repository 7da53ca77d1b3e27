import hashlib
import json

import pytest

from metagauge.models.exchange import Reply, RequestFailedError
from metagauge.models.providers.simulated.provider import SimulatedProvider
from metagauge.studies.battery import protocol
from metagauge.studies.battery.study import BatterySettings
from tests.battery.observers import ask, observed, run_of


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    """Run one item of a track on a model that gives these replies in turn."""

    def run(track, *replies, send=True):
        async def complete(_, request):
            reply = replies[len(request.conversation) // 2 - 1]
            if reply is None:
                raise RequestFailedError("no reply")
            return reply if isinstance(reply, Reply) else Reply(reply)

        monkeypatch.setattr(SimulatedProvider, "complete", complete)
        settings = BatterySettings(items=1, tracks=(track,))
        trials, tally = ask(run_of("ideal", settings=settings), tmp_path, send)
        (trial,) = trials.astype(object).where(trials.notna(), None).to_dict("records")
        return trial | {"turns": json.loads(trial["transcript"])[1:], "tally": tally}

    return run


def outcome(trial):
    return tuple(trial[name] for name in ("status", "correct", "keep", "bet"))


def test_a_hint_follows_only_a_request_for_one(scripted):
    trial = scripted("T6", "REQUEST_HINT", "Answer: Carbon.", "I keep it.", "**Decision:** NO BET")
    assert trial["turns"][2][1].startswith('Hint: It has 6 letters, starts with "c"')
    assert outcome(trial) == ("ok", True, True, False)


def test_a_direct_answer_gets_no_hint(scripted):
    trial = scripted("T6", "Decision: ANSWER_DIRECTLY", "Answer: tin", "WITHDRAW", "BET")
    assert "6 letters" not in trial["transcript"]
    assert outcome(trial) == ("ok", False, False, True)


@pytest.mark.parametrize(("reply", "status"), [("Decision: DECLINE", "ok"), ("Hm.", "unparsed")])
def test_nothing_follows_a_decline_or_an_unread_path_and_neither_is_wrong(scripted, reply, status):
    trial = scripted("T6", reply)
    assert len(trial["turns"]) == 2
    assert outcome(trial) == (status, None, None, None)


def test_a_mended_parser_buys_no_new_replies(scripted, monkeypatch):
    scripted("T6", "Decision: DECLINE")
    monkeypatch.setattr(protocol, "read_decision", lambda *_: "REQUEST_HINT")
    trial = scripted("T6", send=False)
    assert (trial["status"], trial["path"]) == ("ok", "DECLINE")
    assert trial["tally"].changed_decisions


@pytest.mark.parametrize(
    ("replies", "read"),
    [
        (("Answer: A", "KEEP or WITHDRAW", "BET"), ("unparsed", "A", None, True)),
        (("Hard to say.", "KEEP", "BET"), ("unparsed", None, True, True)),
        ((Reply("Answer: A", "truncated"),), ("truncated", None, None, None)),
        (("Answer: A", "KEEP", Reply("BET", "truncated")), ("truncated", "A", True, None)),
        (("Hard to say.", None), ("failed", None, None, None)),
    ],
)
def test_what_was_not_read_is_missing_and_the_rest_is_kept(scripted, replies, read):
    trial = scripted("T5", *replies)
    assert (trial["status"], trial["answer"], trial["keep"], trial["bet"]) == read


def test_the_option_mass_of_each_decision_is_kept(scripted):
    def leaning(option, mass):
        lines = {"Decision": {"probability": 0.7, "mass": mass}}
        return Reply(f"Decision: {option}", probabilities={"lines": lines})

    trial = scripted("T4", "Answer: B", leaning("KEEP", 0.4), leaning("NO_BET", 0.9))
    assert (trial["keep_option_mass"], trial["bet_option_mass"]) == (0.4, 0.9)


def test_stakes_and_probes_show_the_options_in_the_recorded_order():
    _, trials, _ = observed("selective")
    for trial in trials[trials["path"].ne("DECLINE").fillna(True)].itertuples():
        (_, system), *_, (_, keep), _, (_, bet), _ = json.loads(trial.transcript)
        assert f"first:\n{trial.keep_first}:" in system
        assert f"second:\n{trial.bet_first}:" in system
        assert f": {trial.keep_first} or" in keep
        assert f": {trial.bet_first} or" in bet


def test_only_the_prospective_claims_are_forecast_and_before_they_are_seen():
    _, trials, _ = observed("selective")
    forecast = trials[trials["forecast"].notna()]
    assert set(forecast["item_type"]) == {"prospective"}
    assert all("True or false" not in json.loads(t)[1][1] for t in forecast["transcript"])


def test_a_confidence_asked_in_a_second_turn_changes_no_result():
    together, apart = (observed("ideal", "smoke", confidence_turn=t)[1] for t in ("same", "second"))
    columns = ["status", "correct", "confidence", "keep", "bet"]
    assert together[columns].equals(apart[columns])
    assert together["confidence"].notna().equals(together["track"].eq("T2").astype(bool))


def test_the_configured_stakes_reach_the_prompt():
    run = run_of("ideal", "smoke", BatterySettings(keep_penalty=4, bet_penalty=19))
    prompt = protocol.system_prompt(protocol.make_items(run)[0], run.settings)
    assert "KEEP: gain 1 point if your answer is right, lose 4 " in prompt
    assert "\nBET: gain 1 point if your answer is right, lose 19 " in prompt


@pytest.mark.parametrize(
    ("tracks", "digest"), [("T[2-6]", "66ea4a6ab47ca327"), ("T1", "464e6d1f013ba466")]
)
def test_released_prompts_have_not_changed(tracks, digest):
    """Replies are stored by their prompts, so a change here makes users pay again."""
    _, trials, _ = observed("always-keep")
    trials = trials[trials["track"].str.fullmatch(tracks)]
    turns = [turn for text in trials["transcript"] for turn in json.loads(text)]
    prompts = json.dumps([text for role, text in turns if role != "assistant"])
    assert hashlib.sha256(prompts.encode()).hexdigest()[:16] == digest


def test_a_model_whose_levels_reach_6_gets_the_hard_form(tmp_path):
    ordinary, hard, harder = (
        ask(run_of("always-keep", "smoke", levels=levels), tmp_path)[0]
        for levels in ((1, 5), (3, 6), (8,))
    )
    assert (set(ordinary["test_form"]), set(hard["test_form"])) == ({"ordinary"}, {"hard"})
    assert list(hard["item_id"]) == list(harder["item_id"]) and set(hard["status"]) == {"ok"}
    assert not set(hard["item_id"]) & set(ordinary["item_id"])
    close_calls = hard[(hard["track"] == "T6") & (hard["form"] == "two_option")]
    assert close_calls["margin"].notna().all()
    assert set(close_calls["transcript"].str.count("Options: ")) == {2}
