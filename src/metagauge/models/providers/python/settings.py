"""The config of `provider: python`."""

import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_serializer, field_validator

from metagauge.models.exchange import Provider, Request
from metagauge.models.settings import ModelSettings


class PythonSettings(ModelSettings):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    billed = rate_limited = True  # it may well call a vendor

    provider: Literal["python"] = "python"
    function: str | Callable[..., Any]
    version: str | None = None
    """Part of every reply's key, since we cannot see the function's code change."""
    concurrency: int = Field(default=1, ge=1, le=1024)
    """One call at a time, unless the user says that the function can bear more."""

    @field_validator("function", mode="plain")
    @classmethod
    def _named(cls, given: Any) -> Any:
        if not callable(given) and not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", str(given)):
            raise ValueError("should be a module and a function, such as my_module:my_agent")
        return given

    @field_serializer("function", when_used="json")
    def _as_text(self, _: object) -> str:
        return self.reference

    @property
    def reference(self) -> str:
        if isinstance(self.function, str):
            return self.function
        function = getattr(self.function, "func", self.function)  # inside a partial
        named = function if hasattr(function, "__qualname__") else type(function)
        return f"{named.__module__}:{named.__qualname__}"

    def identity(self, request: Request) -> dict[str, Any]:
        """Without the module, so that a function keeps its replies when it leaves a notebook."""
        return {"function": re.split("[:.]", self.reference)[-1], "version": self.version}

    def make_provider(self) -> Provider:
        from metagauge.models.providers.python.provider import PythonProvider

        return PythonProvider(self)
