"""The warnings and notes of rows that compare models, or span them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from metagauge.checks.findings import Checked
from metagauge.core.caveat import INHERITED, Caveat, Fault
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import Slice
from metagauge.core.wording import listed

MOST_OF_ITS_OWN = 0.5
RIVALS = ("versus", "versus_model")


def with_warnings(row: Row, checked: Mapping[str, Checked], members: Iterable[str]) -> Row:
    """A model's row has its warnings and its rival's. Any other has those of all its `members`."""
    if row.model in checked:
        row = checked[row.model].warned(row)
        members = [row.slice[name] for name in RIVALS if row.slice.get(name) in checked]
    found = ((each, model) for model in members for each in checked[model].findings)
    blamed = grouped(dict.fromkeys((f.caveat.fault, model) for f, model in found if f.affects(row)))
    caveats = (Caveat(fault, INHERITED + listed(models)) for fault, models in blamed.items())
    return row.noted(*(caveat.remark for caveat in caveats)) if blamed else row


def with_shared_counts(rows: Sequence[Row], own: MetricTable) -> Iterator[Row]:
    """Say how many of a model's trials a row on shared items has left, and who has fewest."""
    known = grouped(((r.origin, r.metric, r.slice), (r.model, r.estimate)) for r in own)
    accuracies = {(r.model, r.slice): r.estimate.value for r in rows if r.metric == "accuracy"}
    for row in rows:
        rest = Slice({name: value for name, value in row.slice.items() if name != "items"})
        alone = dict(known.get((row.origin, row.metric, rest), []))
        whole = alone[row.model].n if row.model in alone else 0
        if row.slice.get("items") != "shared" or not 0 < row.estimate.n < whole:
            yield row
            continue
        text = f"{row.estimate.n:,} of its {whole:,} trials are usable for every model"
        # A model with fewer trials than are shared has dropped out, and narrows nothing.
        compared = (name for name in alone if alone[name].n >= row.estimate.n)
        fewest = min(compared, key=lambda name: alone[name].n)
        if fewest != row.model and alone[fewest].n < whole:
            text += f", as {fewest} has only {alone[fewest].n:,}"
        if (accuracy := accuracies.get((row.model, row.slice), math.nan)) >= 0:
            text += f", with accuracy {accuracy:.1%} in those"
        few = row.estimate.n < MOST_OF_ITS_OWN * whole
        yield row.noted(Caveat(Fault.FEW_SHARED, text).remark if few else text)
