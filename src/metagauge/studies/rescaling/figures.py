"""The study's figures."""

from metagauge.plotting import distributions
from metagauge.plotting.distributions import Group
from metagauge.plotting.style import FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import CONTROL, Scale, main_scale, named_scale, scale_name

TWO_SCALES_UP_TO = 4
"""With this few models there is room to show 0-20 beneath 0-100."""


def discretization_histograms(findings: FigureInputs, style: Style) -> FigureResult:
    """One model is shown on every scale."""
    asked = _asked(findings)
    scales = asked
    if len(findings.models) > 1 and asked:
        scales = [main_scale(asked)]
        if len(findings.models) <= TWO_SCALES_UP_TO and CONTROL in set(asked) - set(scales):
            scales.append(CONTROL)
    return distributions.histograms(_groups(findings, scales), style)


def reliability_diagrams(findings: FigureInputs, style: Style) -> FigureResult:
    asked = _asked(findings)
    scales = [main_scale(asked)] if len(findings.models) > 1 and asked else asked
    return distributions.reliability_diagrams(_groups(findings, scales), style)


def _asked(findings: FigureInputs) -> list[Scale]:
    return sorted(map(named_scale, findings.trials["condition"].unique()))


def _groups(findings: FigureInputs, scales: list[Scale]) -> list[Group]:
    parts = dict(iter(findings.trials.groupby(["model", "condition"])))
    nothing = findings.trials.iloc[:0]
    return [
        Group(name, model.origin, scale, parts.get((name, label), nothing), f"scale {label}")
        for scale in scales
        for label in [scale_name(scale)]
        for name, model in findings.models.items()
    ]
