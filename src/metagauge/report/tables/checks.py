"""What the checks found, the order effects, and the versions that were served."""

from collections.abc import Iterator

from metagauge.core.caveat import MARK, Fault
from metagauge.core.estimate import Estimate
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import ANY
from metagauge.core.trial import SEVERAL_VERSIONS
from metagauge.core.wording import listed
from metagauge.report.results import ReportInputs
from metagauge.report.tables.table import DOUBT, MODEL, ORIGIN, STUDY, Cells, Column, ResultTable

_MOST_QUOTED = 2


def findings(results: ReportInputs) -> ResultTable:
    """A row for each model, study and fault."""
    rows: list[Cells] = [
        (origin, model, results.reports[study].short, fault.capitalize(), _in_brief(evidence))
        for origin, model, study in results.branches()
        for fault, evidence in _evidence(results, model, study).items()
    ]
    rows += _between_studies(results)
    rows.sort(key=lambda row: results.subjects().index((str(row[0]), str(row[1]))))
    columns = (ORIGIN, MODEL, STUDY, Column("finding", "Finding"), Column("evidence", "Evidence"))
    caption = (
        f"What the checks found in the trials. Each number that a finding affects has a {MARK} and"
        " a warning in its note. A model that is not doing the task is not ranked on it."
    )
    nothing = "The checks found nothing to warn of."
    return ResultTable("findings", caption, columns, rows, results.labels, if_empty=nothing)


def order_effects(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = []
    for origin, model, study in results.branches():
        numbers = results.numbers(model, study)
        masses = numbers.select("option_mass", decision=ANY).by("decision")
        for name, effect in numbers.select("order_effect", decision=ANY).by("decision").items():
            mass = masses.get(name, Estimate.undefined("not known", 0))
            rows.append((origin, model, results.reports[study].short, name, effect, mass))
    columns = (
        *(ORIGIN, MODEL, STUDY, Column("decision", "Decision")),
        Column("order_effect", "Order effect", "percent"),
        Column("option_mass", "Probability on the options", "percent"),
    )
    caption = (
        "The order effect is how much more often an option is chosen when it is named first, and"
        f" is 0 for a model that ignores the order. {DOUBT}"
    )
    nothing = "No study that was run asks for a decision."
    return ResultTable("order_effects", caption, columns, rows, results.labels, 2, nothing)


def versions(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = [
        (origin, model, results.reports[study].short, version, trials)
        for origin, model, study in results.branches()
        for version, trials in (served(results, model, study) or {"not reported": 0}).items()
    ]
    own = Column("version", "Version served"), Column("trials", "Trials", "count")
    caption = "The version of each model that its provider named in the replies."
    return ResultTable("versions", caption, (ORIGIN, MODEL, STUDY, *own), rows, results.labels)


def served(results: ReportInputs, model: str, study: str) -> dict[str, int]:
    """By version, the trials that it replied to."""
    shares = results.numbers(model, study).select("served_share", version=ANY).by("version")
    return {version: round(share.value * share.n) for version, share in shares.items()}


def _evidence(results: ReportInputs, model: str, study: str) -> dict[Fault, list[str]]:
    """Of the model's own faults, and not of those that its rows have from a rival."""
    rows = (row for row in results.numbers(model, study) if "version" not in row.slice)
    own = grouped(dict.fromkeys(c for row in rows for c in row.estimate.caveats if not c.inherited))
    return {f: own[f][: 1 if f is Fault.FEW_SHARED else None] for f in Fault if f in own}


def _in_brief(evidence: list[str]) -> str:
    rest = [each.partition(": ")[0] for each in evidence[_MOST_QUOTED:]]
    likewise = [f"Likewise for {listed(rest)}"] if rest else []
    return ". ".join([*evidence[:_MOST_QUOTED], *likewise]) + "."


def _between_studies(results: ReportInputs) -> Iterator[Cells]:
    for origin, model in results.subjects():
        named = {
            results.reports[study].short: sorted(
                {one for name in found for one in name.split(SEVERAL_VERSIONS)}
            )
            for study in results.config.only([model]).studies
            if (found := served(results, model, study))
        }
        if len(set(map(tuple, named.values()))) > 1:
            places = ". ".join(f"{study}: {listed(names)}" for study, names in named.items())
            yield origin, model, "Between studies", Fault.VERSIONS.capitalize(), f"{places}."
