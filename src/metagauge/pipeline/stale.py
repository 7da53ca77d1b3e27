"""Remove the files that we wrote and no longer make. The Snakefile imports this, so it is light.

Nothing is removed for lying in our folders: a file must be one that an earlier config declared.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from metagauge.config.load import load_config
from metagauge.config.schema import Config
from metagauge.core import figure_files, layout
from metagauge.core.study import DEFAULT_STUDIES, STUDIES
from metagauge.errors import UserError

MANIFEST = "data/processed/declared.json"
_ROOTS = (Path("results"), Path("data/processed"))
_BRANCH_FILES = (*layout.RECORDS, layout.TRIALS, layout.METRICS)
_IN_OUR_FOLDERS = ("*.parquet", "tables/*.parquet", "notes.json", ".snakemake_timestamp")
"""What the outputs that are folders hold."""
_RELEASED_SUFFIXES = ("pdf", "png", "svg", "csv", "txt")


def remove_stale(config: Config, also_kept: Iterable[Config] = ()) -> None:
    configs = [config, *also_kept]
    wanted = {path for each in configs for path in (*_computed(each), *_presented(each))}
    before = _manifest().get("files")
    _remove(set(_released_files() if before is None else before) - wanted, configs)
    record = {"files": sorted(wanted), "config": _digest(config)}
    draft = layout.output(f"{MANIFEST}.new")
    draft.write_text(json.dumps(record), encoding="utf-8")
    draft.replace(layout.path(MANIFEST))


def remove_stale_for_workflow(config: Config) -> None:
    """`--config` and `--configfile` last for one run, so what config.yaml makes is kept too."""
    standing = []
    if layout.path(layout.CONFIG).exists():
        with suppress(UserError):  # A mere base for overrides makes nothing by itself.
            standing.append(load_config(layout.path(layout.CONFIG)))
    remove_stale(config, standing)


@contextmanager
def replacing_results(config: Config) -> Iterator[None]:
    """For Python, which draws only when asked: figures and reports go if the numbers change."""
    metrics = layout.path(layout.TABLES) / "metrics.csv"

    def state() -> tuple[object, bytes]:
        return _manifest().get("config"), metrics.read_bytes() if metrics.exists() else b""

    before = state()
    remove_stale(config)
    try:
        yield
    finally:
        if state() != before:
            _remove((path for path in _presented(config) if "validation." not in path), [config])


def _computed(config: Config) -> Iterator[str]:
    yield from (layout.PILOT.format(model=m) for m, own in config.models.items() if own.auto_levels)
    yield from (layout.PUBLISHED.format(study=study) for study in config.published_studies)
    yield from _study_files(config.studies, config.branches)


def _presented(config: Config) -> Iterator[str]:
    suffixes = config.general.figures.suffixes
    yield layout.REPORT
    yield from _figure_files([*config.all_figure_names, "validation"], suffixes)
    for model, study in config.branches:
        yield from _model_pages(model, config.model_figure_names(study), suffixes)


def _released_files() -> Iterator[str]:
    """Whatever a folder without a manifest may hold, for each model that was ever asked in it."""
    folder = layout.path(layout.ITEMS).parent.parent
    models = [each.name for each in folder.glob("*")]
    branches = list(product(models, DEFAULT_STUDIES))
    yield from _study_files(DEFAULT_STUDIES, branches) if models else ()
    for study in DEFAULT_STUDIES if models else ():
        yield layout.PUBLISHED.format(study=study)
        names = [*STUDIES[study].figures, layout.SCALING, "validation"]
        yield from _figure_files(names, _RELEASED_SUFFIXES)
    for model, study in branches:
        yield from _model_pages(model, STUDIES[study].model_figures, _RELEASED_SUFFIXES)


def _study_files(studies: Iterable[str], branches: Iterable[tuple[str, str]]) -> Iterator[str]:
    for study in studies:
        yield layout.STATISTICS.format(study=study)
        names = (study, f"{study}_summary", f"{study}_breakdown", *STUDIES[study].tables)
        for name, suffix in product(names, ("csv", "tex")):
            yield f"{layout.TABLES}/{name}.{suffix}"
    for model, study in branches:
        own = (f"{layout.MODEL}/{name}" for name in STUDIES[study].model_files)
        yield from (each.format(model=model, study=study) for each in (*_BRANCH_FILES, *own))


def _figure_files(names: Iterable[str], suffixes: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield layout.CAPTION.format(figure=name)
        yield from (f"{layout.FIGURES}/{name}.{suffix}" for suffix in suffixes)


def _model_pages(model: str, figures: Iterable[str], suffixes: Iterable[str]) -> Iterator[str]:
    folder = layout.MODEL_FIGURES.format(model=model)
    yield layout.MODEL_REPORT.format(model=model)
    yield from (f"{folder}/{name}.{suffix}" for name, suffix in product(figures, suffixes))


def _remove(paths: Iterable[str], configs: Iterable[Config]) -> None:
    """A file that a config names, such as an answer sheet filled in where it lay, is the user's."""
    named = {Path(file).resolve() for config in configs for file in config.user_files}
    for path in map(Path, paths):
        root = next((root for root in _ROOTS if root in path.parents), None)
        if root is None or ".." in path.parts or not (target := layout.path(path)).exists():
            continue
        files = [target]
        if target.is_dir():
            files = [file for pattern in _IN_OUR_FOLDERS for file in target.glob(pattern)]
        elif target.parent.name == "figures":
            files = figure_files.pages(target.parent, target.stem, target.suffix[1:])
        for file in files:
            if file.resolve() not in named:
                with suppress(OSError):  # A file that cannot go must not stop a run.
                    file.unlink()
        inner = (path / "tables", path, *path.parents)
        for folder in (each for each in inner if root in each.parents):
            with suppress(OSError):  # unless it is empty
                layout.path(folder).rmdir()


def _manifest() -> dict[str, list[str]]:
    try:
        return dict(json.loads(layout.path(MANIFEST).read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return {}


def _digest(config: Config) -> str:
    """Of what can change a figure or a report without changing a number."""
    described = [(name, m.family, m.parameters) for name, m in config.models.items()]
    return hashlib.sha256(repr((config.general, described)).encode()).hexdigest()
