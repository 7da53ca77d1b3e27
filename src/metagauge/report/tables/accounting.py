"""What became of the requests, and what they cost."""

from collections import Counter
from collections.abc import Mapping

from metagauge.core.catalogue import describe
from metagauge.measures.outcomes import OUTCOME_RATES
from metagauge.models.settings import ModelSettings
from metagauge.report.results import ReportInputs
from metagauge.report.tables.table import (
    DOUBT,
    MODEL,
    ORIGIN,
    STUDY,
    Cell,
    Cells,
    Column,
    ResultTable,
)

ALL_STUDIES = "all"


def outcomes(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = [
        (origin, model, study, *(numbers.select(rate).estimate for rate in OUTCOME_RATES))
        for origin, model, study in results.branches()
        for numbers in [results.numbers(model, study)]
    ]
    rates = (Column.of(rate, describe(rate)) for rate in OUTCOME_RATES)
    caption = (
        "How the trials ended. What could not be read from a reply is left out of the metrics, and"
        f" never counted as wrong. {DOUBT}"
    )
    return ResultTable("outcomes", caption, (ORIGIN, MODEL, STUDY, *rates), rows, results.labels)


def usage(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = []
    for origin, model in results.subjects():
        studies = (study for _, own, study in results.branches() if own == model)
        counts = {study: Counter(results.usage.get((model, study), {})) for study in studies}
        if pilot := results.pilots.get(model):
            counts = {"pilot": Counter(pilot)} | counts
        if len(counts) > 1:
            counts[ALL_STUDIES] = sum(counts.values(), Counter())
        settings = results.config.models[model]
        rows += [(origin, model, study, *_spent(own, settings)) for study, own in counts.items()]
    for (helper, work), used in results.handed_over.items():
        settings = results.config.every_model[helper]
        rows.append((settings.origin, helper, work, *_spent(Counter(used), settings)))
    columns = (
        *(ORIGIN, MODEL, STUDY, Column("replies", "Replies", "count")),
        Column("input_tokens", "Input tokens", "count"),
        Column("output_tokens", "Output tokens", "count"),
        Column("cost", "Cost", "money"),
    )
    caption = (
        "Tokens and cost of the replies behind these results, whenever they were bought. Each"
        " distinct request of a study counts once, however many trials rest on it. Output includes"
        " reasoning. Cost is at the configured prices, in their currency."
    )
    return ResultTable("usage", caption, columns, rows, results.labels)


def _spent(counts: Mapping[str, int], model: ModelSettings) -> tuple[Cell, ...]:
    replies = counts["requests"] - counts["failed"]
    read, written = counts["input_tokens"], counts["output_tokens"]
    if replies and not read + written:
        return replies, "not reported", "not reported", "unknown"
    if not model.billed:
        return replies, read, written, "not billed"
    if model.pricing is None:
        return replies, read, written, "no prices set"
    return replies, read, written, model.cost(counts)
