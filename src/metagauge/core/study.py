"""What a study is made of, and where the installed ones are found."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from metagauge.core.item import Item
from metagauge.core.registry import Registry
from metagauge.core.responses import Response
from metagauge.core.section import Section, Size
from metagauge.core.source import Source
from metagauge.core.text_judging import TextJudging
from metagauge.core.trial import Trial

if TYPE_CHECKING:
    import pandas as pd

    from metagauge.core.metric_table import Row
    from metagauge.core.study_methods import StudyMethods
    from metagauge.core.study_report import StudyReport
    from metagauge.core.study_table import StudyTable, TableInputs
    from metagauge.models.session import Session
    from metagauge.models.settings import ModelSettings
    from metagauge.plotting.style import FigureResult, Style
    from metagauge.studies.analysis_data import CrossModelData, FigureInputs, Published

DEFAULT_STUDIES = ("rescaling", "battery", "probe", "mirror")
"""What a config without `studies` runs, for ever. Tables show these first, in this order."""


class StudySettings(Section):
    """A study's section of the config. Every key has a default."""

    def item_files(self) -> tuple[str, ...]:
        """The user's files that `make_items` reads."""
        return ()

    def panel_files(self) -> tuple[str, ...]:
        """The user's files that `panel_rows` reads."""
        return ()

    def item_sources(self, size: Size) -> tuple[str, ...]:
        """The public data sets that `make_items` reads."""
        return ()

    def other_models(self) -> tuple[str, ...]:
        """The configured models that `run_protocol` asks through `Session.with_model`."""
        return ()

    def compared_models(self) -> dict[str, str]:
        """By the key that names it, each model that must itself take the study."""
        return {}

    def notices(self) -> list[str]:
        """Settings that may be mistakes, to be said before anything is paid for."""
        return []

    def left_out(self, model: "ModelSettings") -> str:
        """What the study cannot measure in this model, to be said before anything is paid for."""
        return ""


S = TypeVar("S", bound=StudySettings)


@dataclass(frozen=True)
class Run(Generic[S]):
    """One model in one study."""

    settings: S
    model: "ModelSettings"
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
class FigureSpec:
    draw: Callable[["FigureInputs", "Style"], "FigureResult"]
    per_model: bool = True
    """Whether it is also drawn for each model alone."""
    published: bool = False
    """Whether it shows published data, and so is drawn only with `published: true`."""


@dataclass(frozen=True, kw_only=True)
class Study:
    """Its name is that of its entry point. The Snakefile loads it, so heavy parts are `Lazy`."""

    title: str
    settings: type[StudySettings] = StudySettings
    make_items: Callable[[Run[Any]], Sequence[Item]]
    run_protocol: Callable[["Session", Sequence[Item], Run[Any]], Awaitable[Sequence[Trial]]]
    text_judging: TextJudging | None = None
    """What a configured judge reads in the replies, beyond grading their answers."""
    model_rows: Callable[["pd.DataFrame", Run[Any]], Sequence["Row"]]
    """From one model's trials to its metrics."""
    responses: Sequence[Response] = ()
    """For the checks: its decisions and, if they matter to some rows only, answers and ratings."""
    reply_columns: Sequence[str] = ()
    """If `model_rows` needs the whole design: the study's own columns that are read from replies.
    It is then given a part of the trials with the rest blanked as failed, and not left out."""
    model_files: Mapping[str, Callable[["pd.DataFrame", Run[Any]], str]] = field(
        default_factory=dict
    )
    """Text files that go in each model's results folder, by name."""
    panel_rows: Callable[["CrossModelData[Any]"], Sequence["Row"]] | None = None
    """The metrics that span models. Each row names its origin and model."""
    figures: Mapping[str, FigureSpec] = field(default_factory=dict)
    tables: Mapping[str, Callable[["TableInputs[Any]"], "StudyTable"]] = field(default_factory=dict)
    """Tables of its own, by file name."""
    sources: tuple[Source, ...] = ()
    """The published data that `reanalyse` reads."""
    reanalyse: Callable[..., "Published"] | None = None
    report: Callable[[Any], "StudyReport"] | None = None
    """From the study's settings to its catalogue, table columns and verdicts."""
    methods: Callable[[Any], "StudyMethods"] | None = None
    """From the study's settings to what `methods.md` says of its design, and what it cites."""

    def figure_names(self, published: bool = False) -> list[str]:
        return [name for name, spec in self.figures.items() if spec.published == published]

    @property
    def model_figures(self) -> list[str]:
        return [name for name in self.figure_names() if self.figures[name].per_model]


STUDIES: Registry[Study] = Registry("metagauge.studies", "study", Study)
