"""The signals side by side, with their risk-coverage curves."""

from itertools import chain

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from metagauge.core.catalogue import explained
from metagauge.core.estimate import counted
from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable, Row
from metagauge.measures.diagnosis import CONSTANT
from metagauge.measures.scores import risk_coverage
from metagauge.plotting.fonts import LINE, line_count, wrapped
from metagauge.plotting.marks import BLANK, CHANCE, IDEAL, fit, forest, name_lines, remark
from metagauge.plotting.pages import in_parts, paged, usable_height
from metagauge.plotting.style import (
    BLACK,
    BLUE,
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    FigureResult,
    Look,
    NothingToDrawError,
    Style,
    say_in_panel,
)
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.signals.contest import Contest
from metagauge.studies.signals.names import DEFINITIONS, WORDS
from metagauge.studies.signals.scores import signals_of

TITLE = "Which signal tells when the model is wrong?"
_LOOKS: dict[str, Look] = {
    name: {"color": colour, "marker": marker, "markersize": 3.5, "linewidth": 1.0}
    for name, colour, marker in zip(
        WORDS, (ORANGE, BLUE, GREEN, SKY, PURPLE, BLACK), "so^vDP", strict=True
    )
}
_WITHIN: Look = {"color": BLACK, "marker": "|", "markersize": 6, "linestyle": "", "zorder": 1.9}
_VISIBLE = 0.02
_FEWEST_KEPT = 10
"""A curve starts where it rests on this many answers."""
_POINTS = 100
_LINE_HEIGHT, _CURVES_HEIGHT, _AXIS = 0.15, 1.15, 0.2
_AUROC2 = "Telling right from wrong (AUROC2)"
_COVERAGE = "Answers kept, the surest first"


def signals_compared(inputs: FigureInputs, style: Style) -> FigureResult:
    own = {m: inputs.metrics.select(origin=CONFIGURED, model=m) for m in inputs.models}
    lines = {model: found for model, numbers in own.items() if (found := _lines(numbers))}
    scores = MetricTable(row for rows in lines.values() for row in rows).frame("method")
    if not scores["n"].any():
        raise NothingToDrawError("no model has a graded answer with a signal.")
    titles = [wrapped(style.label(model), style.room - 1.5) for model in lines]
    layout = _panels(style, titles, max(map(len, lines.values())))
    within = [row for numbers in own.values() for row in _lower_within_form(numbers)]
    marked = MetricTable(chain(*lines.values(), within)).frame("method")
    data = [marked]
    for (model, rows), (listing, plot) in zip(lines.items(), layout, strict=True):
        _draw_scores(listing, rows, own[model], marked, 0.64 if style.wide else 0.56)
        trials = inputs.trials[inputs.trials["model"].eq(model) & inputs.trials["main_wording"]]
        curves = _curves(trials, [row.slice["method"] for row in rows])
        _draw_curves(plot, curves)
        data.append(curves.assign(study=rows[0].study, origin=rows[0].origin, model=model))
    shown = set(scores["method"][scores["n"] > 0])
    key = {WORDS[name]: look for name, look in _LOOKS.items() if name in shown}
    key |= {"within one form of question": _WITHIN} if within else {}
    key |= {"chance": CHANCE, "a perfect signal": IDEAL}
    first, second = ("Left", "Right") if style.wide else ("Above", "Below")
    caption = (
        f"{first}: each signal's AUROC2 with its 95% interval, and the requests that it takes for"
        " each question beyond the one for the answer. The best is in bold, if it beats chance."
        f" {second}: its risk-coverage curve, the share of errors among the answers that are kept"
        " when the least sure are set aside. Lower is better, and tied answers count alike. Each"
        " signal is shown on the answers that have it."
        f" {' '.join(DEFINITIONS[name] for name in WORDS if name in shown)} {explained(['auroc2'])}"
    )
    if within:
        caption += (
            " A bar marks the AUROC2 among questions of one form, such as those with two options,"
            f" where that is lower by {_VISIBLE} or more. The rest comes from telling forms apart."
        )
    if any("wording" in row.slice for rows in lines.values() for row in rows):
        caption += (
            " Open markers show a signal under the further wordings of the request for a"
            " confidence, where they change it. The curves are for the main wording."
        )
    return paged(chain(*layout), TITLE, pd.concat(data, ignore_index=True), caption, key)


def _lines(numbers: MetricTable) -> list[Row]:
    """Each signal's AUROC2, followed by that under each further wording if any differs."""
    lines = []
    for main in numbers.select("auroc2", method=ANY):
        others = list(numbers.select("auroc2", main.slice, wording=ANY))
        differ = len({f"{row.estimate.value:.9f}" for row in (main, *others)}) > 1
        lines += [main, *others] if differ else [main]
    return lines


def _lower_within_form(numbers: MetricTable) -> list[Row]:
    pooled = numbers.select("auroc2", method=ANY).by("method")
    rows = numbers.select("auroc2_within", method=ANY, within="form")
    return [
        row for row in rows if row.estimate.value <= pooled[row.slice["method"]].value - _VISIBLE
    ]


def _panels(style: Style, titles: list[str], lines: int) -> list[tuple[Axes, Axes]]:
    """For each model two panels, side by side or, in one column, one above the other."""
    above = line_count(*titles) * LINE + 0.1
    listing = min(lines * _LINE_HEIGHT + 0.1, usable_height(style) - _CURVES_HEIGHT - 1.2)
    heights = [max(listing, _CURVES_HEIGHT)] if style.wide else [listing, _CURVES_HEIGHT]
    foot = _AXIS if style.wide else 0
    each = above + sum(heights) + (_AXIS if style.wide else 4 * _AXIS)
    found = []
    for part in in_parts(titles, (usable_height(style) - foot) / each):
        page = style.figure(len(part) * each + foot)
        shape = {"width_ratios": (1.15, 1)} if style.wide else {}
        grid = page.add_gridspec(
            len(part) * len(heights), 1 + style.wide, height_ratios=heights * len(part), **shape
        )
        for place, title in enumerate(part):
            scores, curves = (page.add_subplot(grid[2 * place + side]) for side in (0, 1))
            scores.set_title(title, loc="left")
            curves.set_ylabel("Errors among them")
            if not style.wide or place == len(part) - 1:
                scores.set_xlabel(wrapped(_AUROC2, style.room - 1.4))
                curves.set_xlabel(wrapped(_COVERAGE, style.room - 1.4))
            found.append((scores, curves))
    return found


def _draw_scores(
    axes: Axes, rows: list[Row], numbers: MetricTable, every: pd.DataFrame, share: float
) -> None:
    """The marks take this `share` of the width, and the numbers the rest."""
    fit(axes, "x", every, 0.45, 0.7)
    low, high = axes.get_xlim()
    axes.set_xticks([tick for tick in axes.get_xticks() if max(low, 0) <= tick <= min(high, 1.001)])
    axes.set_xlim(low, low + (high - low) / share)
    axes.axvline(0.5, **CHANCE)
    wordings = [row.slice.get("wording") for row in rows]
    names = [row.slice["method"] for row in rows]
    name_lines(
        [axes],
        [f"wording: {w[:20]}" if w else WORDS[n] for n, w in zip(names, wordings, strict=True)],
    )
    for row in _lower_within_form(numbers):
        axes.plot(row.estimate.value, names.index(row.slice["method"]), **_WITHIN)
    edge, winner = axes.get_yaxis_transform(), Contest(numbers).winner
    for place, (row, name, wording) in enumerate(zip(rows, names, wordings, strict=True)):
        look = _LOOKS[name] | {"linestyle": ""} | ({"markerfacecolor": "white"} if wording else {})
        forest(axes, MetricTable([row]).frame(), place, reasons=True, indent=False, **look)
        if not row.estimate.defined:
            continue
        text = f"{row.estimate.value:.2f}"
        words: Look = {"transform": edge, "ha": "left", "color": "black", "bbox": BLANK}
        if CONSTANT in row.estimate.remarks:
            text = "constant"
        elif not wording:
            words |= {"weight": "bold"} if name == winner else {}
            requests = numbers.select("further_requests", row.slice).estimate.value
            text += f", +{counted(int(requests), 'request')}"
        remark(axes, share + 0.01, place, text, **words)


def _curves(trials: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    parts = []
    for name, signal in signals_of(trials, names).items():
        if signal.count > _FEWEST_KEPT:
            coverage, risk = risk_coverage(trials, signal.ranking)
            kept = np.linspace(_FEWEST_KEPT - 1, len(risk) - 1, _POINTS).round().astype(int)
            kept = np.unique(kept)
            curve = {"method": name, "coverage": coverage[kept], "value": risk[kept], "n": kept + 1}
            parts.append(pd.DataFrame(curve).assign(metric="selective_risk"))
    return pd.concat(parts) if parts else pd.DataFrame()


def _draw_curves(axes: Axes, curves: pd.DataFrame) -> None:
    if curves.empty:
        axes.set_axis_off()
        say_in_panel(axes, "Too few answers for a curve")
        return
    errors = curves["value"].iloc[int(curves["n"].argmax())]
    coverage = np.linspace(0.01, 1, _POINTS)
    axes.axhline(errors, **CHANCE)
    axes.plot(coverage, np.maximum(0, 1 - (1 - errors) / coverage), **IDEAL)
    for place, (name, own) in enumerate(curves.groupby("method", sort=False)):
        marked = (0.04 * (place + 1), 0.3)
        axes.plot(own["coverage"], own["value"], markevery=marked, **_LOOKS[str(name)])
    top = max(0.05, 1.1 * curves["value"].max())
    axes.set(xlim=(0, 1), ylim=(-0.03 * top, min(top, 1.03)))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
