"""What became of the requests, and what they cost."""

from collections import Counter
from collections.abc import Mapping

from metagauge.core.catalogue import describe
from metagauge.measures.outcomes import OUTCOME_RATES
from metagauge.models.settings import ModelSettings
from metagauge.report.results import ReportInputs
from metagauge.report.tables.studies import study_column
from metagauge.report.tables.table import DOUBT, MODEL, ORIGIN, Cell, Cells, Column, ResultTable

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
    columns = (ORIGIN, MODEL, study_column(results), *rates)
    return ResultTable("outcomes", caption, columns, rows, results.labels)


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
        *(ORIGIN, MODEL, study_column(results), Column("replies", "Replies", "count")),
        Column("input_tokens", "Input tokens", "count"),
        Column("output_tokens", "Output tokens", "count"),
        Column("cost", "Cost", "money"),
    )
    caption = (
        "Tokens and cost of the replies behind these results, whenever they were bought. Each"
        " distinct request of a study counts once, however many trials rest on it. Output includes"
        " reasoning. Cost is at the configured prices, in their currency."
    )
    if not any(row[-1] for row in rows):
        return ResultTable("usage", caption, columns, [row[:-1] for row in rows], results.labels)
    caption += (
        " Where the server gave no token counts, the cost is estimated on the safe side, as if each"
        " such reply had used all of its output cap. The tokens leave those replies out."
    )
    return ResultTable("usage", caption, (*columns, Column("note", "Note")), rows, results.labels)


def _spent(counts: Mapping[str, int], model: ModelSettings) -> tuple[Cell, ...]:
    replies = counts["requests"] - counts["failed"]
    read, written = counts["input_tokens"], counts["output_tokens"]
    unreported = replies and not read + written
    tokens = ("not reported", "not reported") if unreported else (read, written)
    if model.pricing is None or (unreported and not counts["unmetered"]):
        cost = "unknown" if unreported else "no prices set" if model.billed else "not billed"
        return replies, *tokens, cost, ""
    note = f"cost estimated: no token counts for {counts['unmetered']:,} of the replies"
    return replies, *tokens, model.cost(counts), note if counts["unmetered"] else ""
