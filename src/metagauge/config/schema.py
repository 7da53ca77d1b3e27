"""A validated config, and the parts of it that jobs receive."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from metagauge.core.section import Section, Size
from metagauge.core.study import AnalysisSettings, Run, StudySettings
from metagauge.models.settings import ModelSettings


class FigureSettings(Section):
    formats: tuple[Literal["pdf", "png", "svg"], ...] = Field(default=("pdf", "png"), min_length=1)
    width: float = Field(default=6.75, ge=3, le=20)
    models: tuple[str, ...] | None = Field(default=None, min_length=1)
    labels: dict[str, str] = Field(default_factory=dict)

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The files of one figure. The report needs the PNG, whatever the formats."""
        return (*sorted({*self.formats, "png"}), "csv", "txt")


class General(Section):
    """The top-level keys, apart from `models` and the studies' own sections."""

    seed: int = Field(default=0, ge=0)
    size: Size = "standard"
    studies: tuple[str, ...] | None = Field(default=None, min_length=1)
    published: bool = True
    resamples: int = Field(default=10_000, ge=20, le=1_000_000)
    figures: FigureSettings = FigureSettings()


@dataclass(frozen=True)
class Config:
    general: General
    models: Mapping[str, ModelSettings]
    studies: Mapping[str, StudySettings]
    """The studies that are switched on, with their settings."""

    def run(self, model: str, study: str) -> Run[Any]:
        general, settings = self.general, self.models[model]
        size = settings.size or general.size
        return Run(self.studies[study], settings, size, general.seed, general.resamples)

    def analysis(self, study: str) -> AnalysisSettings[Any]:
        return AnalysisSettings(self.studies[study], self.general.seed, self.general.resamples)

    def others(self, study: str) -> dict[str, ModelSettings]:
        """The models that the study's protocol may hand over to."""
        return {name: self.models[name] for name in self.studies[study].other_models()}

    def excerpt(self, keys: Iterable[str], models: Iterable[str], studies: Iterable[str]) -> str:
        """A smaller config, as canonical JSON.

        It is all that a job is told, so a job reruns exactly when a setting that it sees changes.
        """
        studies = list(studies)
        needed = [*models, *(name for study in studies for name in self.others(study))]
        excerpt = self.general.model_dump(mode="json", include=set(keys))
        excerpt["studies"] = studies or None
        excerpt["models"] = [_given(self.models[name]) for name in dict.fromkeys(needed)]
        excerpt |= {study: _given(self.studies[study]) for study in studies}
        return json.dumps(excerpt, sort_keys=True)


def _given(section: Section) -> dict[str, Any]:
    return section.model_dump(mode="json", exclude_unset=True, by_alias=True)
