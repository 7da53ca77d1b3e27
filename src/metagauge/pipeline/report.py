"""Write the HTML report of a whole run, and of each model."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import pyarrow.parquet as pq

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.results import read_results, with_models
from metagauge.report.page import render
from metagauge.report.page.pictures import Picture, read_picture
from metagauge.report.page.transcripts import COLUMNS, Block, Trial, cap_for, pack


def run_report(
    config: Config,
    metrics: Iterable[str],
    published: Iterable[str],
    figures: Iterable[str],
    output: Path,
) -> None:
    blocks = _blocks(config, cap_for(len(config.models) * len(config.studies)))
    page = render.run_report(read_results(config, metrics, published), _pictures(figures), blocks)
    output.write_text(page, encoding="utf-8", newline="")


def model_report(
    config: Config, model: str, metrics: Iterable[str], figures: Iterable[str], output: Path
) -> None:
    """Reads nothing outside the model's own branch."""
    general = config.general.model_copy(update={"published": False})
    own = replace(with_models(config, [model]), general=general)
    page = render.model_report(read_results(own, metrics, ()), _pictures(figures), _blocks(own))
    output.write_text(page, encoding="utf-8", newline="")


def _pictures(files: Iterable[str]) -> dict[str, Picture]:
    paths = (path for path in map(Path, files) if path.suffix == ".png")
    return {path.stem: read_picture(path.parent, path.stem) for path in paths}


def _blocks(config: Config, cap: int | None = None) -> list[Block]:
    branches = product(config.models, config.studies)
    return [pack(model, study, _trials(model, study), cap) for model, study in branches]


def _trials(model: str, study: str) -> list[Trial]:
    trials: list[Trial] = []
    for path in sorted(Path(layout.TRIALS.format(model=model, study=study)).glob("*.parquet")):
        file = pq.ParquetFile(path)
        names = [name for name in file.schema_arrow.names if name in COLUMNS]
        trials += file.read(names, use_threads=False).to_pylist()
    return trials
