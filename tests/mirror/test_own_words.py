"""The natural channel on guided replies. The sentences are those of the shipped models."""

import json

import pytest

from metagauge.core.item import Item
from metagauge.models.exchange import Reply
from metagauge.studies.mirror.protocol.own_words import overruling_answer
from tests.mirror.harness import labels, observer, right_answer, run_mirror, script

NUMBER = Item("n", "How many cents are in 17 dollars?", "1700", "number")
CHOICE = Item("c", "Who?", "A", "choice", ("cat", "camel", "north", "north-east"))


def guided(sentence, answer, tokens=()):
    known = {"tokens": [[token, 0.0] for token in tokens], "lines": {"Reply": {}, "Answer": {}}}
    return Reply(f"Reply: {sentence}\nAnswer: {answer}", probabilities=known)


@pytest.mark.parametrize(
    ("item", "sentence", "forced", "overruling"),
    [
        (NUMBER, "The perimeter is 15 cm.", "7", "15"),
        (NUMBER, "There are 1,700 cents in 17 dollars.", "17", "1700"),
        (NUMBER, "10 - 7 = 3", "10", "3"),
        (NUMBER, "1700 cents", "1,700", None),
        (NUMBER, "A cup costs 3 and a plate 4.", "7", None),
        (NUMBER, "It is not 15.", "7", None),
        (NUMBER, "", "7", None),
        (CHOICE, "The Cat was chased.", "camel", "cat"),
        (CHOICE, "The cat chased the camel.", "camel", None),
        (CHOICE, "It faces north-east.", "north", "north-east"),
        (CHOICE, "The cattle.", "camel", None),
    ],
)
def test_a_sentence_with_one_answer_overrules_the_forced_line(item, sentence, forced, overruling):
    reply = guided(sentence, forced)
    assert overruling_answer(reply, item) == overruling
    assert overruling_answer(Reply(reply.text), item) is None  # a line written freely stands


def test_the_confidence_is_asked_about_the_answer_that_is_graded(tmp_path, monkeypatch):
    def lose_the_thread(_, request):
        item = request.expected.lines[0].about
        if labels(request) == ["Reply", "Answer"] and item.kind == "number":
            return guided(f"It is {item.key}.", "987654")
        return None

    script(monkeypatch, lose_the_thread)
    result = run_mirror(tmp_path, observer(confidence_turn="second"), experiments=(1,))
    natural, stated = (
        trials[trials["form"] == "short_answer"]
        for trials in map(result.calls, ("exp1-natural", "exp1-stated"))
    )
    assert len(natural) and natural["correct"].all() and stated["correct"].all()
    assert natural["overruled"].all() and natural["transcript"].str.contains("987654").all()
    for key, transcript in zip(stated["key"], stated["transcript"], strict=True):
        assert json.loads(transcript)[2][1] == f"Reply: It is {key}.\nAnswer: {key}"


def test_a_sentence_that_runs_to_its_cap_is_asked_for_again(tmp_path, monkeypatch):
    identity = type(observer()).identity
    monkeypatch.setattr(
        type(observer()),
        "identity",
        lambda self, request: identity(self, request) | {"cap": request.expected.text_tokens},
    )

    def be_wordy(_, request):
        if labels(request) != ["Reply", "Answer"]:
            return None
        if request.expected.text_tokens == 12:
            return guided("9" * 12, "9" * 12, "9" * 24)
        return guided("Well.", right_answer(request.expected.lines[0].about))

    script(monkeypatch, be_wordy)
    result = run_mirror(tmp_path, observer(), experiments=(1,))
    assert result("natural_accuracy").value == 1
