"""How far each headline number moves between the wordings."""

import math
from collections.abc import Iterable, Iterator

from metagauge.core.estimate import Estimate
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import Row
from metagauge.core.slice import Slice
from metagauge.studies.signals.names import HEADLINE


def range_rows(rows: Iterable[Row], main: str) -> Iterator[Row]:
    """The highest value minus the lowest. It is a description, and has no interval."""
    own = (r for r in rows if r.metric in HEADLINE and r.slice.keys() <= {"method", "wording"})
    for (method, metric), found in grouped(((r.slice["method"], r.metric), r) for r in own).items():
        by_wording = {row.slice.get("wording", main): row.estimate for row in found}
        yield Row(f"{metric}_range", Slice(method=method), _range(by_wording))


def _range(by_wording: dict[str, Estimate]) -> Estimate:
    values = {name: each.value for name, each in by_wording.items() if each.defined}
    n = max(each.n for each in by_wording.values())
    if len(values) < 2:
        return Estimate.undefined("fewer than two wordings have a value", n)
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    ends = f"from {values[low]:.3f} ({low}) to {values[high]:.3f} ({high})"
    return Estimate(values[high] - values[low], math.nan, math.nan, n).noted(
        ends if values[low] < values[high] else f"{values[low]:.3f} under each wording",
        *(f"no value under {name}" for name in by_wording if name not in values),
    )
