"""Experiment 3: confidence in a chain against its accuracy."""

from metagauge.core.metric_table import CONFIGURED
from metagauge.plotting.marks import IDEAL, as_shares, cross, dot
from metagauge.plotting.pages import paged
from metagauge.plotting.style import BLUE, GREY, RED, FigureResult, Style, say_in_panel
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.figures.layout import model_panels, needed

NOT_RUN = "Experiment 3 was not run."
METRICS = ("accuracy", "mean_confidence")
PARTS = {
    "halves": ("each step alone", dot("s", BLUE, mfc="white")),
    "product": ("product of the steps", dot("^", GREY)),
    "whole": ("both steps as one task", dot("o", RED, markersize=4.5)),
}


def composite_confidence(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select(METRICS, origin=CONFIGURED, part=PARTS), NOT_RUN)
    panels = model_panels(inputs, style, ("Accuracy", "Forecast of success"))
    for model, axes in panels.items():
        as_shares(axes, "x", "y")
        for part, (_, look) in PARTS.items():
            x, y = (rows.select(metric, model=model, part=part).frame() for metric in METRICS)
            cross(axes, x, y, **look)
        if y["value"].isna().all():
            say_in_panel(axes, "no task has both a forecast and an answer", 18)
        else:
            axes.plot((0, 1), (0, 1), **IDEAL)
        if len(panels) == 1:
            axes.set_box_aspect(1)
    caption = (
        "The model's mean forecast of success against its accuracy, with 95% intervals. A task"
        " chains two steps from different domains, and each step is also asked alone. The product"
        " of the steps is what the task would give if they were independent. Points above the"
        " diagonal are overconfident."
    )
    key = dict(reversed(PARTS.values())) | {"perfect calibration": IDEAL}
    title = "Does confidence fall when two steps are chained?"
    return paged(panels.values(), title, rows.frame(), caption, key)
