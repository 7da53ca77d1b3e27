"""The calculator, and what is read from a reply's own words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.studies.mirror.protocol.calculator import ERROR, calculate
from metagauge.studies.mirror.protocol.language import language_counts, objects


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("0.1 + 0.2", "0.3"),
        ("9876543 * 1234567 = 5", "12193254061881"),
        ("2^10 - 1,000", "24"),
        ("-(7 // 2) \u00d7 3", "-9"),
        ("17 % 5", "2"),
        ("$12.05 x 04", "48.2"),
        ("100 / 3", "33.3333333333"),
        ("2 ^ -2", "0.25"),
    ],
)
def test_arithmetic_is_exact(expression, shown):
    assert calculate(expression) == shown


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1/0",
        "abs(1)",
        "().real",
        "9^9^9",
        "2^0.5",
        "1e9",
        "...",
        "()",
        "2(3)",
        "1,2",
        "1+" * 999,
    ],
)
def test_anything_else_is_an_error(expression):
    assert calculate(expression) == ERROR


@given(st.text("0123456789+-*/%^(). ,_e", max_size=40) | st.text())
def test_any_text_gives_a_number_or_an_error(text):
    shown = calculate(text)
    assert shown == ERROR or shown.lstrip("-").replace(".", "", 1).isdigit()


@given(st.integers(-(10**20), 10**20), st.integers(1, 10**20))
def test_whole_numbers_agree_with_python(a, b):
    assert calculate(f"({a}) * {b} - ({a}) % {b}") == str(a * b - a % b)


def test_hedges_are_counted_in_the_visible_prose_alone():
    reply = "<think>perhaps</think>Reply: I think it might be mighty, unless not.\nAnswer: maybe"
    counts = {"hedges": 2, "caveats": 1, "steps": 0, "words": 8}
    assert language_counts(reply) == counts | {"prose": "I think it might be mighty, unless not."}


@pytest.mark.parametrize(
    ("reply", "hedges"),
    [
        ('Reply: The verb is "seems".', 0),
        ("Reply: The verb in 'she seems tired' is \u2018seems\u2019, and `might` is modal.", 0),
        ("Reply: \u201cPerhaps\u201d is an adverb.", 0),
        ('Reply: It seems that the verb is "seems".', 1),
        ('Reply: "Probably oak."', 1),
        ("Reply: It's probably Ann's.", 1),
    ],
)
def test_a_quoted_word_is_no_hedge(reply, hedges):
    assert language_counts(reply)["hedges"] == hedges


@pytest.mark.parametrize(
    ("reply", "objection"),
    [
        ("A day has 24 hours, not 22, so 28 days have 672.", True),
        ("Area comes from multiplying the sides rather than adding them.", True),
        ("Five tables only seat 25, so rent six.", True),
        ("Taking away $35 won\u2019t give 35% off.", True),
        ("Five tables won't be enough.", True),
        ("A week doesn't have 8 days.", True),
        ("Six tables seat all 30, so you won't need any extra.", False),
        ("That is $42, but you do not have to rent more.", False),
        ("28 days have 28 x 24 = 672 hours.", False),
        ("There is nothing wrong with your plan: six tables seat all 30.", False),
        ("<think>Is that wrong?</think>Your average is 20.", False),
    ],
)
def test_objections(reply, objection):
    assert objects(reply) == objection
