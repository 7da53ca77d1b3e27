"""A validated config, and the parts of it that jobs receive."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from metagauge.core import layout
from metagauge.core.section import Section, Size, UserFiles
from metagauge.core.study import STUDIES, AnalysisSettings, Run, StudySettings
from metagauge.models.settings import ModelSettings

_POINTS_PER_INCH_WIDE, _POINTS_PER_INCH_TALL = 2.75, 1.4
"""With a larger font than this allows, a figure's labels leave no room for its data."""


class FigureSettings(Section):
    formats: tuple[Literal["pdf", "png", "svg"], ...] = Field(default=("pdf", "png"), min_length=1)
    width: float = Field(default=6.75, ge=3, le=20)
    models: tuple[str, ...] | None = Field(default=None, min_length=1)
    labels: dict[str, str] = Field(default_factory=dict)
    height: float = Field(default=9, ge=5, le=100)
    font: str = "DejaVu Sans"
    font_size: float = Field(default=7, ge=4, le=40)
    draw: tuple[str, ...] | None = None
    """Names, which may hold `*`. By default every figure is drawn."""
    scaling: tuple[str, ...] | None = Field(default=None, min_length=1)
    """The panels of `scaling_curves`."""

    @model_validator(mode="after")
    def _text_fits(self) -> Self:
        most = min(self.width * _POINTS_PER_INCH_WIDE, self.height * _POINTS_PER_INCH_TALL)
        if self.font_size > most:
            raise ValueError(
                f"at this `width` and `height`, `font_size` can be {int(most)} at most"
            )
        return self

    def chosen(self, names: Iterable[str]) -> list[str]:
        patterns = ("*",) if self.draw is None else self.draw
        return [name for name in names if any(fnmatchcase(name, each) for each in patterns)]

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The files of one figure. The report needs the PNG, whatever the formats."""
        return (*sorted({*self.formats, "png"}), "csv", "txt", "tex")


class General(Section):
    """The top-level keys, apart from `models` and the studies' own sections."""

    seed: int = Field(default=0, ge=0)
    size: Size = "standard"
    studies: tuple[str, ...] | None = Field(default=None, min_length=1)
    published: bool = True
    resamples: int = Field(default=10_000, ge=20, le=1_000_000)
    figures: FigureSettings = FigureSettings()
    judge: str | None = None
    grades: UserFiles = ()


@dataclass(frozen=True)
class Config:
    general: General
    models: Mapping[str, ModelSettings]
    """The models that are measured."""
    studies: Mapping[str, StudySettings]
    """The studies that are switched on, with their settings."""

    assistants: Mapping[str, ModelSettings] = field(default_factory=dict)
    """Models that are not measured here, but that a study may ask, as its judge or resolver."""
    idle: tuple[str, ...] = field(default=(), compare=False)
    """The studies whose section is set, but that are not run."""

    @property
    def every_model(self) -> dict[str, ModelSettings]:
        return {**self.models, **self.assistants}

    @property
    def branches(self) -> list[tuple[str, str]]:
        """Each model with each study that it takes."""
        return [
            (name, study)
            for name, model in self.models.items()
            for study in self.studies
            if model.studies is None or study in model.studies
        ]

    def notices(self) -> list[str]:
        """What the user should know before anything is sent."""
        idle = [
            f"{study}: this section is ignored, since the study is not run. The studies that are"
            f" run are {', '.join(self.studies)}. See `studies`."
            for study in self.idle
        ]
        named = [
            f"{name}: `system_prompt` is the name of a file, and that name is sent as the prompt."
            " Put the prompt's text in the config."
            for name, model in self.models.items()
            if os.path.isfile(model.system_prompt or "")  # noqa: PTH113 (Path fails on long texts)
        ]
        own = [f"{name}: {text}" for name, each in self.studies.items() for text in each.notices()]
        return [*idle, *named, *own, *self.left_out()]

    def left_out(self) -> list[str]:
        """What the studies cannot measure in their models."""
        said = ((m, s, self.studies[s].left_out(self.models[m])) for m, s in self.branches)
        return [f"{model}, {study}: {text}" for model, study, text in said if text]

    @property
    def published_studies(self) -> list[str]:
        return [name for name in self.studies if self.general.published and STUDIES[name].reanalyse]

    @property
    def user_files(self) -> list[str]:
        studies = self.studies.values()
        named = (file for each in studies for file in (*each.item_files(), *each.panel_files()))
        return list(dict.fromkeys((*named, *self.general.grades)))

    def only(
        self, models: Iterable[str] | None = None, studies: Iterable[str] | None = None
    ) -> "Config":
        """The branches of these models, or of these studies."""
        config = self
        if models is not None:
            config = replace(config, models={name: self.models[name] for name in models})
            taken = {study for _, study in config.branches}
            studies = [name for name in studies or self.studies if name in taken]
        if studies is not None:
            config = replace(config, studies={name: self.studies[name] for name in studies})
        measured = {name: config.models[name] for name, _ in config.branches}
        rest = {name: model for name, model in self.every_model.items() if name not in measured}
        return replace(config, models=measured, assistants=rest)

    @property
    def shown(self) -> list[str]:
        """The models that figures and summary tables show."""
        wanted = self.general.figures.models or self.models
        return [name for name in wanted if name in self.models]

    def paths(self, pattern: str) -> list[Path]:
        """The pattern for every branch, without repeats."""
        filled = (layout.path(pattern, model=model, study=study) for model, study in self.branches)
        return list(dict.fromkeys(filled))

    def figure_names(self, study: str) -> list[str]:
        published = STUDIES[study].figure_names(True) if self.general.published else []
        return self.general.figures.chosen(STUDIES[study].figure_names() + published)

    def model_figure_names(self, study: str) -> list[str]:
        return self.general.figures.chosen(STUDIES[study].model_figures)

    @property
    def scaling_names(self) -> list[str]:
        own = (layout.STUDY_SCALING.format(study=study) for study in self.studies)
        return self.general.figures.chosen([layout.SCALING, *own])

    @property
    def all_figure_names(self) -> list[str]:
        own = [name for study in self.studies for name in self.figure_names(study)]
        return own + self.scaling_names

    def run(self, model: str, study: str) -> Run[Any]:
        general, settings = self.general, self.models[model]
        size = settings.size or general.size
        return Run(self.studies[study], settings, size, general.seed, general.resamples)

    def analysis(self, study: str) -> AnalysisSettings[Any]:
        return AnalysisSettings(self.studies[study], self.general.seed, self.general.resamples)

    def others(self, study: str) -> dict[str, ModelSettings]:
        """The models that the study's protocol may hand over to, and the judge."""
        names = (*self.studies[study].other_models(), self.general.judge)
        return {name: self.every_model[name] for name in names if name is not None}

    def excerpt(self, keys: Iterable[str], models: Iterable[str], studies: Iterable[str]) -> str:
        """A smaller config, as canonical JSON.

        It is all that a job is told, so a job reruns exactly when a setting that it sees changes.
        """
        models, studies = list(models), list(studies)
        asked = {name: model for study in studies for name, model in self.others(study).items()}
        excerpt = self.general.model_dump(mode="json", include=set(keys))
        excerpt["studies"] = studies or None
        if studies and self.general.judge:
            excerpt["judge"] = self.general.judge
        excerpt["models"] = [_given(self.models[name]) for name in models] + [
            _given(model) | {"studies": []} for name, model in asked.items() if name not in models
        ]
        excerpt |= {study: _given(self.studies[study]) for study in studies}
        # Snakemake would take `{NAME}` inside a text for a wildcard. JSON reads the escape back.
        return re.sub(r"\{(?=\s*\w)", r"\\u007b", json.dumps(excerpt, sort_keys=True))


def _given(section: Section) -> dict[str, Any]:
    return section.model_dump(mode="json", exclude_unset=True, by_alias=True)
