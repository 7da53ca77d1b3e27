"""Write the HTML report of a whole run, and of each model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.metrics import all_metrics, read_metrics
from metagauge.pipeline.results import read_results
from metagauge.report.page import render
from metagauge.report.page.links import subsets
from metagauge.report.page.pictures import Picture, read_picture
from metagauge.report.page.transcripts import PackedTrials, TrialRecord, cap_for, pack
from metagauge.report.results import ReportInputs


def run_report(config: Config) -> None:
    pictures = _pictures(config, layout.path(layout.FIGURES), config.all_figure_names)
    results = read_results(config, all_metrics(config))
    blocks = _blocks(results, cap_for(len(config.branches)))
    page = render.run_report(results, pictures, blocks)
    layout.output(layout.REPORT).write_text(page, encoding="utf-8", newline="")


def model_report(config: Config, model: str) -> None:
    """Reads nothing outside the model's own branch."""
    general = config.general.model_copy(update={"published": False})
    own = replace(config.only([model]), general=general)
    names = [name for study in own.studies for name in own.model_figure_names(study)]
    pictures = _pictures(own, layout.path(layout.MODEL_FIGURES, model=model), names)
    results = read_results(own, read_metrics(own.paths(layout.METRICS)))
    page = render.model_report(results, pictures, _blocks(results))
    layout.output(layout.MODEL_REPORT, model=model).write_text(page, encoding="utf-8", newline="")


def _pictures(config: Config, folder: Path, names: Iterable[str]) -> dict[str, Picture]:
    return {name: read_picture(folder, name, config.general.figures.formats) for name in names}


def _blocks(results: ReportInputs, cap: int | None = None) -> list[PackedTrials]:
    return [
        pack(model, study, _trials(model, study), cap, subsets(results, study))
        for model, study in results.config.branches
    ]


def _trials(model: str, study: str) -> list[TrialRecord]:
    files = sorted(layout.path(layout.TRIALS, model=model, study=study).glob("*.parquet"))
    return [row for f in files for row in pq.ParquetFile(f).read(use_threads=False).to_pylist()]
