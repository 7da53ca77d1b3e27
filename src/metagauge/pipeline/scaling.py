"""Draw the figures against model size: `scaling_curves`, and the rest of each study's measures."""

from dataclasses import replace
from functools import partial

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.figures import Drawings, save_figures, shown_metrics, style_of
from metagauge.pipeline.published import read_published
from metagauge.plotting.style import FigureResult
from metagauge.report import scaling
from metagauge.report.levels import EXPLANATION, level_words, levels_differ
from metagauge.report.results import ReportInputs
from metagauge.studies.hard_form import with_form


def draw_scaling(config: Config) -> None:
    save_figures(config, scaling_drawings(config), layout.path(layout.FIGURES))


def scaling_drawings(config: Config) -> Drawings:
    """By name, what draws each of the figures."""
    sizes, everyone = _sizes(config), shown_metrics(config)
    reports = ReportInputs(config, everyone).reports
    metrics = scaling.comparable(everyone, reports, sizes)
    offered = scaling.all_panels(metrics, reports)
    curves = scaling.with_a_curve(offered, metrics, sizes)
    headline = scaling.headline_panels(curves or offered, reports)
    asked = config.general.figures.scaling or ()
    if texts := [text for text in asked if text.partition(".")[0] in config.studies]:
        named = dict.fromkeys(scaling.named_panel(text, everyone, offered) for text in texts)
        headline = [each for each in named if metrics.select(*each.measure, study=each.study)]

    def draw(panels: list[scaling.Panel], title: str) -> FigureResult:
        drawn = scaling.scaling_curves(metrics, reports, sizes, style_of(config), panels, title)
        ours = set(drawn.data["model"][drawn.data["origin"].ne("published")])
        sized = config.only(name for name in config.shown if name in ours)
        if not levels_differ(sized):
            return drawn
        marks = "; ".join(f"{name} at {level_words(each)}" for name, each in sized.models.items())
        return replace(drawn, caption=f"{drawn.caption} {EXPLANATION} They are {marks}.")

    drawings: Drawings = {layout.SCALING: partial(draw, headline, scaling.HEADLINE_TITLE)}
    for study, report in reports.items():
        rest = [panel for panel in offered if panel.study == study and panel not in headline]
        title = f"{report.short}: the other measures against model size"
        drawings[layout.STUDY_SCALING.format(study=study)] = partial(draw, rest, title)
    return {name: drawings[name] for name in config.scaling_names}


def _sizes(config: Config) -> scaling.Sizes:
    reanalyses = read_published(config).values()
    sizes = {("published", model): size for r in reanalyses for model, size in r.sizes.items()}
    for name in config.shown:
        model = config.models[name]
        if model.family and model.parameters:
            sizes[model.origin, name] = (with_form(model.family, model), model.parameters)
    return sizes
