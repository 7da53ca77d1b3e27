"""Each model's five scores, and the gaps between them."""

import textwrap
from collections.abc import Sequence
from itertools import combinations

import pandas as pd
from matplotlib.axes import Axes

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import Slice
from metagauge.core.wording import listed
from metagauge.plotting.marks import GUIDE, Look, dot, forest, remark
from metagauge.plotting.style import FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.hard_form import form_for
from metagauge.studies.probe.scores import CONSTANT
from metagauge.studies.probe.study import HUMAN_PANEL, SCORES, TASKS

Subject = tuple[str, str]
"""An origin and a model."""


def configured(inputs: FigureInputs) -> list[Subject]:
    return [(settings.origin, name) for name, settings in inputs.models.items()]


def subject_title(subject: Subject, style: Style) -> str:
    return f"{textwrap.fill(style.label(subject[1]), 22)}\n({subject[0]})"


def forms_remark(inputs: FigureInputs, style: Style) -> str:
    hard = [
        style.label(n) for n, model in inputs.models.items() if form_for(model.levels) == "hard"
    ]
    return f" T1-CC and T4-CR are of the hard form for {listed(hard)}." if hard else ""


def profiles(inputs: FigureInputs, style: Style) -> FigureResult:
    shown = inputs.metrics.select(SCORES.values())
    subjects = _with_rows(shown, [*configured(inputs), ("imported", HUMAN_PANEL)])
    figure, panels = style.panels(len(subjects), height=1.3)
    data = []
    for axes, (origin, model) in zip(panels, subjects, strict=True):
        own = shown.select(origin=origin, model=model).along("metric", SCORES.values())
        base = inputs.metrics.select("t4_brier_base", origin=origin, model=model)
        _intervals(axes, own, TASKS, (origin, model), style)
        place = TASKS.index("T4-CR")
        axes.plot(base.estimate.value, place, "x", color="black", ms=4, clip_on=False)
        for rows in ((-0.5, place - 0.5), (place + 0.5, len(TASKS) - 0.5)):
            axes.plot((50, 50), rows, zorder=0, **GUIDE)
        axes.set(xlim=(0, 100), xticks=(0, 50, 100))
        data += [own, base.frame()]
    figure.supxlabel("Score (\u00d7: T4-CR before its penalties)")
    caption = (
        "The Probe's five scores, with 95% intervals: confidence calibration (T1-CC), epistemic"
        " vigilance (T2-EV), knowledge boundary (T3-KB), calibration range (T4-CR) and"
        " reasoning-chain validation (T5-RCV). The dotted line is what a constant reply earns."
        " The cross is T4-CR's Brier base, before two penalties whose constants are ours. The"
        " scores are different functions, so equal scores do not mean equal skill."
    )
    return FigureResult(figure, pd.concat(data), caption + forms_remark(inputs, style))


def gaps(inputs: FigureInputs, style: Style) -> FigureResult:
    shown = inputs.metrics.select("gap", first=ANY, second=ANY)
    subjects = _with_rows(shown, configured(inputs))
    pairs = [
        (first, second)
        for first, second in combinations(TASKS, 2)
        if shown.select("gap", first=first, second=second)
    ]
    slices = [Slice(first=first, second=second) for first, second in pairs]
    labels = [f"{first[:2]} \u2212 {second[:2]}" for first, second in pairs]
    figure, panels = style.panels(len(subjects), height=0.6 + 0.12 * len(labels))
    data = [shown.select(origin=origin, model=model) for origin, model in subjects]
    for axes, own, subject in zip(panels, data, subjects, strict=True):
        _intervals(axes, own.along("slice", slices), labels, subject, style)
        axes.axvline(0, **GUIDE)
        axes.set(xlim=(-100, 100), xticks=(-100, 0, 100))
    figure.supxlabel("Gap between two tasks' scores (points)")
    caption = (
        "Every gap between two of a model's Probe scores, with 95% intervals that are not adjusted"
        " for the number of pairs. T1 is T1-CC, T2 T2-EV, T3 T3-KB, T4 T4-CR and T5 T5-RCV. The"
        " scores are different functions, so a gap is a contrast and not a difference in one unit."
    )
    return FigureResult(
        figure, pd.concat(own.frame() for own in data), caption + forms_remark(inputs, style)
    )


def _with_rows(metrics: MetricTable, subjects: list[Subject]) -> list[Subject]:
    if present := [(o, m) for o, m in subjects if metrics.select(origin=o, model=m)]:
        return present
    raise NothingToDrawError("no model was asked the Probe tasks that it needs.")


def _intervals(
    axes: Axes, rows: pd.DataFrame, labels: Sequence[str], subject: Subject, style: Style
) -> None:
    """A dot and its interval for each of the rows, or why there is none."""
    forest(axes, rows, **dot(style.marker(subject[1]), style.colour(subject[1]), clip_on=False))
    across: Look = {"transform": axes.get_yaxis_transform(), "in_layout": False}
    for place, (value, note) in enumerate(zip(rows["value"], rows["note"], strict=True)):
        if pd.isna(value):
            blank = {"color": "white", "pad": 0.5}
            remark(axes, 0.5, place, note.split("; ")[0], bbox=blank, **across)
        elif CONSTANT in note:
            remark(axes, value + 6, place, "constant", ha="left")
    axes.set_yticks(range(len(rows)), labels)
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=subject_title(subject, style))
