"""Which versions of the model the provider says that it served."""

from collections.abc import Iterator

import pandas as pd

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row
from metagauge.core.slice import Slice
from metagauge.core.trial import SEVERAL_VERSIONS
from metagauge.core.wording import listed

MOST_SPLITS = 8
_MOST_NAMED = 4


def version_rows(trials: pd.DataFrame) -> Iterator[Row]:
    counts = _counts(trials)
    for version, count in counts.items():
        share = Estimate.exact(count / counts.sum(), int(counts.sum()))
        yield Row("served_share", Slice(version=version), share)


def version_caveats(trials: pd.DataFrame) -> Iterator[Caveat]:
    counts = _counts(trials)
    if len({one for name in counts.index for one in name.split(SEVERAL_VERSIONS)}) > 1:
        named = [f"{name} in {count:,}" for name, count in counts.iloc[:_MOST_NAMED].items()]
        rest = [f"others in {counts.iloc[_MOST_NAMED:].sum():,}"] * (len(counts) > _MOST_NAMED)
        yield Caveat(Fault.VERSIONS, f"{listed([*named, *rest])} trials")


def by_version(trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The trials of each of the commonest versions, if there are several.

    A trial whose turns were served by different versions belongs to none.
    """
    if not any(version_caveats(trials)):
        return {}
    whole = [name for name in _counts(trials).index if SEVERAL_VERSIONS not in name]
    return {name: trials[trials["served_model"] == name] for name in whole[:MOST_SPLITS]}


def _counts(trials: pd.DataFrame) -> "pd.Series[int]":
    served = trials["served_model"] if "served_model" in trials else pd.Series([], dtype=str)
    return served.dropna().astype(str).value_counts()
