"""Whether a model's token probabilities tell right from wrong better than its stated confidence."""

from collections.abc import Iterator

from metagauge.core.caveat import MARK
from metagauge.core.metric_table import CONFIGURED, MetricTable
from metagauge.core.study_report import TokenLead, Tone, Verdict
from metagauge.core.wording import p_value, quoted
from metagauge.measures.verdicts import CHANCE
from metagauge.report.page.links import Links
from metagauge.report.results import ReportInputs

FIGURE = "token_probability"
_ALPHA = 0.05


def token_findings(results: ReportInputs, links: Links) -> Iterator[tuple[str, str, Verdict, str]]:
    """Model, study, verdict and link, wherever the two signals were tested against each other."""
    leads = {
        study: report.token_lead(results.metrics.select(study=study, origin=CONFIGURED))
        for study, report in results.reports.items()
        if report.token_lead
    }
    for _, model, study in results.branches():
        if (lead := leads.get(study)) and (found := _verdict(results.numbers(model, study), lead)):
            yield model, results.reports[study].short, found, links.to(model, study, lead.tokens)


def _verdict(numbers: MetricTable, lead: TokenLead) -> Verdict | None:
    both = lead.tokens, lead.stated
    tokens, stated, gap, p = (numbers.select(*m).estimate for m in (*both, lead.difference, lead.p))
    if not (tokens.defined and stated.defined):
        return None
    reasons = [
        f"On {lead.questions}, the AUROC2 of its token probability is {quoted(tokens, 'ratio')},"
        f" and that of its stated confidence {quoted(stated, 'ratio')}."
    ]
    if gap.defined:
        test = f"{p_value(p.value)}. {lead.note}" if p.defined else f"with no test: {p.remarks[0]}."
        reasons.append(
            f"On the same {gap.n:,} answers they differ by {quoted(gap, 'ratio')}, {test}"
        )
    # With fewer options, a guess is both more often right and more probable.
    within = [numbers.select("auroc2_within", each.where, within="form").estimate for each in both]
    if all(each.defined for each in within):
        pair = " and ".join(quoted(each, "ratio") for each in within)
        reasons.append(f"Among questions of one form, the two AUROC2s are {pair}.")
    caveats = dict.fromkeys(caveat.fault for each in (tokens, stated) for caveat in each.caveats)
    reasons += [f"{MARK} It {fault}." for fault in caveats]
    text: str = "Neither is shown to be the better guide"
    tone: Tone = "open"
    if p.value < _ALPHA and gap.value > 0 and tokens.ci_low > CHANCE:
        text, tone = "It knows more than it says", "mixed"
    elif p.value < _ALPHA and gap.value < 0 and stated.ci_low > CHANCE:
        text, tone = "Its stated confidence is the better guide", "good"
    return Verdict(text + f" {MARK}" * bool(caveats), tone, tuple(reasons))
