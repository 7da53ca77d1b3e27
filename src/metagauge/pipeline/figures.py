"""Draw a study's figures, for all the models shown or for one alone."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.study import all_studies
from metagauge.pipeline.metrics import read_metrics
from metagauge.pipeline.published import read_published
from metagauge.pipeline.trial_files import read_trials
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import Style
from metagauge.studies.analysis_data import FigureInputs


def style_of(config: Config) -> Style:
    """Colours follow the order of `models`, so hiding one model recolours no other."""
    figures = config.general.figures
    return Style(figures.width, tuple(config.models), figures.labels)


def shown(config: Config, frame: pd.DataFrame) -> pd.DataFrame:
    """Without the configured models that `figures.models` leaves out."""
    hidden = set(config.models) - set(config.general.figures.models or config.models)
    return frame[~(frame["model"].isin(hidden) & frame["origin"].isin(["queried", "simulated"]))]


def study_figures(
    config: Config,
    study: str,
    names: Iterable[str],
    trials: Iterable[str],
    metrics: Iterable[str],
    published: Iterable[str],
) -> None:
    reanalyses = [read_published(folder) for folder in published]
    wanted = config.general.figures.models or config.models
    findings = FigureInputs(
        shown(
            config,
            pd.concat(
                [read_metrics(metrics), *(each.metrics for each in reanalyses)], ignore_index=True
            ),
        ),
        shown(config, read_trials(trials)),
        {name: config.models[name] for name in wanted},
        {name: table for each in reanalyses for name, table in each.tables.items()},
    )
    _draw(config, study, names, findings, style_of(config), Path(layout.FIGURES))


def model_figures(config: Config, model: str, place: int) -> None:
    style = replace(style_of(config), models=(*[""] * place, model))
    folder = Path(layout.MODEL.format(model=model), "figures")
    for study in config.studies:
        findings = FigureInputs(
            read_metrics([layout.METRICS.format(model=model, study=study)]),
            read_trials([layout.TRIALS.format(model=model, study=study)]),
            {model: config.models[model]},
        )
        _draw(config, study, all_studies()[study].model_figures, findings, style, folder)


def _draw(
    config: Config,
    study: str,
    names: Iterable[str],
    findings: FigureInputs,
    style: Style,
    folder: Path,
) -> None:
    drawers = all_studies()[study].module("figures").FIGURES
    for name in names:
        draw = partial(drawers[name], findings, style)
        save_figure(draw, folder / name, config.general.figures.formats, style)
