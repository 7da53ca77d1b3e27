"""Draw `scaling_curves`, the one figure that spans the studies."""

from dataclasses import replace
from functools import partial

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.figures import save_figures, shown_metrics, style_of
from metagauge.pipeline.published import read_published
from metagauge.plotting.style import FigureResult
from metagauge.report.levels import EXPLANATION, labels, levels_differ
from metagauge.report.results import ReportInputs
from metagauge.report.scaling import scaling_curves
from metagauge.studies.hard_form import with_form


def draw_scaling(config: Config) -> None:
    drawings = {layout.SCALING: partial(scaling_figure, config)}
    save_figures(config, drawings, layout.path(layout.FIGURES))


def scaling_figure(config: Config) -> FigureResult:
    reanalyses = read_published(config).values()
    sizes = {("published", model): size for r in reanalyses for model, size in r.sizes.items()}
    for name in config.shown:
        model = config.models[name]
        if model.family and model.parameters:
            sizes[model.origin, name] = (with_form(model.family, model), model.parameters)
    metrics = shown_metrics(config)
    drawn = scaling_curves(metrics, ReportInputs(config, metrics).reports, sizes, style_of(config))
    sized = config.only(name for _, name in sizes if name in config.shown)
    if not levels_differ(sized):
        return drawn
    marks = "; ".join(labels(sized)[name] for name in sized.models)
    return replace(drawn, caption=f"{drawn.caption} {EXPLANATION} They are {marks}.")
