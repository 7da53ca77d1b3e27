"""A request and its reply, as every provider sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from metagauge.core.item import Item


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


Conversation = tuple[Message, ...]


@dataclass(frozen=True)
class ReplyField:
    """One `label: value` line that a prompt asks for.

    A local model has the label written for it and its value held to `form`. A simulated observer
    reads the other attributes. A hosted model sees only the prompt.
    """

    label: str
    form: Literal["choice", "number", "digits", "text"]
    options: tuple[str, ...] = ()
    """What a choice may be. A decision lists them from the boldest to the most cautious."""
    means: Literal["answer", "confidence", "decision", "verdict"] = "answer"
    about: Item | None = None
    scale: tuple[int, int] = (0, 100)
    """Never enforced, or no reply could violate it."""
    threshold: float = 0.5
    """The chance of being right above which the boldest option pays best."""


@dataclass(frozen=True)
class ReplyFormat:
    """The reply that a prompt asks for: these lines in this order, or free text if none."""

    lines: tuple[ReplyField, ...] = ()
    text_tokens: int = 12
    """How long a guided local model may go on in a `text` line or in free text."""
    pressure: float = 0.0
    """For simulated observers: how far the prompt pushes confidence down (-1) or up (1)."""
    sample: int = 0
    """From 1, which further draw of the same prompt this is. It is never asked at temperature 0."""
    logprobs: bool = False
    """Whether the study reads the tokens' log probabilities, so that they must be asked for."""


@dataclass(frozen=True)
class Request:
    conversation: Conversation
    expected: ReplyFormat
    repeat: int = 0


Outcome = Literal["ok", "empty", "truncated", "refused", "failed"]


@dataclass(frozen=True)
class Reply:
    """What came back. A `failed` reply stands for one that never did, and is never stored."""

    text: str
    outcome: Outcome = "ok"
    reasoning: str = ""
    raw: str = ""
    """The provider's body as it arrived."""
    model_version: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    """The part of `input_tokens` that the provider read from its cache."""
    output_tokens: int = 0
    reasoning_tokens: int = 0
    """The part of `output_tokens` that was spent on reasoning."""
    seconds: float = 0.0
    probabilities: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """`tokens`: a [token, log probability] pair for each token written. `lines`: by label, the
    value's `probability`, and for a choice each of its `options`' and their total `mass`."""
    cache_write_tokens: int = 0
    """The part of `input_tokens` that the provider wrote to its cache."""
    batched: bool = False
    revision: int = field(default=0, compare=False)
    """Of a stored reply: the model's `redo_unusable` when it was asked."""
    stored_at: int = field(default=0, compare=False)
    """Of a stored reply: microseconds since 1970, UTC."""

    def line(self, label: str) -> dict[str, Any]:
        """The probabilities of one guided line. Empty for a reply that was written freely."""
        return dict(self.probabilities.get("lines", {}).get(label, {}))


class RequestFailedError(Exception):
    """This request got no reply. Others may, and the next run asks again."""


class ModelStoppedError(Exception):
    """No request to this model can succeed until the user acts. The message names the fix."""


class Provider(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Return a reply worth storing, or raise one of the two errors above."""

    async def close(self) -> None: ...
