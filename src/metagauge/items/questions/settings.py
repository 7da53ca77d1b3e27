"""An entry of `questions` in the config. The Snakefile imports this, so it stays light."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from metagauge.core.section import Section, UserFile, one_or_many

AnswerIs = Literal["letter", "text", "index_from_0", "index_from_1", "list"]

Column = Annotated[str | None, BeforeValidator(lambda name: "" if name is False else name)]
"""None leaves it to the usual names. `false` in the config says that there is no such column."""
Several = Annotated[
    tuple[str, ...] | None,
    BeforeValidator(lambda names: names if names is None else one_or_many(names or [])),
]


class Columns(Section):
    question: str | None = Field(default=None, min_length=1)
    answer: str | None = Field(default=None, min_length=1)
    options: Several = None
    distractors: Several = None
    passage: Column = None
    aliases: Column = None
    id: Column = None
    domain: Column = None
    family: Column = None


class QuestionFile(Section):
    """A path, or a mapping that also says how to read the file."""

    path: UserFile
    name: str | None = Field(default=None, min_length=1)
    columns: Columns = Columns()
    answer_is: AnswerIs | None = None
    shuffle: bool = True
    drop_invalid: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_a_path(cls, given: Any) -> Any:
        return given if isinstance(given, Mapping | cls) else {"path": given}

    @property
    def dataset(self) -> str:
        return self.name or Path(self.path).stem


QuestionFiles = Annotated[tuple[QuestionFile, ...], BeforeValidator(one_or_many)]
