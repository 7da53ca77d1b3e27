"""The config of `provider: transformers`."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from metagauge.models.exchange import Provider, Request
from metagauge.models.settings import ModelSettings


class LocalSettings(ModelSettings):
    gives_logprobs: ClassVar[bool] = True

    provider: Literal["transformers"] = "transformers"
    model: str = Field(min_length=1)
    revision: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    device: str | None = None
    concurrency: int = Field(default=16, ge=1, le=1024)
    guided: bool = True
    max_tokens: int = Field(default=1024, ge=1)
    temperature: float | None = Field(default=None, ge=0)

    @property
    def megabytes(self) -> int:
        return 1000 + int((self.parameters or 3e9) * 5 / 1e6)

    @property
    def writes_freely(self) -> bool:
        return not self.guided

    @property
    def working_tokens(self) -> int:
        """How long a guided reply may work step by step before its first line."""
        return self.max_tokens if self.explain else 0

    def make_provider(self) -> Provider:
        from metagauge.models.providers.local.provider import LocalProvider

        return LocalProvider(self)

    def identity(self, request: Request) -> dict[str, Any]:
        identity: dict[str, Any] = {
            "model": self.model,
            "revision": self.revision,
            "dtype": self.dtype,
            "temperature": self.temperature_for(request, self.temperature or 0.0) or None,
        }
        if not self.guided:
            return identity | {"max_tokens": self.max_tokens}
        lines = request.expected.lines
        has_text = not lines or any(line.form == "text" for line in lines)
        return identity | {
            "working_tokens": self.working_tokens or None,
            "lines": [(line.label, line.form, sorted(line.options)) for line in lines],
            "max_tokens": request.expected.text_tokens if has_text else None,
        }
