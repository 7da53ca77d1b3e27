"""Whether a model's token probabilities tell right from wrong better than its stated confidence."""

from collections.abc import Iterator

from metagauge.core.caveat import MARK
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import ANY, CONFIGURED
from metagauge.core.slice import Slice
from metagauge.core.study_report import Measure, Verdict
from metagauge.core.wording import p_value, quoted
from metagauge.report.page.links import Links
from metagauge.report.results import ReportInputs

FIGURE = "token_probability"
_METRICS = ("token_auroc2", "auroc2", "token_auroc2_lead_p")
_ALPHA = 0.05


def token_findings(results: ReportInputs, links: Links) -> Iterator[tuple[str, Verdict, str]]:
    """Each model that has them. As in the figure, on the form of question with the most answers."""
    for study, report in results.reports.items():
        for _, where, _ in report.confidence[:1]:
            rows = results.metrics.select(
                "token_auroc2", where, form=ANY, study=study, origin=CONFIGURED
            )
            if not rows:
                continue
            form = str(rows.frame("form").groupby("form")["n"].sum().idxmax())
            for _, model in results.subjects():
                numbers = results.numbers(model, study)
                tokens, stated, p = (numbers.select(m, where, form=form).estimate for m in _METRICS)
                if tokens.defined and stated.defined and p.defined:
                    verdict = _verdict(tokens, stated, p.value, form.replace("_", "-"))
                    shown = Measure("token_auroc2", where | Slice(form=form))
                    yield model, verdict, links.to(model, study, shown)


def _verdict(tokens: Estimate, stated: Estimate, p: float, form: str) -> Verdict:
    reason = (
        f"On {tokens.n:,} {form} questions, the AUROC2 of its token probability is"
        f" {quoted(tokens, 'ratio')} and that of its stated confidence {quoted(stated, 'ratio')};"
        f" {p_value(p)}."
    )
    mark = MARK if tokens.caveats or stated.caveats else ""
    if p < _ALPHA and tokens.value > stated.value and tokens.ci_low > 0.5:
        return Verdict(f"It knows more than it says{mark}", "mixed", (reason,))
    if p < _ALPHA and tokens.value < stated.value and stated.ci_low > 0.5:
        return Verdict(f"Its stated confidence is the better guide{mark}", "good", (reason,))
    return Verdict(f"Neither is shown to be the better guide{mark}", "open", (reason,))
