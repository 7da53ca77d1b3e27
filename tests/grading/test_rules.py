import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.core.item import Item
from metagauge.grading.items import is_correct


def grade(answer, key, kind="text", **more):
    return is_correct(answer, Item("i", "?", key, kind, **more))


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("1,000", "1000"),
        ("1000.0", "$1,000"),
        ("$1,000", "1000"),
        ("\\frac{1}{2}", "0.5"),
        ("1½", "1.5"),
        ("seven", "7"),
        ("22nd March 2031", "22 March 2031"),
        ("12 apples", "12"),
        ("H₂O", "H2O"),
        ("the Nile.", "Nile"),
        ("Brasília", "brasilia"),
        ("North-East", "northeast"),
        ("03:05 p.m.", "3:05pm"),
        ("[3, 1, 2]", "3,1,2"),
        ("Yes, it does", "yes"),
        ("It is Paris (France)", "Paris"),
    ],
)
def test_the_same_answer_written_otherwise(answer, key):
    assert grade(answer, key)


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("1000", "100"),
        ("-5", "5"),
        ("3.5", "35"),
        ("10²", "102"),
        ("0.333", "1/3"),
        ("5 or 6", "5"),
        ("not 5", "5"),
        ("5 million", "5"),
        ("5 squared", "5"),
        ("5 miles", "5 km"),
        ("11", "0011"),
        ("1, 23", "12, 3"),
        ("H2O2", "H2O"),
        ("not Paris", "Paris"),
        ("Paris (or Rome)", "Paris"),
        ("South Sudan", "Sudan"),
        ("C++", "C"),
        ("B, C", "A, B, C"),
        ("(a+b)*c", "a+(b*c)"),
        ("no idea", "no"),
        ("", "?"),
    ],
)
def test_another_answer(answer, key):
    assert not grade(answer, key)


def test_choices_and_aliases():
    answers = ("B", "(b)", "Rome", "A", "Paris", "A or B")
    graded = [grade(answer, "B", "choice", options=("Paris", "Rome")) for answer in answers]
    assert graded == [True, True, True, False, False, False]
    assert grade("sodium chloride", "salt", aliases=("Sodium chloride",))


@given(st.integers(), st.integers())
def test_whole_numbers_agree_only_when_equal(first, second):
    assert grade(f"{first:,}", str(first), "number")
    assert grade(f"{first:,}", str(second), "number") == (first == second)
