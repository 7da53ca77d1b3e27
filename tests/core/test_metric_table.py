import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.core.catalogue import GENERAL, Metric, describe
from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.metric_table import ANY, MetricTable, Row
from metagauge.core.slice import ALL, Slice

SLICES = (ALL, Slice(scale="0-5"), Slice(scale="0-100"), Slice(scale="0-100", level=1))
TABLE = MetricTable(
    Row(metric, where, Estimate.exact(place, 10), "queried", model)
    for model in "ab"
    for place, where in enumerate(SLICES)
    for metric in ("auroc2", "ece")
)


@given(st.dictionaries(st.text("a;=%3B\n é"), st.text()))
def test_any_text_survives_a_slice(factors):
    text = str(Slice(factors))
    assert Slice.parse(text) == factors
    assert text.count("=") == len(factors)


def test_the_order_of_factors_matters_only_in_the_text():
    one, other = Slice(a=1) | Slice(b="x"), Slice(b="x", a="1")
    assert {one: "found"}[other] == "found"
    assert (str(one), str(other), str(ALL)) == ("a=1;b=x", "b=x;a=1", "all")
    with pytest.raises(TypeError):
        one["a"] = "2"


@pytest.mark.parametrize(
    ("slices", "factors", "places"),
    [
        ((), {}, [0]),
        ((), {"scale": "0-100"}, [2]),
        ((), {"scale": ANY}, [1, 2]),
        ((), {"level": 1, "scale": ["0-5", "0-100"]}, [3]),
        ((), {"level": 1}, []),
        ((Slice(level=1), ALL), {"scale": "0-100"}, [2, 3]),
    ],
)
def test_select_finds_the_rows_with_just_the_factors_named(slices, factors, places):
    found = TABLE.select("ece", *slices, model="b", **factors)
    assert [(row.metric, row.model, row.estimate.value) for row in found] == [
        ("ece", "b", place) for place in places
    ]


def test_a_look_up_that_could_mean_several_numbers_is_refused():
    assert TABLE.select("brier").estimate is NOT_MEASURED
    assert list(TABLE.select("ece").by("model")) == ["a", "b"]
    with pytest.raises(LookupError, match="2 rows"):
        _ = TABLE.select("ece").estimate
    with pytest.raises(LookupError, match="same scale"):
        TABLE.select("ece", scale=ANY).by("scale")
    with pytest.raises(TypeError, match="needs a metric"):
        TABLE.select(scale="0-5")


def test_a_table_comes_back_from_its_frame_and_shows_its_gaps():
    assert list(MetricTable.from_frame(TABLE.frame())) == list(TABLE)
    assert list(TABLE.select("ece").along("model", "ca")["note"]) == ["not measured", ""]


def test_derived_metrics_take_their_words_from_their_base():
    assert describe("accuracy_difference").unit == "percent"
    assert describe("auroc2_p_holm").name == "AUROC2, Holm p-value"
    assert describe("mine_slope", {"mine": Metric("Mine", unit="points")}).unit == "points"
    assert describe("auroc2").explanation.endswith("; 0.5 is chance.")
    assert "unheard_of" not in GENERAL and describe("unheard_of").title == "Unheard of"
