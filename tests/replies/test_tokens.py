import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.models.providers.hosted.wire import token_logprobs
from metagauge.replies.answers import ANSWER_LABEL
from metagauge.replies.reasoning import split_reasoning
from metagauge.replies.tokens import probability_of


def found(forms, tokens):
    text = split_reasoning("".join(piece for piece, _ in tokens))[0]
    return probability_of(forms, ANSWER_LABEL, text, tokens)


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
