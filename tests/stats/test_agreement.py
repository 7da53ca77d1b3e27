"""Alpha against Krippendorff's own worked example, and against the `krippendorff` package."""

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from metagauge.stats.agreement import agreement
from metagauge.stats.bootstrap import Resampling

_ = np.nan
# Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011).
WORKED_EXAMPLE = [
    [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
    [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
    [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
    [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
]


def of_matrix(raters_by_units, level="nominal", resamples=20):
    matrix = np.array(raters_by_units, dtype=float)
    rated = ~np.isnan(matrix)
    return agreement(np.nonzero(rated)[1], matrix[rated], Resampling(resamples), level)


@pytest.mark.parametrize(("level", "published"), [("nominal", 0.743), ("interval", 0.849)])
def test_the_worked_example(level, published):
    found = of_matrix(WORKED_EXAMPLE, level, resamples=500)
    assert found.alpha.value == pytest.approx(published, abs=5e-4)
    assert found.alpha.ci_low < published < found.alpha.ci_high <= 1
    # Eight units are unanimous, two have three of six pairs agreeing, and one has none.
    assert (found.pairwise.value, found.pairwise.n) == (pytest.approx(9 / 11), 11)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.sampled_from([_, 0, 1, 2, 7])] * 3), min_size=2, max_size=15),
    st.sampled_from(["nominal", "interval"]),
)
def test_it_matches_another_implementation(units, level):
    matrix = np.array(units, dtype=float).T
    paired = matrix[:, (~np.isnan(matrix)).sum(axis=0) > 1]
    assume(len(set(paired[~np.isnan(paired)])) > 1)
    theirs = krippendorff.alpha(matrix, level_of_measurement=level)
    assert of_matrix(matrix, level).alpha.value == pytest.approx(theirs, abs=1e-9)


def test_one_label_throughout_has_full_agreement_and_no_alpha():
    found = agreement([1, 1, 2, 2, 3, 3], ["yes"] * 6, Resampling(50))
    assert found.alpha.note == "all labels are the same"
    assert not found.alpha.defined
    assert found.pairwise.value == 1
    assert found.pairwise.ci_low < 0.5


@pytest.mark.parametrize("units", [[], [1, 2]])
def test_units_rated_once_say_nothing(units):
    found = agreement(units, units, Resampling(50))
    assert found.alpha.note == found.pairwise.note == "no unit was rated twice"
