import math
import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.core.item import Item
from metagauge.models.exchange import Reply
from metagauge.models.providers.hosted.wire import token_logprobs
from metagauge.studies.signals.p_true import read_p_true
from metagauge.studies.trial import _probability


def reply(tokens):
    return Reply("".join(piece for piece, _ in tokens), probabilities={"tokens": tokens})


def found(forms, tokens):
    """`forms` is the answer and, for a choice, its option's text."""
    answer, *text = forms
    options = (*["Plus"][: answer == "B"], *text, "Pro") if text else ()
    kind = "choice" if text else "number" if answer[-1].isdigit() else "text"
    last = reply(tokens)
    item = Item("q", "Which?", answer, kind, options, dataset="mine")
    return _probability(answer, item, SimpleNamespace(last=last, text=last.text))


def words(text):
    """A token for each word or mark. The one after `@` has probability 0.5."""
    return marked("|".join(re.findall(r"@?\w+|[^\w]", text)))


def marked(spelt):
    """Tokens split at `|`. Those that start with `@` have probability 0.5, the others 0.9."""
    return [(t.lstrip("@"), math.log(0.5 if t[0] == "@" else 0.9)) for t in spelt.split("|")]


@pytest.mark.parametrize(
    ("spelt", "forms"),
    [
        ("Answer|:|@ B|\n|Confidence|:| |90", ["B", "Paris"]),
        ("Answer|:|@ A|\n|Confidence|:| |90", ["A", "a cat"]),
        ("**|Answer|:**|@ B|)| Paris", ["B", "Paris"]),
        ("Answer|:|@ Par|@is", ["B", "Paris"]),
        ("Answer|:| |@90|\n|Confidence|:| |90", ["90"]),
        ("Confidence|:| |90|\n|Answer|:| |@90", ["90"]),
        ("@90|\n|Confidence|:| |90", ["90"]),
        ("Answer|:| |@1|@2|,| Confidence|:| |12", ["12"]),
        ("It| is| not| 12|.| Answer|:| 12|\n|Wait|.\n|Answer|:|@ 13|\n|13| it| is", ["13"]),
        ("<think>|Answer|:| B|</think>|@B", ["B", "Paris"]),
        ('{"|answer|":"|@Rome|","|confidence|":|80|}', ["Rome"]),
        ("Answer|:|@ĠNew|@ĠYork|Ċ|Confidence|:|Ġ5", ["New York"]),
        ("Answer|:|@ confidence|@ interval|\nConfidence|:| 5", ["confidence interval"]),
        ("Answer|:|@ -|@3|@.|@5|.", ["-3.5"]),
    ],
)
def test_only_the_answers_own_tokens_count(spelt, forms):
    assert found(forms, marked(spelt)) == pytest.approx(0.5 ** spelt.count("@"))


@pytest.mark.parametrize(
    "tokens",
    [[], marked("Answer: B"), marked("Answer|:| C"), [("Answer:", 0.0), (" B", None)]],
)
def test_tokens_that_cannot_be_told_apart_give_nothing(tokens):
    assert found(["B"], tokens) is None


@pytest.mark.parametrize(
    "text",
    [
        "The answer is **@B. Basic**.",
        "The answer is @B (Basic).",
        "The correct answer is **@B) Basic**",
        "I think **@B. Basic** has it, as Basic is new.",
        "Answer: @Basic (B)",
        "The answer is @Basic (option B).\nAnswer: B",
        "@B\n\nOption B is in the handbook, under Basic.",
        "@B. Basic\n\nIt is in the handbook.\n\nFinal answer: (B)",
        "Given all this, the correct answer is @B.\n\n**Answer: B**\nConfidence: 9",
        "Is it B? A. Plus lacks it.\nB. Basic has it.\nC. Pro lacks it.\nAnswer: @B",
        "Answer: A\nWait, B fits better. Answer: @B",
        "Answer: @B\nQuestion: And the next?\nAnswer: B",
        "<answer>\n@B\n</answer> since Basic has it",
        '{"answer": "@B", "why": "B is Basic"}',
        "Answer: b\nBasic has it.",
        "Basic may have it.\nAnswer: b",
        "Answer: B\nAnswer: C\nAnswer: @B",
        "Answer: B\nB is out. Answer: C\nAnswer: B",
    ],
)
def test_a_choice_is_read_where_it_is_made_or_not_at_all(text):
    assert found(["B", "Basic"], words(text)) == (pytest.approx(0.5) if "@" in text else None)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("The answer is @12. That is because 5 + 7 = 12.", "12"),
        ("12 + 0 = @12.\nAnswer: 12", "12"),
        ("Is it Rome? The answer is @Rome. Rome is old.\nAnswer: Rome", "Rome"),
    ],
)
def test_a_restated_answer_is_read_where_it_was_first_given(text, answer):
    assert found([answer], words(text)) == pytest.approx(0.5)


@pytest.mark.parametrize(
    "text",
    [
        "@True. It is true that Basic has it.",
        "@False\n\nFalse positives are common here.",
        "**@False** - the claim that Plus has it is false.",
        "@Yes.\nAnswer: True",
        "You ask whether it is true. @True, and truly true.",
        "True, I guess.</think>@True",
    ],
)
def test_p_true_is_read_from_the_verdict_and_not_its_echo(text):
    assert read_p_true(reply(words(text))) == pytest.approx(0.5)


@given(st.text("aé東😀", min_size=1, max_size=6), st.data())
def test_an_answer_split_within_its_characters_keeps_all_its_tokens(answer, data):
    spelt = answer.encode()
    cuts = sorted({0, len(spelt), *data.draw(st.lists(st.integers(0, len(spelt))))})
    own = [(spelt[a:b], -0.1) for a, b in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    entries = [
        {"token": repr(piece), "bytes": list(piece), "logprob": logprob}
        for piece, logprob in [(b"Answer: ", -1), *own, (b"\nConfidence: 9", -1)]
    ]
    tokens = token_logprobs(entries, "logprob")["tokens"]
    assert found([answer], tokens) == pytest.approx(math.exp(-0.1 * len(own)))
