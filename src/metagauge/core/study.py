"""What a study's folder holds, and how the workflow finds it.

Each name below is a module, or a package that offers the same names.

    study      STUDY: Study. The Snakefile imports it, so it imports nothing heavy.
    protocol   make_items(run) -> list[Item]
               async run_protocol(session, items, run) -> list[Trial]
    metrics    model_rows(trials, run) -> list[Row], for one model
               panel_table(panel) -> DataFrame, the metrics that span models
               model_files(trials, run) -> dict[str, str], if `Study.model_files` names any
    published  reanalyse(folders, analysis) -> Published, if `Study.sources` names any
    figures    FIGURES: dict[str, Callable[[FigureInputs, Style], FigureResult]]
"""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

from metagauge.core.section import Section, Size
from metagauge.models.settings import ModelSettings


class StudySettings(Section):
    """A study's section of the config. Every key has a default."""

    def item_files(self) -> tuple[str, ...]:
        """The user's files that `make_items` reads."""
        return ()

    def panel_files(self) -> tuple[str, ...]:
        """The user's files that `panel_table` reads."""
        return ()

    def item_sources(self, size: Size) -> tuple[str, ...]:
        """The public data sets that `make_items` reads."""
        return ()

    def other_models(self) -> tuple[str, ...]:
        """The configured models that `run_protocol` asks through `Session.with_model`."""
        return ()


S = TypeVar("S", bound=StudySettings)


@dataclass(frozen=True)
class Run(Generic[S]):
    """One model in one study."""

    settings: S
    model: ModelSettings
    size: Size = "standard"
    seed: int = 0
    resamples: int = 10_000


@dataclass(frozen=True)
class AnalysisSettings(Generic[S]):
    """The settings of work that belongs to no one model."""

    settings: S
    seed: int = 0
    resamples: int = 10_000


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    position: int
    """Its place among the studies in tables and reports."""
    settings: type[StudySettings]
    figures: tuple[str, ...]
    """Drawn in every run."""
    model_figures: tuple[str, ...] = ()
    """Those of `figures` that are also drawn for each model alone."""
    published_figures: tuple[str, ...] = ()
    """Drawn with `published: true`."""
    sources: tuple[str, ...] = ()
    """The published data that `reanalyse` reads."""
    scaling: tuple[tuple[str, str], ...] = ()
    """The (metric, slice) pairs that `scaling_curves` sets against model size."""
    model_files: tuple[str, ...] = ()
    """Text files that go in each model's results folder."""

    def module(self, part: str) -> ModuleType:
        return import_module(f"metagauge.studies.{self.name}.{part}")


@cache
def all_studies() -> dict[str, Study]:
    found = [
        import_module(f"metagauge.studies.{path.parent.name}.study").STUDY
        for path in Path(__file__).parents[1].glob("studies/*/study.py")
    ]
    return {study.name: study for study in sorted(found, key=lambda study: study.position)}
