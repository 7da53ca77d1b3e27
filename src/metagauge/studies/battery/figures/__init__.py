"""The paper's six figures, drawn by the same code for configured and for published models."""

from collections.abc import Callable
from functools import partial

from metagauge.plotting.style import FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.battery.figures.across import dissociation, slope_chart
from metagauge.studies.battery.figures.bars import families, keep_rates, tracks
from metagauge.studies.battery.figures.reliability import reliability
from metagauge.studies.battery.figures.view import View


def _draw(
    draw: Callable[[View], FigureResult], published: bool, findings: FigureInputs, style: Style
) -> FigureResult:
    return draw(View.of(findings, style, published))


FIGURES = {
    f"{prefix}_{draw.__name__}": partial(_draw, draw, published)
    for prefix, published in (("battery", False), ("battery_published", True))
    for draw in (keep_rates, slope_chart, dissociation, tracks, families, reliability)
}
