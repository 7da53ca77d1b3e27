"""The figure of differences: a panel for each measure, with better always to the right."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from metagauge.core.catalogue import GENERAL, explained
from metagauge.core.estimate import NOT_MEASURED
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import ALL
from metagauge.core.wording import figure
from metagauge.plotting.fonts import LINE, line_count, text_inches, wrapped
from metagauge.plotting.marks import dot, fit, forest, name_lines
from metagauge.plotting.pages import head_lines, in_parts, paged, usable_height
from metagauge.plotting.style import BLUE, GREY, RED, FigureResult, Look, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.signals.differences.comparison import (
    ALONE,
    ALPHA,
    ANSWERS,
    MEASURES,
    Difference,
    ModelComparison,
    line_name,
    read_comparisons,
)
from metagauge.studies.signals.names import WORDS

_LOOKS: dict[str, Look] = {
    "better": dot("o", BLUE, markersize=4.5),
    "worse": dot("s", RED, markersize=4.2),
    "not shown": dot("o", GREY, markersize=3.8, markerfacecolor="white"),
    "not tested": dot("x", GREY, markersize=3.8),
}
_IN_THE_KEY = {"not shown": "tested, no difference shown", "not tested": "not tested (no p-value)"}
_TICKS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50, 60, 80, 100)
_MEANS = {
    "accuracy": "right answers",
    "auroc2": "tells right from wrong",
    "ece": "calibration error",
    "brier": "squared error",
    "aurc": "errors among the surest",
}
_IN_A_COLUMN = (MEASURES[:3], MEASURES[3:])
_LINE, _AXIS = 0.14, 0.42
_CAPTION = (
    "Each model minus the baseline on their n shared trials, with 95% intervals. Better is to the"
    f" right, so some axes run backwards. A filled mark has p below {ALPHA} in a paired test, after"
    " Holm's correction for making many tests at once. Each interval stands alone, with no such"
    " correction, so it can miss zero while its mark is open. An open mark does not show that the"
    " models are the same."
)
_TERMS = f"{explained(MEASURES)} The Brier score and AURC also improve with accuracy alone."
_Line = tuple[ModelComparison, str | None]
"""A signal of a comparison, or None for its heading."""


def signal_differences(inputs: FigureInputs, style: Style) -> FigureResult:
    wanted = read_comparisons(inputs.metrics, inputs.models)
    comparisons = [each for each in wanted if each.made]
    left_out = " ".join(
        f"{style.label(c.model)} is not compared with {style.label(c.baseline)}: {c.obstacle}."
        for c in wanted
        if not c.made
    )
    if not comparisons:
        raise NothingToDrawError(left_out or ALONE)
    one_baseline = len({each.baseline for each in comparisons}) == 1
    headings = {
        c.model: style.label(c.model)
        + f", against {style.label(c.baseline)}" * (not one_baseline)
        + f" (n = {c.differences[0].estimate.n:,})"
        for c in comparisons
    }
    blocks = (MEASURES,) if style.wide else _IN_A_COLUMN
    line = max(_LINE, LINE * line_count(*(_name(s, style) for s in WORDS)) + 0.02)
    most = max(len(each.signals) + 1 for each in comparisons)
    room = (usable_height(style) / len(blocks) - _AXIS - 3 * LINE) / line
    every = [difference for each in comparisons for difference in each.differences]
    panels = []
    for part in in_parts(comparisons, room / most):
        lines = [(each, signal) for each in part for signal in (None, *each.signals)]
        for metric, axes, own in _page(lines, headings, blocks, line, style):
            _draw(axes, metric, own, every)
            panels.append(axes)
    unrated = " Entropy is no probability, so it has no ECE or Brier score."
    caption = f"{_CAPTION}{unrated * any(d.signal == 'entropy' for d in every)} {_TERMS} {left_out}"
    model = "each model" if len(comparisons) > 1 else style.label(comparisons[0].model)
    baseline = style.label(comparisons[0].baseline) if one_baseline else "its baseline"
    title = f"Is {model} better than {baseline}?"
    key = {
        _IN_THE_KEY.get(mark, mark): look
        for mark, look in _LOOKS.items()
        if mark != "not tested" or any(d.estimate.defined and not d.p.defined for d in every)
    }
    return replace(paged(panels, title, _data(wanted), caption.strip(), key), footnote=left_out)


def _mark(difference: Difference) -> str:
    return difference.outcome if difference.p.defined else "not tested"


def _name(signal: str | None, style: Style) -> str:
    return "" if signal is None else wrapped(line_name(signal), 0.33 * style.room)


def _page(
    lines: Sequence[_Line],
    headings: Mapping[str, str],
    blocks: Sequence[Sequence[str]],
    height: float,
    style: Style,
) -> Iterator[tuple[str, Axes, list[_Line]]]:
    """A row of panels for each block of measures."""
    columns = len(blocks[0])
    beside = max(text_inches(_name(signal, style)) for _, signal in lines)
    width = (style.room - beside - 0.1) / columns - 0.1
    titles = {
        m: wrapped(GENERAL[m].title, width) + "\n" + wrapped(_MEANS[m], width) for m in _MEANS
    }
    own = [[at for at in lines if at[1] != ANSWERS or "accuracy" in block] for block in blocks]
    heights = [len(each) * height for each in own]
    around = _AXIS + line_count(*titles.values()) * LINE
    page = style.figure(sum(heights) + len(blocks) * around)
    page.supxlabel("Difference from the baseline, in percentage points")
    grid = page.add_gridspec(len(blocks), columns, height_ratios=heights)
    for row, (block, rows) in enumerate(zip(blocks, own, strict=True)):
        panels = [page.add_subplot(grid[row, n], title=titles[m]) for n, m in enumerate(block)]
        name_lines(panels, [_name(signal, style) for _, signal in rows])
        for place, (each, signal) in enumerate(rows):
            if signal is None:
                head_lines(panels, headings[each.model], place)
        yield from ((metric, axes, rows) for metric, axes in zip(block, panels, strict=True))


def _draw(axes: Axes, metric: str, lines: Sequence[_Line], every: Sequence[Difference]) -> None:
    sign = 1 if GENERAL[metric].better == "higher" else -1
    fit(axes, "x", _in_points([each for each in every if each.metric == metric], sign), -1, 1)
    reach = max(map(abs, axes.get_xlim()))
    axes.set_xlim(-reach, reach)
    # One tick far out on each side, since the narrowest panel has room for no more.
    tick = max((each for each in _TICKS if each <= 0.85 * reach), default=1)
    axes.set_xticks((-tick, 0, tick))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda at, _: figure(sign * at, "count")))
    axes.axvline(0, color="black", linewidth=0.6, zorder=1)
    found = [
        next((d for d in each.differences if d[:2] == (signal, metric)), None)
        for each, signal in lines
    ]
    for mark, look in _LOOKS.items():
        own = [each if each and _mark(each) == mark else None for each in found]
        forest(axes, _in_points(own, sign), **look)
    axes.set_xlabel("better \N{RIGHTWARDS ARROW}", color=BLUE, loc="right", labelpad=1)


def _in_points(differences: Sequence[Difference | None], sign: int) -> pd.DataFrame:
    estimates = (each.estimate.scaled(100 * sign) if each else NOT_MEASURED for each in differences)
    return MetricTable(Row("", ALL, estimate) for estimate in estimates).frame()


def _data(comparisons: Sequence[ModelComparison]) -> pd.DataFrame:
    return pd.DataFrame(
        {"origin": each.origin, "model": each.model, "baseline": each.baseline}
        | {"signal": d.signal, "metric": f"{d.metric}_difference", **vars(d.estimate)}
        | {"p_holm": d.p.value, "outcome": _mark(d)}
        for each in comparisons
        for d in each.differences
    )
