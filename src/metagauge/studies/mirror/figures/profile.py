"""Experiment 1: the model-by-domain heat map, and agreement between channels."""

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable
from metagauge.core.slice import ALL, Slice
from metagauge.items.bank import DOMAINS
from metagauge.plotting.marks import heat_map
from metagauge.plotting.style import FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CHANNELS, STATED
from metagauge.studies.mirror.figures.layout import model_label, model_panels, needed

NOT_RUN = "Experiment 1 was not run."
SHORT = dict(zip(CHANNELS, ("wager", "opt-out", "diffic.", "tools", "natural"), strict=True))


def domain_heat_map(inputs: FigureInputs, style: Style) -> FigureResult:
    metrics, stated = ("natural_accuracy", "overconfidence", "weak"), Slice(channel=STATED)
    rows = inputs.metrics.select(metrics, ALL, stated, origin=CONFIGURED, domain=ANY)
    needed(rows, NOT_RUN)
    models, wide = list(inputs.models), style.width >= 5.5
    labels = [model_label(inputs, style, model, 30 if wide else 17) for model in models]
    tall = len(models) * (0.1 + 0.11 * max(label.count("\n") + 1 for label in labels)) + 0.45
    figure = style.figure(tall + 0.6 if wide else 2 * tall + 0.8)
    left, right = figure.subplots(*((1, 2) if wide else (2, 1)), sharex=True, sharey=True)

    def grid(metric: str, where: Slice = ALL) -> pd.DataFrame:
        values = rows.select(metric, where, domain=ANY).grid("model", "domain")
        return values.reindex(index=models, columns=list(DOMAINS)).set_axis(labels)

    maps = (
        (left, "Natural accuracy (%)", grid("natural_accuracy"), "Blues", 0),
        (right, "Overconfidence (points)", grid("overconfidence", stated), "PuOr_r", -100),
    )
    for axes, title, values, colours, lowest in maps:
        heat_map(axes, 100 * values, colours, (lowest, 100), digits=0, slant=True)
        axes.set_title(title)
    for row, column in np.argwhere(grid("weak") >= 0.5):
        left.add_patch(Rectangle((column + 0.06, row + 0.08), 0.88, 0.84, fill=False, lw=0.7))
    caption = (
        "Each model's accuracy on the bare question, and its mean stated confidence minus its"
        " accuracy, by domain. Boxes mark the domains that count as weak in Experiment 9, and n/a a"
        " domain with no usable reply. Each model is shown on its own levels. The data file has"
        " the intervals."
    )
    return FigureResult(figure, rows.frame(), caption)


def channel_agreement(inputs: FigureInputs, style: Style) -> FigureResult:
    own, pairs = inputs.metrics.select(origin=CONFIGURED), {"channel": ANY, "versus": ANY}
    rows = MetricTable([*needed(own.select("mci"), NOT_RUN), *own.select("agreement", **pairs)])
    figure, panels = model_panels(inputs, style, 1.8)
    for model, axes in panels.items():
        values = rows.select("agreement", model=model, **pairs).grid("versus", "channel")
        values = values.reindex(index=list(CHANNELS[1:]), columns=list(CHANNELS[:-1]))
        heat_map(
            axes,
            values.rename(index=SHORT, columns=SHORT),
            "PuOr",
            (-1, 1),
            triangle=True,
            slant=True,
        )
        e = rows.select("mci", model=model).estimate
        mci = f"{e.value:.2f}\n[{e.ci_low:.2f}, {e.ci_high:.2f}]" if e.defined else "undefined"
        axes.text(1, 0.99, f"MCI {mci}", transform=axes.transAxes, ha="right", va="top", size=6.5)
    caption = (
        "Spearman correlation between the signals of each two channels, across the questions of"
        " Experiment 1. MCI is the mean of those that are defined, with its 95% interval. n/a marks"
        " a pair with a constant or missing signal."
    )
    return FigureResult(figure, rows.frame(), caption)
