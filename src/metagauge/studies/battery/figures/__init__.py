"""The paper's six figures, drawn by the same code for configured and for published models."""

from collections.abc import Callable

from metagauge.plotting.style import FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.battery.figures.view import View


def draw(
    figure: Callable[[View], FigureResult], published: bool, inputs: FigureInputs, style: Style
) -> FigureResult:
    return figure(View.of(inputs, style, published))
