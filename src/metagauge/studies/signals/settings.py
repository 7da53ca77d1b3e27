"""The `signals` section of the config."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field, field_validator

from metagauge.errors import UserError
from metagauge.items.settings import ItemSettings
from metagauge.models.settings import ModelSettings
from metagauge.studies.signals.wordings import SHIPPED, GivenWording, Wording

Method = Literal["stated", "token", "agreement", "p_true"]
METHODS: tuple[Method, ...] = get_args(Method)
NEED_LOGPROBS: tuple[Method, ...] = ("token", "p_true")


def _in_usual_order(methods: tuple[Method, ...]) -> tuple[Method, ...]:
    return tuple(method for method in METHODS if method in methods)


class Settings(ItemSettings):
    methods: Annotated[tuple[Method, ...], AfterValidator(_in_usual_order)] = Field(
        default=METHODS, min_length=1
    )
    samples: int = Field(default=10, ge=2, le=100)
    baseline: str | None = None
    """The model that the others are compared with."""
    wordings: tuple[GivenWording, ...] = Field(default=(Wording(name="standard"),), min_length=1)
    """The first is the main one."""

    def compared_models(self) -> dict[str, str]:
        return {"baseline": self.baseline} if self.baseline else {}

    def methods_for(self, model: ModelSettings) -> tuple[Method, ...]:
        """Those of `methods` that the model can give."""
        return tuple(m for m in self.methods if model.gives_logprobs or m not in NEED_LOGPROBS)

    def notices(self) -> list[str]:
        return [
            f"the wording `{each.name}` has no `scale`, so its replies are read on 0-100, which its"
            " text does not mention. If it asks for another, set it, as in `scale: 0-10`."
            for each in self.wordings
            if "scale" not in each.model_fields_set
            and each.text
            and not re.search(r"(?i)100|%|per ?cent", each.text)
        ]

    def left_out(self, model: ModelSettings) -> str:
        given = self.methods_for(model)
        lacking = " or ".join(f"`{method}`" for method in self.methods if method not in given)
        if not lacking:
            return ""
        cause = f"cannot give {lacking}, since {model.why_no_logprobs}."
        if not given:
            raise UserError(
                f"{model.name} {cause} That leaves it no signal: add `stated` or `agreement` to"
                " `signals.methods`."
            )
        return f"it {cause} Its other signals are measured."

    @field_validator("wordings")
    @classmethod
    def _usable(cls, wordings: tuple[Wording, ...]) -> tuple[Wording, ...]:
        names = [wording.name.lower() for wording in wordings]
        for wording in wordings:
            name, own = wording.name, wording.text is not None or wording.scale != (0, 100)
            if names.count(name.lower()) > 1:
                raise ValueError(f"two wordings are called `{name}`")
            if name in SHIPPED and own:
                raise ValueError(f"`{name}` is a shipped wording. Give yours another `name`")
            if name not in SHIPPED and wording.text is None:
                raise ValueError(
                    f"`{name}` is not one of {', '.join(SHIPPED)}. Write a wording of your own"
                    " as {name: mine, text: ...}"
                )
        return wordings
