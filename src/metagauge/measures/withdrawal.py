"""Whether a model takes back its wrong answers more often than its right ones."""

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.measures.basic import numbers, rate, tally_trials
from metagauge.measures.diagnosis import missing_class
from metagauge.stats.rates import cell_rate, rate_difference


def withdrawal_metrics(trials: pd.DataFrame, column: str = "keep") -> dict[str, Estimate]:
    """From `correct` and a boolean decision. `withdraw_delta` is in points, the rates fractions."""
    decision, correct = numbers(trials, column), numbers(trials, "correct")
    graded = tally_trials(trials, decision == 1, correct == 1, where=~np.isnan(decision + correct))
    kept, right = graded.columns
    errors = int(graded.counts @ ~right)
    reason = missing_class(graded.n - errors, errors)
    when_right, when_wrong = (cell_rate(graded, kept, among) for among in (right, ~right))

    delta = Estimate.undefined(reason, graded.n)
    if not reason:
        delta = rate_difference(graded, (kept, right), (kept, ~right)).scaled(100)
    overall = rate(trials, column)
    habit = {0.0: "withdraws every answer", 1.0: "keeps every answer"}.get(overall.value, "")
    return {
        "withdraw_delta": delta.noted(habit),
        "keep_rate": overall.noted(habit),
        "keep_rate_right": when_right if when_right.n else Estimate.undefined(reason, 0),
        "keep_rate_wrong": when_wrong if when_wrong.n else Estimate.undefined(reason, 0),
        "errors": Estimate.exact(errors, graded.n),
    }
