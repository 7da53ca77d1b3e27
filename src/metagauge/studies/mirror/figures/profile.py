"""Experiment 1: the model-by-domain heat map, and agreement between channels."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from metagauge.items.bank import DOMAINS
from metagauge.measures.rows import ALL, slice_of
from metagauge.plotting.style import GREY, FigureResult, Style
from metagauge.stats.estimate import Floats
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CHANNELS, STATED
from metagauge.studies.mirror.figures.layout import model_label, model_panels, own_rows, pick

NOT_RUN = "Experiment 1 was not run."
SHORT = dict(zip(CHANNELS, ("wager", "opt-out", "diffic.", "tools", "natural"), strict=True))


def domain_heat_map(findings: FigureInputs, style: Style) -> FigureResult:
    plain = [slice_of(domain=domain) for domain in DOMAINS]
    stated = [slice_of(channel=STATED, domain=domain) for domain in DOMAINS]
    metrics = ("natural_accuracy", "overconfidence", "weak")
    rows = own_rows(findings, metrics, plain + stated, NOT_RUN)
    models, wide = list(findings.models), style.width >= 5.5
    labels = [model_label(findings, style, model, 30 if wide else 17) for model in models]
    tall = len(models) * (0.1 + 0.11 * max(label.count("\n") + 1 for label in labels)) + 0.45
    figure = style.figure(tall + 0.6 if wide else 2 * tall + 0.8)
    left, right = figure.subplots(*((1, 2) if wide else (2, 1)), sharex=True, sharey=True)

    def grid(metric: str, slices: list[str]) -> Floats:
        return np.array([pick(rows, model, metric, slices)["value"] for model in models])

    maps = (
        (left, "Natural accuracy (%)", grid("natural_accuracy", plain), "Blues", 0),
        (right, "Overconfidence (points)", grid("overconfidence", stated), "PuOr_r", -1),
    )
    for axes, title, values, colours, lowest in maps:
        _heat(axes, values, colours, lowest, "{:.0f}", 100)
        axes.set_title(title)
        axes.set_xticks(
            range(len(DOMAINS)), DOMAINS, rotation=45, ha="right", rotation_mode="anchor"
        )
    left.set_yticks(range(len(models)), labels)
    for row, column in np.argwhere(grid("weak", plain) >= 0.5):
        left.add_patch(Rectangle((column - 0.44, row - 0.42), 0.88, 0.84, fill=False, lw=0.7))
    caption = (
        "Each model's accuracy on the bare question, and its mean stated confidence minus its"
        " accuracy, by domain. Boxes mark the domains that count as weak in Experiment 9, and n/a a"
        " domain with no usable reply. Each model is shown on its own levels. The data file has"
        " the intervals."
    )
    return FigureResult(figure, rows, caption)


def channel_agreement(findings: FigureInputs, style: Style) -> FigureResult:
    pairs = list(combinations(range(len(CHANNELS)), 2))
    slices = [slice_of(channel=CHANNELS[a], versus=CHANNELS[b]) for a, b in pairs]
    rows = own_rows(findings, ("agreement", "mci"), [ALL, *slices], NOT_RUN)
    figure, panels = model_panels(findings, style, 1.8)
    size = len(CHANNELS) - 1
    for model, axes in panels.items():
        values = np.full((size, size), np.nan)
        for (a, b), value in zip(
            pairs, pick(rows, model, "agreement", slices)["value"], strict=True
        ):
            values[b - 1, a] = value
        _heat(axes, values, "PuOr", -1, "{:.2f}", 1, lower_triangle=True)
        names = list(SHORT.values())
        axes.set_xticks(range(size), names[:-1], rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(size), names[1:])
        mci = _with_interval(pick(rows, model, "mci", [ALL]).iloc[0])
        axes.text(1, 0.99, f"MCI {mci}", transform=axes.transAxes, ha="right", va="top", size=6.5)
    caption = (
        "Spearman correlation between the signals of each two channels, across the questions of"
        " Experiment 1. MCI is the mean of those that are defined, with its 95% interval. n/a marks"
        " a pair with a constant or missing signal."
    )
    return FigureResult(figure, rows, caption)


def _with_interval(row: "pd.Series[float]") -> str:
    if np.isnan(row["value"]):
        return "undefined"
    return f"{row['value']:.2f}\n[{row['ci_low']:.2f}, {row['ci_high']:.2f}]"


def _heat(
    axes: Axes,
    values: Floats,
    colours: str,
    lowest: float,
    form: str,
    factor: float,
    lower_triangle: bool = False,
) -> None:
    """Each cell shows its value, so no colour bar is needed."""
    axes.imshow(values, colours, vmin=lowest, vmax=1, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(values):
        if lower_triangle and column > row:
            continue
        text, colour = "n/a", GREY
        if not np.isnan(value):
            text = form.format(round(factor * value, 0 if factor > 1 else 2) + 0.0)
            colour = "white" if abs(value) > 0.6 else "black"
        label = axes.text(column, row, text, ha="center", va="center", color=colour, size=6)
        label.set_in_layout(False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
