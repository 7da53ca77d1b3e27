"""The figures of stated confidence: its spread and its calibration."""

from itertools import product

from metagauge.core.metric_table import CONFIGURED
from metagauge.plotting import distributions
from metagauge.plotting.distributions import TrialGroup
from metagauge.plotting.style import FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import CONTROL, Scale, main_scale, named_scale, scale_name

TWO_SCALES_UP_TO = 4
"""With this few models there is room to show 0-20 beneath 0-100."""


def discretization_histograms(inputs: FigureInputs, style: Style) -> FigureResult:
    """One model is shown on every scale."""
    asked = _asked(inputs)
    scales = asked
    if len(inputs.models) > 1 and asked:
        scales = [main_scale(asked)]
        if len(inputs.models) <= TWO_SCALES_UP_TO and CONTROL in set(asked) - set(scales):
            scales.append(CONTROL)
    # For their warnings. Confidence is set against accuracy here too, as it is in the ECE.
    inputs.metrics.select("ece", origin=CONFIGURED, scale=map(scale_name, scales))
    groups = _groups(inputs, scales)
    if not style.wide:  # in two columns, a model's two scales go side by side
        groups.sort(key=lambda group: list(inputs.models).index(group.model))
    return distributions.histograms(groups, style)


def reliability_diagrams(inputs: FigureInputs, style: Style) -> FigureResult:
    asked = _asked(inputs)
    scales = [main_scale(asked)] if len(inputs.models) > 1 and asked else asked
    return distributions.reliability_diagrams(_groups(inputs, scales), style)


def _asked(inputs: FigureInputs) -> list[Scale]:
    return sorted(map(named_scale, inputs.trials["condition"].unique()))


def _groups(inputs: FigureInputs, scales: list[Scale]) -> list[TrialGroup]:
    parts = dict(iter(inputs.trials.groupby(["model", "condition"])))
    nothing = inputs.trials.iloc[:0]
    groups = []
    for scale, (name, model) in product(scales, inputs.models.items()):
        label = scale_name(scale)
        ece = inputs.metrics.select("ece", origin=CONFIGURED, model=name, scale=label).estimate
        trials = parts.get((name, label), nothing)
        groups.append(TrialGroup(name, model.origin, scale, trials, f"scale {label}", ece))
    return groups
