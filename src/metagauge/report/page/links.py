"""From a number to the trials behind it, as an address that `report.js` reads."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from urllib.parse import urlencode

from metagauge.core.responses import Decision, Rows, stems
from metagauge.core.study import STUDIES
from metagauge.core.study_report import Behind, Measure
from metagauge.measures.approximation import FITTED
from metagauge.report.page.transcripts import PackedTrials, Subsets, TrialRecord
from metagauge.report.results import ReportInputs

_TWO_OPTIONS = [
    Behind(rows, (), "two-option questions", lambda trial: trial["form"] == "two_option")
    for rows in (Rows(*FITTED), Rows(form="two_option"))
]


def address(model: str, study: str, conditions: Iterable[str] = (), **filters: str) -> str:
    given = {name: value for name, value in filters.items() if value}
    chosen = {"model": model, "study": study, "condition": list(conditions), **given}
    return f"#transcripts?{urlencode(chosen, doseq=True)}"


def subsets(results: ReportInputs, study: str) -> Subsets:
    return {each.subset: each.holds for each in _declared(results, study) if each.subset}


class Links:
    def __init__(self, results: ReportInputs, blocks: Sequence[PackedTrials]) -> None:
        self._asked = {(block.model, block.study): block.conditions for block in blocks}
        self._declared = {study: _declared(results, study) for study in results.reports}

    def to(self, model: str, study: str, *measures: Measure) -> str:
        """What any of the measures rests on. Empty if the model has no trials in the study."""
        if not (asked := self._asked.get((model, study))):
            return ""
        conditions: set[str] = set()
        named = set()
        for measure in measures:
            fitting = [each for each in self._declared[study] if _fits(each.rows, measure)]
            declared = next((each.conditions for each in fitting if each.conditions), ())
            conditions.update(declared or _conditions(study, measure, asked) or asked)
            named.add(next((each.subset for each in fitting if each.subset), ""))
        narrowed = sorted(conditions & set(asked)) if set(asked) - conditions else []
        return address(model, study, narrowed, among=named.pop() if len(named) == 1 else "")


def _declared(results: ReportInputs, study: str) -> list[Behind]:
    decisions = (
        Behind(Rows(decision=each.name), (), f"the decision {each.name}", partial(_decides, each))
        for each in STUDIES[study].responses
        if isinstance(each, Decision)
    )
    return [*results.reports[study].behind, *decisions, *_TWO_OPTIONS]


def _decides(decision: Decision, trial: TrialRecord) -> bool:
    among = all(trial.get(column) in values for column, values in decision.allowed().items())
    return among and trial.get(decision.column) is not None


def _fits(rows: Rows, measure: Measure) -> bool:
    named = not rows.metrics or bool(rows.metrics & stems(measure.metric))
    return named and rows.fits(measure.where)


def _conditions(study: str, measure: Measure, asked: Collection[str]) -> list[str]:
    """Those of the responses that the checks tie it to, or else those that its slice names."""
    tied = [
        response.allowed().get("condition", ())
        for response in STUDIES[study].responses
        if any(_fits(rows, measure) for rows in response.rows)
    ]
    named = tied if tied and all(tied) else [list(measure.where.values())]
    return [name for name in asked if any(name in each for each in named)]
