"""Each model's five scores, and the gaps between them."""

from itertools import combinations

import pandas as pd
from matplotlib.axes import Axes

from metagauge.core.catalogue import explained
from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import Slice
from metagauge.core.wording import MINUS, listed
from metagauge.plotting.marks import CHANCE, dot, forest, remark
from metagauge.plotting.pages import paged, panel_pages
from metagauge.plotting.style import BLACK, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.hard_form import form_for
from metagauge.studies.probe.report import CATALOGUE
from metagauge.studies.probe.scores import CONSTANT
from metagauge.studies.probe.study import HUMAN_PANEL, SCORES, TASKS

NAMES = {task: CATALOGUE[score].name for task, score in SCORES.items()}
UNLIKE = "The scores are different functions, so equal scores do not mean equal skill."

Subject = tuple[str, str]
"""An origin and a model."""


def configured(inputs: FigureInputs) -> list[Subject]:
    return [(settings.origin, name) for name, settings in inputs.models.items()]


def forms_remark(inputs: FigureInputs, style: Style) -> str:
    hard = [
        style.label(n) for n, model in inputs.models.items() if form_for(model.levels) == "hard"
    ]
    return f" The two calibration scores are of the hard form for {listed(hard)}." if hard else ""


def profiles(inputs: FigureInputs, style: Style) -> FigureResult:
    shown = inputs.metrics.select(SCORES.values())
    subjects = _with_rows(shown, [*configured(inputs), ("imported", HUMAN_PANEL)])
    panels = _panels(subjects, list(NAMES.values()), 0.75, "Score (points)", style)
    data, before = [], dot("D", BLACK, mfc="white", ms=3, mew=0.6)
    for axes, (origin, model) in zip(panels, subjects, strict=True):
        own = shown.select(origin=origin, model=model).along("metric", SCORES.values())
        base = inputs.metrics.select("t4_brier_base", origin=origin, model=model)
        axes.set(xlim=(-4, 104), xticks=(0, 50, 100))
        _intervals(axes, own, model, style)
        place = TASKS.index("T4-CR")
        axes.plot(base.estimate.value, place, **before)
        for rows in ((-0.5, place - 0.5), (place + 0.5, len(TASKS) - 0.5)):
            axes.plot((50, 50), rows, **CHANCE)
        data += [own, base.frame()]
    caption = (
        f"The Probe's five scores, with 95% intervals. {explained(SCORES.values(), CATALOGUE)} The"
        f" constants of the penalties are ours. {UNLIKE}{forms_remark(inputs, style)}"
    )
    key = {"chance": CHANCE, "calibration range before its penalties": before}
    return paged(panels, "Five kinds of self-assessment", pd.concat(data), caption, key)


def gaps(inputs: FigureInputs, style: Style) -> FigureResult:
    shown = inputs.metrics.select("gap", first=ANY, second=ANY)
    subjects = _with_rows(shown, configured(inputs))
    pairs = [
        (first, second)
        for first, second in combinations(TASKS, 2)
        if shown.select("gap", first=first, second=second)
    ]
    slices = [Slice(first=first, second=second) for first, second in pairs]
    brief = {task: name.split()[-1] for task, name in NAMES.items()}
    lines = [f"{brief[first]} {MINUS} {brief[second]}" for first, second in pairs]
    panels = _panels(subjects, lines, 0.4, "First score minus second (points)", style)
    data = [shown.select(origin=origin, model=model) for origin, model in subjects]
    for axes, own, (_, model) in zip(panels, data, subjects, strict=True):
        axes.set(xlim=(-108, 108), xticks=(-80, 0, 80))
        _intervals(axes, own.along("slice", slices), model, style)
        axes.axvline(0, **CHANCE)
    caption = (
        "Every gap between two of a model's Probe scores, with 95% intervals that are not adjusted"
        " for the number of pairs. Each score goes by the last word of its name."
        f" {explained(SCORES.values(), CATALOGUE)} {UNLIKE}{forms_remark(inputs, style)}"
    )
    title = "Is a model better at one kind of self-assessment?"
    return paged(panels, title, pd.concat(own.frame() for own in data), caption, {"no gap": CHANCE})


def _with_rows(metrics: MetricTable, subjects: list[Subject]) -> list[Subject]:
    if present := [(o, m) for o, m in subjects if metrics.select(origin=o, model=m)]:
        return present
    raise NothingToDrawError("no model was asked the Probe tasks that it needs.")


def _panels(
    subjects: list[Subject], lines: list[str], height: float, label: str, style: Style
) -> list[Axes]:
    titles = [style.label(m) + " (imported)" * (origin == "imported") for origin, m in subjects]
    return panel_pages(style, titles, height, least=1.15, lines=lines, labels=(label, ""))


def _intervals(axes: Axes, rows: pd.DataFrame, model: str, style: Style) -> None:
    forest(axes, rows, reasons=True, **dot(style.marker(model), style.colour(model)))
    for place, (value, note) in enumerate(zip(rows["value"], rows["note"], strict=True)):
        if CONSTANT in note and not pd.isna(value):
            remark(axes, value - 5, place, "constant", ha="right")
