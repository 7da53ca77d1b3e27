"""The config keys by which a study is told what to ask. Light enough for the Snakefile."""

from typing import Annotated

from pydantic import AfterValidator, Field, field_validator
from pydantic_core import PydanticKnownError

from metagauge.core.dataset import DATASETS
from metagauge.core.section import Size
from metagauge.core.study import StudySettings
from metagauge.items.questions.settings import QuestionFiles

GENERATED = "generated"


def _installed(name: str) -> str:
    if name != GENERATED and name not in DATASETS:
        expected = ", ".join(map(repr, (GENERATED, *DATASETS)))
        raise PydanticKnownError("literal_error", {"expected": expected})
    return name


class ItemSettings(StudySettings):
    """For a study that can ask any questions. `items.selection.select_items` reads these."""

    items: int | None = Field(default=None, ge=1)
    datasets: tuple[Annotated[str, AfterValidator(_installed)], ...] | None = Field(
        default=None, min_length=1
    )
    questions: QuestionFiles = ()

    @field_validator("datasets")
    @classmethod
    def _load(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        """A broken plugin is named when the config is read."""
        for name in set(names or ()) - {GENERATED}:
            DATASETS[name]
        return names

    def default_datasets(self, size: Size) -> tuple[str, ...]:
        return (GENERATED,)

    def asked_datasets(self, size: Size) -> tuple[str, ...]:
        if self.datasets is not None or self.questions:
            return tuple(dict.fromkeys(self.datasets or ()))
        return self.default_datasets(size)

    def item_files(self) -> tuple[str, ...]:
        return tuple(file.path for file in self.questions)

    def item_sources(self, size: Size) -> tuple[str, ...]:
        names = (name for name in self.asked_datasets(size) if name != GENERATED)
        return tuple(source for name in names if (source := DATASETS[name].source))
