"""The figures of an analysis."""

from functools import partial
from pathlib import Path

from metagauge.analysis.metrics import ORIGIN, Analysis
from metagauge.analysis.summary import printable
from metagauge.core.estimate import NOT_MEASURED
from metagauge.core.metric_table import MetricTable, resting_on
from metagauge.core.slice import ALL, Slice
from metagauge.plotting.distributions import TrialGroup, histograms, reliability_diagrams
from metagauge.plotting.marks import IDEAL, as_shares, dot, forest
from metagauge.plotting.pages import line_pages, paged
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import PALETTE, RIGHT, WRONG, FigureResult, Style

MOST_PANELS = 48


def save_figures(analysis: Analysis, folder: Path) -> list[str]:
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
    eces = {(r.model, r.slice): r.estimate for r in analysis.metrics if r.metric == "ece"}
    for model, where in shown:
        trials, scale = analysis.groups[where][model].trials, analysis.groups[where][model].scale
        if scale:
            on_scale = trials[trials["confidence"].between(*scale)]
            ece = eces.get((model, where), NOT_MEASURED)
            groups.append(TrialGroup(model, ORIGIN, scale, on_scale, _detail(where), ece))
    kept = ("keep_rate_right", "keep_rate_wrong")
    own = [row for row in analysis.metrics if (row.model, row.slice) in shown]
    keeps = MetricTable(row for row in own if row.metric in kept)
    drawings = {}
    if groups:
        drawings["discretization_histograms"] = lambda: histograms(groups, style)
        drawings["reliability_diagrams"] = lambda: reliability_diagrams(groups, style)
    if keeps:
        drawings["keep_rates"] = lambda: _keep_rates(keeps, style)
    for name, draw in drawings.items():
        rows = [row for row in own if row.metric in (kept if name == "keep_rates" else ["ece"])]
        save_figure(partial(resting_on, rows, draw), folder / name, ["pdf"], style)
    if len(shown) == len(cells):
        return []
    return [f"The figures show {len(shown)} of {len(cells)} groups: whole models, in name order."]


def _detail(where: Slice) -> str:
    return printable(", ".join(" ".join(pair) for pair in where.items()))[:60]


def _keep_rates(rows: MetricTable, style: Style) -> FigureResult:
    sides = {"right": (dot("o", RIGHT), -0.2, 1), "wrong": (dot("s", WRONG), 0.2, 0)}
    rates = {side: [row for row in rows if row.metric == f"keep_rate_{side}"] for side in sides}
    labels = {
        str(place): ", ".join(filter(None, (style.label(row.model), _detail(row.slice))))
        for place, row in enumerate(rates["right"])
    }
    pages = line_pages(style, {"": list(labels)}, [""], 0.22, labels.__getitem__)
    for (axes,), places in pages:
        as_shares(axes, "x")
        axes.set_xlabel("Answers kept")
        for side, (look, shift, ideal) in sides.items():
            own = MetricTable(rates[side][int(place)] for place in places)
            forest(axes, own.frame(), shift, reasons=True, **look)
            axes.axvline(ideal, **IDEAL | {"color": look["color"]})
    caption = (
        "The share of right and of wrong answers that were kept, with 95% intervals. The gap"
        " between the two is the withdraw delta, and 0 is chance."
    )
    key = {f"{side} answers": look for side, (look, *_) in sides.items()} | {"ideal": IDEAL}
    title = "Are right answers kept more than wrong ones?"
    return paged((page.panels[0] for page in pages), title, rows.frame(), caption, key)
