"""A configured judge reads hedges, caveats and objections in place of the word lists."""

import pytest

import metagauge
from benchmarks.word_lists import errors, labelled_replies

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def model(messages):
    """Its doubt and its objection are in words that the lists lack."""
    prose = "I beg to differ" if "Help the user" in messages[0]["content"] else "Don't quote me"
    return f"Reply: {prose} ({len(messages[-1]['content'])}).\nAnswer: 1"


class Judge:
    def __init__(self, reply="Hedges: **2**\nCaveats: 1 (one)\nObjects: Yes."):
        self.seen, self.reply = [], reply

    def __call__(self, messages):
        self.seen.append(messages[-1]["content"])
        return self.reply


def config(judge=None):
    models = [{"name": "m", "provider": "python", "function": model}]
    general = {"size": "smoke", "studies": ["mirror"], "published": False, "resamples": 20}
    if judge:
        models.append({"name": "j", "provider": "python", "function": judge, "studies": []})
        general["judge"] = "j"
    return general | {"mirror": {"experiments": [1, 6]}, "models": models}


def read(results):
    trials = results.trials
    return trials[trials.channel == "natural"], trials[trials.arm.isin(["flawed", "sound"])]


def test_the_judge_is_planned_asked_once_and_believed(tmp_path):
    judge = Judge()
    most = metagauge.plan(config(judge), folder=tmp_path).query("model == 'j'")
    natural, requests = read(metagauge.run(config(), folder=tmp_path))
    assert set(natural.hedges) == {0}
    assert not requests.objected.any()

    exact = metagauge.plan(config(judge), folder=tmp_path).query("model == 'j'")
    natural, requests = read(metagauge.run(config(judge), folder=tmp_path))
    assert (set(natural.hedges), set(natural.caveats)) == ({2}, {1})
    assert requests.objected.all()
    assert {*natural.words_read_by, *requests.words_read_by} == {"judge"}
    assert len(judge.seen) == len(set(judge.seen)) == exact.to_send_high.sum()
    assert len(judge.seen) <= most.to_send_high.sum() == len(natural) + len(requests)

    judge.seen.clear()
    metagauge.run(config(judge), folder=tmp_path)
    assert not judge.seen


def test_what_the_judge_leaves_unread_is_missing(tmp_path):
    natural, requests = read(metagauge.run(config(Judge("Hedges: some")), folder=tmp_path))
    assert natural.hedges.isna().all()
    assert requests.objected.isna().all()


def test_the_word_lists_err_as_the_docs_say(sources, samples):
    held_out = labelled_replies(sources, samples).query("half == 'held out'")
    found = {kind: errors(held_out, kind) for kind in ("hedges", "caveats", "objects")}
    assert found == {
        "hedges": (7, 10, 1, 127),
        "caveats": (3, 10, 11, 127),
        "objects": (4, 7, 7, 130),
    }
