"""The stages in the order that the workflow's rules give them, for a run in one process."""

import asyncio
import sys
from typing import TYPE_CHECKING

from metagauge.config.schema import Config
from metagauge.models.rounds import BATCH_JOBS
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import read_items, write_items
from metagauge.pipeline.levels import piloted
from metagauge.pipeline.metrics import model_metrics, panel_metrics
from metagauge.pipeline.pilot import choose_level, recall_level
from metagauge.pipeline.preflight import preflight
from metagauge.pipeline.published import reanalyse
from metagauge.pipeline.query import fill, record_query
from metagauge.pipeline.sources import needed_sources, record_source
from metagauge.pipeline.trials import make_trials

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def measure(config: Config, send: bool) -> None:
    """From items to metrics."""
    preflight(config)
    for notice in config.notices() if send else ():
        print(notice, file=sys.stderr)
    for name in needed_sources(config):
        record_source(name)
    automatic = [name for name, model in config.models.items() if model.auto_levels]
    for model, study in config.branches:
        if model not in automatic:
            write_items(config, model, study)
    for model in automatic:
        if send:
            run_to_end(choose_level(config, model))
        else:
            recall_level(config, model)
    config = piloted(config)
    for model, study in config.only(automatic).branches:
        write_items(config, model, study)
    if send:
        run_to_end(_ask_all(config))
    for model, study in config.branches:
        make_trials(config, model, study)
        model_metrics(config, model, study)
    for study in config.studies:
        panel_metrics(config, study)
    for study in config.published_studies:
        reanalyse(config, study)


async def _ask_all(config: Config) -> None:
    """One query at a time, and beside it those that wait for batches."""
    in_turn, side_by_side = asyncio.Semaphore(1), asyncio.Semaphore(BATCH_JOBS)

    async def ask(model: str, study: str) -> None:
        asked = [config.models[model], *config.others(study).values()]
        waits = any(each.batched for each in asked) and not any(each.megabytes for each in asked)
        async with side_by_side if waits else in_turn:
            record_query(model, study, await fill(config, model, study, read_items(model, study)))

    try:
        async with asyncio.TaskGroup() as queries:
            for branch in config.branches:
                queries.create_task(ask(*branch))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def present(config: Config) -> None:
    """From metrics to figures and reports."""
    from metagauge.pipeline.figures import model_figures, study_figures
    from metagauge.pipeline.report import model_report, run_report
    from metagauge.pipeline.scaling import draw_scaling

    config = piloted(config)
    for study in config.studies:
        study_figures(config, study)
    draw_scaling(config)
    for place, model in enumerate(config.models):
        model_figures(config, model, place)
        model_report(config, model)
    run_report(config)


def draw(config: Config, name: str) -> "Figure":
    from metagauge.pipeline.figures import study_drawings, style_of
    from metagauge.pipeline.scaling import scaling_drawings
    from metagauge.plotting.saving import drawn_in_style

    config = piloted(config)
    if name in config.scaling_names:
        return drawn_in_style(scaling_drawings(config)[name], style_of(config)).figure
    study = next(study for study in config.studies if name in config.figure_names(study))
    return drawn_in_style(study_drawings(config, study)[name], style_of(config, study)).figure
