"""Read what the earlier stages left, for the tables and the reports."""

from collections import Counter, defaultdict
from typing import Any

import pyarrow.parquet as pq

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.metric_table import MetricTable
from metagauge.pipeline.levels import pilot_record
from metagauge.pipeline.published import read_published
from metagauge.pipeline.run_summary import incomplete, notices
from metagauge.pipeline.sources import needed_sources, source_problem
from metagauge.report.privacy import shareable_message
from metagauge.report.results import Branch, ReportInputs
from metagauge.sources.catalog import source_named


def read_results(config: Config, metrics: MetricTable) -> ReportInputs:
    branches = config.branches
    statuses = {(m, s): layout.record(layout.USAGE, model=m, study=s) for m, s in branches}
    pilots = {name: pilot_record(model) for name, model in config.models.items()}
    return ReportInputs(
        config,
        metrics,
        usage={branch: status["counts"] for branch, status in statuses.items()},
        pilots={name: pilot.get("counts", {}) for name, pilot in pilots.items()},
        handed_over=_handed_over(config, statuses),
        grading={b: status.get("grading", {}).get("trials", {}) for b, status in statuses.items()},
        items={branch: _item_ids(*branch) for branch in branches},
        published=read_published(config),
        incomplete=tuple(shareable_message(text, config) for text in incomplete(config)),
        notices=tuple(shareable_message(text, config) for text in notices(config)),
        missing_sources={n: _missing(n) for n in needed_sources(config) if source_problem(n)},
    )


def _handed_over(config: Config, statuses: dict[Branch, Any]) -> dict[Branch, Counter[str]]:
    """A request that several models or studies needed was paid for once."""
    bills: defaultdict[Branch, dict[str, dict[str, int]]] = defaultdict(dict)
    for (_, study), status in statuses.items():
        for helper, own in status.get("bills", {}).items():
            resolves = helper in config.studies[study].other_models()
            bills[helper, f"{study} for others" if resolves else "judging"] |= own
    return {work: sum(map(Counter, own.values()), Counter()) for work, own in bills.items()}


def _item_ids(model: str, study: str) -> frozenset[str]:
    file = pq.ParquetFile(layout.path(layout.ITEMS, model=model, study=study))
    return frozenset(file.read(["id"])["id"].to_pylist())


def _missing(name: str) -> str:
    """In our own words, since the recorded problem names folders of one machine."""
    return (
        f"The source {name} could not be had, and whatever rests on it is missing. To supply it,"
        f" run the target `sources` with a network, or put the files from {source_named(name).page}"
        f" under {name}/ in the folder that METAGAUGE_SOURCES names (by default, data/raw/sources)."
    )
