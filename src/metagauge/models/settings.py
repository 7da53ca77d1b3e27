"""What the config says of any model, and the store key that follows from it."""

import hashlib
import json
from typing import Annotated, Any, Literal

from pydantic import Field

from metagauge.core.section import LEVELS, Section, Size
from metagauge.models.exchange import Request

Level = Annotated[int, Field(ge=LEVELS[0], le=LEVELS[-1])]


class ModelSettings(Section):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=100)
    provider: str
    size: Size | None = None
    levels: tuple[Level, ...] = Field(default=LEVELS, min_length=1)
    confidence_turn: Literal["same", "second"] = "same"
    repeats: int = Field(default=1, ge=1)
    edition: int = Field(default=1, ge=1)
    """Raising it asks everything afresh. The replies of other editions stay in the store."""
    redo_decisions: bool = False
    """Take the stored decisions again from today's grading, and ask the turns that change."""
    concurrency: int = Field(default=8, ge=1, le=1024)
    family: str | None = None
    parameters: float | None = Field(default=None, gt=0)

    @property
    def origin(self) -> Literal["queried", "simulated"]:
        return "queried"

    def identity(self, request: Request) -> dict[str, Any]:
        """All that determines a reply, apart from the provider, the messages and the repeat."""
        raise NotImplementedError

    def describe(self, request: Request) -> str:
        """The request as canonical JSON. Unset settings stay out, so new ones change no key."""
        identity = {k: v for k, v in self.identity(request).items() if v is not None}
        whole = {
            **identity,
            "provider": self.provider,
            "messages": request.conversation,
            "repeat": request.repeat,
            **({"edition": self.edition} if self.edition > 1 else {}),
        }
        return json.dumps(whole, sort_keys=True, separators=(",", ":"))


def store_key(description: str) -> str:
    return hashlib.sha256(description.encode()).hexdigest()
