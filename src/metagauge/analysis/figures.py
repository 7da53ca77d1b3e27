"""The figures of an analysis."""

import textwrap
from functools import partial
from pathlib import Path

from matplotlib.ticker import PercentFormatter

from metagauge.analysis.metrics import ORIGIN, Analysis
from metagauge.analysis.options import Scale
from metagauge.analysis.summary import printable
from metagauge.core.metric_table import MetricTable, resting_on
from metagauge.core.slice import ALL, Slice
from metagauge.plotting.distributions import TrialGroup, histograms, reliability_diagrams
from metagauge.plotting.marks import dot, forest
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import BLUE, PALETTE, RED, FigureResult, Style

MOST_PANELS = 48


def save_figures(analysis: Analysis, scales: dict[str, Scale], folder: Path) -> list[str]:
    """Write each figure that the trials allow, and return notes on what was left out."""
    models = list(analysis.groups[ALL])
    style = Style(
        models=tuple(models) if len(models) <= len(PALETTE) else (),
        labels={model: printable(model)[:72] for model in models},
    )
    cells = [(model, where) for where, part in analysis.groups.items() for model in part]
    if len(cells) > MOST_PANELS:
        shown = [(model, ALL) for model in models[:MOST_PANELS]]
    else:
        shown = sorted(cells, key=lambda cell: cell[0])
    groups = []
    for model, where in shown:
        if model in scales:
            trials = analysis.groups[where][model]
            on_scale = trials[trials["confidence"].between(*scales[model])]
            groups.append(TrialGroup(model, ORIGIN, scales[model], on_scale, _detail(where)))
    kept = ("keep_rate_right", "keep_rate_wrong")
    keeps = MetricTable(
        r for r in analysis.metrics if r.metric in kept and (r.model, r.slice) in shown
    )
    drawings = {}
    if groups:
        drawings["discretization_histograms"] = lambda: histograms(groups, style)
        drawings["reliability_diagrams"] = lambda: reliability_diagrams(groups, style)
    if keeps:
        drawings["keep_rates"] = lambda: _keep_rates(keeps, style)
    own = [row for row in analysis.metrics if (row.model, row.slice) in shown]
    for name, draw in drawings.items():
        rows = [row for row in own if row.metric in (kept if name == "keep_rates" else ["ece"])]
        save_figure(partial(resting_on, rows, draw), folder / name, ["pdf"], style)
    if len(shown) == len(cells):
        return []
    return [f"The figures show {len(shown)} of {len(cells)} groups: whole models, in name order."]


def _detail(where: Slice) -> str:
    return printable(", ".join(" ".join(pair) for pair in where.items()))[:60]


def _keep_rates(rows: MetricTable, style: Style) -> FigureResult:
    figure = style.figure(0.9 + 0.17 * len(rows))
    axes = figure.add_subplot()
    for answers, colour, marker, shift in (("right", BLUE, "o", -0.15), ("wrong", RED, "s", 0.15)):
        part = MetricTable(row for row in rows if row.metric == f"keep_rate_{answers}")
        forest(axes, part.frame(), shift, **dot(marker, colour, label=f"{answers} answers"))
    labels = [
        textwrap.fill(", ".join(filter(None, (style.label(row.model), _detail(row.slice)))), 45)
        for row in part
    ]
    axes.set_yticks(range(len(labels)), labels)
    axes.set(xlim=(-0.03, 1.03), ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlabel(f"Answers kept ({ORIGIN} trials)")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=2)
    caption = (
        "The share of right and of wrong answers that were kept, with 95% intervals. The gap"
        " between the two is the withdraw delta. A missing point means no such answers."
    )
    return FigureResult(figure, rows.frame(), caption)
