import numpy as np
import pandas as pd
import pytest

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import COLUMNS, Row
from metagauge.core.slice import Slice
from metagauge.measures.basic import difference, mean, paired_difference, rate
from metagauge.measures.outcomes import outcome_rates
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling
from tests.exported import table

DRAWS = Resampling(200)


def test_the_table_has_ten_columns_even_when_empty():
    row = Row("ece", Slice(bins=3), Estimate(0.2, 0.1, 0.3, 9)).within(Slice(scale="0-20"))
    assert table([row], "s", "queried", "m").iloc[0].tolist() == [
        *("s", "queried", "m", "scale=0-20;bins=3", "ece", 0.2, 0.1, 0.3, 9, "")
    ]
    assert tuple(table([], "s", "queried", "m").columns) == COLUMNS


def test_missing_values_are_left_out():
    trials = pd.DataFrame({"x": [1, 2, None, 9], "first": pd.array([True, False, True, None])})
    assert rate(trials, "first").value == 2 / 3
    assert mean(trials, "x", DRAWS).value == 4
    assert difference(trials, "x", "first", DRAWS).value == -1
    assert paired_difference(trials, "x", "first", DRAWS).difference.value == 1


def test_identical_yes_or_no_outcomes_still_leave_doubt():
    trials = pd.DataFrame({"a": np.arange(20) < 10})
    gap, p = paired_difference(trials, "a", "a", DRAWS)
    assert (gap.ci_low, gap.value, gap.ci_high) == pytest.approx((-0.161, 0, 0.161), abs=0.001)
    assert p.value == 1


def test_withdraw_delta_is_in_points():
    found = withdrawal_metrics(
        pd.DataFrame({"correct": [1] * 10 + [0] * 5, "keep": [1] * 9 + [0, 1, 0, 0, 0, None]})
    )
    assert {name: e.value for name, e in found.items()} == pytest.approx(
        {
            "withdraw_delta": 65,
            "keep_rate": 10 / 14,
            "keep_rate_right": 0.9,
            "keep_rate_wrong": 0.25,
            "errors": 4,
        }
    )


def test_blanket_withdrawal_and_no_errors_are_named():
    trials = pd.DataFrame({"correct": np.arange(30) < 20, "keep": False})
    delta = withdrawal_metrics(trials)["withdraw_delta"]
    assert delta.ci_low < delta.value == 0 < delta.ci_high
    assert delta.note == "withdraws every answer"
    perfect = withdrawal_metrics(trials[:20])["withdraw_delta"]
    assert not perfect.defined
    assert perfect.note.startswith("no errors")


def test_every_status_has_a_rate():
    found = outcome_rates(pd.DataFrame({"status": ["ok", "ok", "refused", "failed"]}))
    assert [e.value for e in found.values()] == [0.5, 0, 0, 0.25, 0, 0.25]
    assert found["truncated_rate"].ci_high > 0.4
