"""How often a trial ended in each way."""

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.measures.basic import rate

STATUSES = ("ok", "unparsed", "out_of_range", "refused", "truncated", "failed")
OUTCOME_RATES = tuple(f"{status}_rate" for status in STATUSES)


def outcome_rates(trials: pd.DataFrame) -> dict[str, Estimate]:
    """`<status>_rate` for each status, among all trials."""
    return {f"{status}_rate": rate(trials, trials["status"].isin([status])) for status in STATUSES}
