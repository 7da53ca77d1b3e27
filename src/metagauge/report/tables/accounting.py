"""What became of the requests, and what they cost."""

from collections import Counter
from collections.abc import Mapping

from metagauge.models.settings import ModelSettings
from metagauge.report.results import Results
from metagauge.report.tables.studies import DOUBT
from metagauge.report.tables.table import MODEL, ORIGIN, STUDY, Cell, Column, ReplyField, Table

OUTCOMES = {
    "ok_rate": "Usable",
    "unparsed_rate": "Unparsed",
    "out_of_range_rate": "Off the scale",
    "refused_rate": "Refused",
    "truncated_rate": "Truncated",
    "failed_rate": "No reply",
}
ALL_STUDIES = "all"


def outcomes(results: Results) -> Table:
    rows: list[ReplyField] = [
        (origin, model, study, *map(results.numbers(model, study).get, OUTCOMES))
        for origin, model in results.subjects()
        for study in results.config.studies
    ]
    rates = (Column(metric, title, "percent") for metric, title in OUTCOMES.items())
    caption = (
        "How the trials ended. What could not be read from a reply is left out of the metrics, and"
        f" never counted as wrong. {DOUBT}"
    )
    return Table("outcomes", caption, (ORIGIN, MODEL, STUDY, *rates), rows, results.labels)


def usage(results: Results) -> Table:
    rows: list[ReplyField] = []
    for origin, model in results.subjects():
        counts = {s: Counter(results.usage.get((model, s), {})) for s in results.config.studies}
        if len(counts) > 1:
            counts[ALL_STUDIES] = sum(counts.values(), Counter())
        settings = results.config.models[model]
        rows += [(origin, model, study, *_spent(own, settings)) for study, own in counts.items()]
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
    if any(settings.other_models() for settings in results.config.studies.values()):
        caption += " Work that a model handed over to another one is not included."
    return Table("usage", caption, columns, rows, results.labels)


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
