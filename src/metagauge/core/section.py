"""What every part of the config has in common."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Size = Literal["smoke", "standard", "paper"]
LEVELS = (1, 2, 3, 4, 5)


class Section(BaseModel):
    """A part of `config.yaml`. Unknown keys are errors, so that a typo never passes silently."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, protected_namespaces=()
    )
