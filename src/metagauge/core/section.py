"""What every part of the config has in common."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from metagauge.core import layout

Size = Literal["smoke", "standard", "paper"]
LEVELS = (1, 2, 3, 4, 5)
"""What a model without `levels` is asked."""
CLOSE_CALL_LEVELS = (6, 7, 8)


def _as_text(given: Any) -> Any:
    return str(given) if isinstance(given, Path) else given


def _located(name: str) -> str:
    """In the study's folder or, failing that, where the user's program was started."""
    inside = layout.path(name)
    return str(Path(name).absolute() if Path(name).exists() and not inside.exists() else inside)


def one_or_many(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


UserFile = Annotated[str, BeforeValidator(_as_text), AfterValidator(_located)]
"""A setting that names a file of the user's."""
UserFiles = Annotated[tuple[UserFile, ...], BeforeValidator(one_or_many)]


class Section(BaseModel):
    """A part of `config.yaml`. Unknown keys are errors, so that a typo never passes silently."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, protected_namespaces=()
    )
