"""The paper's six figures, drawn by the same code for configured and for published models."""

from collections.abc import Callable
from functools import partial

from metagauge.report.figure import Drawn, Style
from metagauge.studies.battery.figures.across import dissociation, slope_chart
from metagauge.studies.battery.figures.bars import families, keep_rates, tracks
from metagauge.studies.battery.figures.reliability import reliability
from metagauge.studies.battery.figures.view import View
from metagauge.studies.findings import Findings


def _draw(
    draw: Callable[[View], Drawn], published: bool, findings: Findings, style: Style
) -> Drawn:
    return draw(View.of(findings, style, published))


FIGURES = {
    f"{prefix}_{draw.__name__}": partial(_draw, draw, published)
    for prefix, published in (("battery", False), ("battery_published", True))
    for draw in (keep_rates, slope_chart, dissociation, tracks, families, reliability)
}
