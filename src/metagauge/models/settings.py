"""What the config says of any model, and the store key that follows from it."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field, PlainSerializer, ValidatorFunctionWrapHandler, WrapValidator

from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS, Section, Size
from metagauge.models.exchange import Provider, Reply, Request
from metagauge.models.prices import BATCH, Prices

if TYPE_CHECKING:
    from metagauge.models.providers.hosted.batches.queue import HostedBatches
    from metagauge.models.usage import Usage

WITHHELD = "(withheld)"
AUTO = "auto"
USUAL_WORKING = 300
"""A round guess at the tokens that `explain` adds to a reply."""


class AutoLevels(tuple[int, ...]):
    """`levels: auto`. It is empty before the pilot, and holds the chosen level after it."""


def _read_levels(given: Any, as_list: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(given, AutoLevels):
        return given
    if isinstance(given, str) and given.strip().lower() == AUTO:
        return AutoLevels()
    if isinstance(given, str | int):
        raise ValueError(f"should be `{AUTO}`, or a list of levels from 1 to 8 such as [2, 3]")
    return as_list(given)


def _write_levels(levels: tuple[int, ...]) -> Any:
    return AUTO if isinstance(levels, AutoLevels) else levels


Level = Annotated[int, Field(ge=LEVELS[0], le=CLOSE_CALL_LEVELS[-1])]
Levels = Annotated[
    tuple[Level, ...],
    Field(min_length=1),
    WrapValidator(_read_levels),
    PlainSerializer(_write_levels),
]


class ModelSettings(Section):
    """A provider subclasses this with its own keys, `identity` and `make_provider`.

    Its attributes declare what it can do, so that no caller needs to know which provider it has.
    """

    origin: ClassVar[Literal["queried", "simulated"]] = "queried"
    billed: ClassVar[bool] = False
    """Whether a request costs money once it is sent, so that its reply must never be lost."""
    rate_limited: ClassVar[bool] = False
    """Whether the provider holds its requests to `concurrency`, and its jobs take turns."""

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=100)
    provider: str
    studies: tuple[str, ...] | None = None
    """Only these of the run's studies. A model that only judges or resolves has none."""
    size: Size | None = None
    levels: Levels = LEVELS
    confidence_turn: Literal["same", "second"] = "same"
    sample_temperature: float | None = Field(default=None, gt=0, le=2)
    """Of further samples. Unset, it is the model's `temperature`, or 1 where that is 0."""
    system_prompt: str | None = None
    """Goes before each study's own."""
    explain: bool = False
    """Whether it may work step by step before it answers."""
    repeats: int = Field(default=1, ge=1)
    edition: int = Field(default=1, ge=1)
    """Raising it asks everything afresh. The replies of other editions stay in the store."""
    redo_decisions: bool = False
    """Take the stored decisions again from today's grading, and ask the turns that change."""
    redo_unusable: int = Field(default=0, ge=0)
    """Ask once more where the stored reply is empty, truncated or refused. `true` is 1, and each
    higher number asks once more again."""
    concurrency: int = Field(default=8, ge=1, le=1024)
    family: str | None = None
    parameters: float | None = Field(default=None, gt=0)

    @property
    def auto_levels(self) -> bool:
        return isinstance(self.levels, AutoLevels)

    @property
    def pricing(self) -> Prices | None:
        return None

    @property
    def spending_limit(self) -> float | None:
        """The most that the model's whole store may cost. It needs `pricing`."""
        return None

    def cost(self, counts: Mapping[str, float]) -> float:
        """Of summed `prices.bill`s. Zero without `pricing`."""
        prices, cap = self.pricing, self.output_cap or 0
        if prices is None:
            return 0.0
        return prices.cost(counts, cap) - prices.batch_discount * prices.cost(counts, cap, BATCH)

    def committed(self, store: Path) -> float:
        """The most that can still be billed for requests that were handed in earlier."""
        return 0.0

    def batch_queue(self, store: Path, tally: "Usage") -> "HostedBatches | None":
        return None

    @property
    def batched(self) -> bool:
        """Whether new requests are bought at the price of a batch."""
        return False

    @property
    def megabytes(self) -> int:
        """The memory that the model takes on this machine. Such models run one at a time."""
        return 0

    @property
    def gives_logprobs(self) -> bool:
        """Whether replies can come with their tokens' log probabilities."""
        return False

    @property
    def why_no_logprobs(self) -> str:
        return f"`provider: {self.provider}` has no log probabilities"

    @property
    def writes_freely(self) -> bool:
        """Whether a reply may leave the format that the prompt asks for."""
        return True

    @property
    def output_cap(self) -> int | None:
        """The most tokens in a reply, where reasoning can take it far beyond a bare answer."""
        return None

    @property
    def usual_reasoning(self) -> int:
        """The tokens beyond the bare answer that a plan assumes until replies are stored."""
        return USUAL_WORKING * self.explain

    @property
    def private_host(self) -> str | None:
        """A server that a report must not name."""
        return None

    def shareable(self) -> dict[str, Any]:
        """Every setting, defaults included, without what a report must not show."""
        return self.model_dump(mode="json", exclude_none=True, by_alias=True)

    def portable(self) -> dict[str, Any]:
        """The settings that were given, as a supplement may show them. They must be valid."""
        shown = self.shareable()
        given = self.model_dump(mode="json", exclude_unset=True, by_alias=True)
        return {name: shown[name] for name in given if name in shown}

    def temperature_for(self, request: Request, usual: float | None) -> float | None:
        """At temperature 0, further samples would all be the answer that is already known."""
        if not request.expected.sample:
            return usual
        return self.sample_temperature or (1.0 if usual == 0 else usual)

    def wants_again(self, stored: Reply) -> bool:
        return stored.outcome != "ok" and stored.revision < self.redo_unusable

    def make_provider(self) -> Provider:
        """Import the provider here, so that a job with nothing to send does not pay for it."""
        raise NotImplementedError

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
            **({"sample": request.expected.sample} if request.expected.sample else {}),
            **({"edition": self.edition} if self.edition > 1 else {}),
        }
        return json.dumps(whole, sort_keys=True, separators=(",", ":"))


def store_key(description: str) -> str:
    return hashlib.sha256(description.encode()).hexdigest()
