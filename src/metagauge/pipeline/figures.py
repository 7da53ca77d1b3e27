"""Draw a study's figures, for all the models shown or for one alone."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.metric_table import MetricTable, resting_on
from metagauge.core.study import STUDIES, FigureSpec
from metagauge.pipeline.metrics import read_metrics
from metagauge.pipeline.published import gather, read_published
from metagauge.pipeline.trial_files import read_trials
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import FigureResult, NothingToDrawError, Style
from metagauge.report.levels import EXPLANATION, labels, levels_differ
from metagauge.studies.analysis_data import FigureInputs

Drawings = dict[str, Callable[[], FigureResult]]


def style_of(config: Config, study: str = "") -> Style:
    """Colours follow the order of `models`, so hiding one model recolours no other.

    Names are marked only for what sets them apart from those of the study's other models.
    """
    own = config.only(studies=[study]) if study else config
    given, names = config.general.figures, dict(labels(own))
    if len({own.models[name].origin for name in own.shown}) > 1:  # else the title says it
        for name, model in own.models.items():
            if model.origin != "queried":
                names[name] = f"{names.get(name, name)} ({model.origin})"
    models = tuple(config.models)
    return Style(given.width, models, names, given.font, given.font_size, given.height)


def shown_metrics(config: Config) -> MetricTable:
    """Without the configured models that `figures.models` leaves out."""
    hidden = {(config.models[name].origin, name) for name in config.models.keys() - config.shown}
    return MetricTable(row for row in gather(config) if (row.origin, row.model) not in hidden)


def study_drawings(config: Config, study: str) -> Drawings:
    """By name, what draws each of the study's figures for all the models shown."""
    own = config.only(studies=[study])
    reanalyses = read_published(own, tables=True).values()
    trials = read_trials(own.paths(layout.TRIALS))
    inputs = FigureInputs(
        shown_metrics(own),
        trials[trials["model"].isin(own.shown)],
        {name: own.models[name] for name in own.shown},
        {name: table for each in reanalyses for name, table in each.tables.items()},
    )
    asked = {frozenset(ids) for _, ids in inputs.trials.groupby("model")["item_id"]}
    remark = f" {EXPLANATION}" * (len(asked) > 1 and levels_differ(own.only(own.shown)))
    return _drawings(study, config.figure_names(study), inputs, style_of(config, study), remark)


def study_figures(config: Config, study: str) -> None:
    save_figures(config, study_drawings(config, study), layout.path(layout.FIGURES), study)


def model_figures(config: Config, model: str, place: int) -> None:
    style = replace(style_of(config.only([model])), models=(*[""] * place, model))
    for study in config.only([model]).studies:
        inputs = FigureInputs(
            read_metrics([layout.path(layout.METRICS, model=model, study=study)]),
            read_trials([layout.path(layout.TRIALS, model=model, study=study)]),
            {model: config.models[model]},
        )
        drawings = _drawings(study, config.model_figure_names(study), inputs, style)
        folder = layout.path(layout.MODEL_FIGURES, model=model)
        save_figures(config.only([model]), drawings, folder)


def save_figures(config: Config, drawings: Drawings, folder: Path, study: str = "") -> None:
    style = style_of(config, study)
    for name, draw in drawings.items():
        save_figure(draw, folder / name, config.general.figures.formats, style)


def _drawings(
    study: str, names: Iterable[str], inputs: FigureInputs, style: Style, remark: str = ""
) -> Drawings:
    """`remark` ends the captions of the figures of our own models."""
    own = [row for row in inputs.metrics if not {"items", "versus_model"} & row.slice.keys()]

    def draw(spec: FigureSpec) -> FigureResult:
        if not (spec.published or inputs.models):
            raise NothingToDrawError("none of `figures.models` takes this study.")
        drawn = resting_on(() if spec.published else own, partial(spec.draw, inputs, style))
        return drawn if spec.published else replace(drawn, caption=drawn.caption + remark)

    return {name: partial(draw, STUDIES[study].figures[name]) for name in names}
