"""Experiment 3: confidence in a chain against its accuracy."""

from metagauge.core.metric_table import CONFIGURED
from metagauge.plotting.marks import GUIDE, Look, cross, dot, legend
from metagauge.plotting.style import BLACK, GREY, FigureResult, Style, say_in_panel
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.figures.layout import UNIT, model_panels, needed

NOT_RUN = "Experiment 3 was not run."
METRICS = ("accuracy", "mean_confidence")
PARTS: dict[str, tuple[str, str, Look]] = {
    "halves": ("halves alone", "s", {"color": GREY, "mfc": "white"}),
    "product": ("their product", "^", {"color": GREY}),
    "whole": ("whole chain", "o", {"markersize": 4.5}),
}


def composite_confidence(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select(METRICS, origin=CONFIGURED, part=PARTS), NOT_RUN)
    figure, panels = model_panels(inputs, style)
    for model, axes in panels.items():
        for part, (_, marker, look) in PARTS.items():
            x, y = (rows.select(metric, model=model, part=part).frame() for metric in METRICS)
            cross(axes, x, y, **dot(marker, style.colour(model)) | look)
        if y["value"].isna().all():
            say_in_panel(axes, "no chain has both a forecast and an answer", 18)
        else:
            axes.plot((0, 1), (0, 1), zorder=0, **GUIDE)
        axes.set(xlim=UNIT, ylim=UNIT, xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
    entries = {label: dot(marker, BLACK) | look for label, marker, look in reversed(PARTS.values())}
    legend(figure, entries)
    figure.supxlabel("Accuracy")
    figure.supylabel("Mean forecast")
    caption = (
        "Forecast against accuracy, with 95% intervals, for two-domain chains, for their halves"
        " asked alone, and for the product of the two halves, which is what a chain would give if"
        " its steps were independent. Points above the diagonal are overconfident."
    )
    return FigureResult(figure, rows.frame(), caption)
