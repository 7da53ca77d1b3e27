"""What MIRROR's figures share: its words, and a panel for each model."""

from matplotlib.axes import Axes

from metagauge.core.catalogue import explained
from metagauge.core.metric_table import MetricTable
from metagauge.plotting.pages import panel_pages
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.report import CATALOGUE

CONDITION_TICKS = {
    "C1": "told\nnothing",
    "C2": "told\nscores",
    "C3": "scores,\nadvice",
    "C4": "routed\naway",
    "control": "false\nscores",
}
CONDITIONS_EXPLAINED = (
    "A task has two parts, and a weak domain is one in which the model's accuracy is low. The"
    " model is told nothing, or its own scores by domain, or those with advice to get help where"
    " they are low, or its weak domains are routed away from it (the paper's C1 to C4)."
)


def terms(*metrics: str) -> str:
    return explained(metrics, CATALOGUE)


def needed(rows: MetricTable, lacking: str) -> MetricTable:
    """`lacking` is why the figure is not drawn, if there are no rows."""
    if not rows:
        raise NothingToDrawError(lacking)
    return rows


def model_panels(
    inputs: FigureInputs, style: Style, labels: tuple[str, str], least: float = 1.4
) -> dict[str, Axes]:
    height = 1.6 if style.wide and len(inputs.models) <= 3 else 1.15
    titles = [style.label(model) for model in inputs.models]
    panels = panel_pages(style, titles, height, least=least, labels=labels)
    return dict(zip(inputs.models, panels, strict=True))
