"""The config of `provider: openai`, `anthropic` and `gemini`."""

import hashlib
import re
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self
from urllib.parse import quote, urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from metagauge.models.exchange import Provider, Request
from metagauge.models.prices import BATCH, Prices
from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.settings import WITHHELD, ModelSettings
from metagauge.models.usage import Usage

if TYPE_CHECKING:
    from metagauge.models.providers.hosted.batches.queue import HostedBatches


class Vendor(NamedTuple):
    base_url: str
    api_key_env: str


VENDORS = {
    "openai": Vendor("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Vendor("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Vendor("https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"),
}
NO_ADDRESS = "https://withheld.invalid/v1"
RESERVED_FIELDS = {"model", "messages", "contents", "system", "systemInstruction", "stream", "n"}
RESERVED_IN_RESPONSES = {"input", "background"}
CAP_FIELDS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens")
VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}", re.ASCII)
_SECRET_NAME = re.compile(r"key|token|auth|secret|password|cookie|credential|^sig|^code$", re.I)
LEAST_CLAUDE_THINKING = 1024
USUAL_REASONING = {"none": 50, "minimal": 100, None: 300, "low": 500, "medium": 1500, "high": 3000}
"""Round guesses by `reasoning_effort`, which a plan states and `--sample` replaces."""


class HostedSettings(ModelSettings):
    billed = rate_limited = True

    provider: Literal["openai", "anthropic", "gemini"]
    model: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    api: Literal["responses", "invoke"] | None = None
    """In the place of the provider's usual one: OpenAI's Responses, or Bedrock's for Claude."""
    headers: dict[str, str] = Field(default_factory=dict)
    query: dict[str, str] = Field(default_factory=dict)
    """In a value of either, `${NAME}` stands for that variable of the environment."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int = Field(default=16_000, ge=1)
    """Reasoning counts against it, so the default leaves room to think."""
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    reasoning_effort: str | None = Field(default=None, min_length=1)
    thinking_budget: int | None = Field(default=None, ge=-1)
    logprobs: bool | None = None
    """Unset, they are asked for only where a study needs them."""
    system_role: bool = True
    """Off, the system prompt opens the first user message."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    endings: dict[str, Literal["ok", "truncated", "refused"]] = Field(default_factory=dict)
    """The meaning of finish reasons that are this server's own."""
    redo_max_tokens: int | None = Field(default=None, ge=1)
    """Sent in the place of `max_tokens` under `redo_unusable`, without changing any key."""

    batch: bool = False
    timeout: float = Field(default=600, gt=0)
    retries: int = Field(default=8, ge=0, le=100)
    deadline: float = Field(default=1800, gt=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    prices: Prices | None = None
    budget: float | None = Field(default=None, ge=0)

    @property
    def pricing(self) -> Prices | None:
        return self.prices

    @property
    def spending_limit(self) -> float | None:
        return self.budget

    @property
    def gives_logprobs(self) -> bool:
        if self.logprobs is not None:
            return self.logprobs
        reasons = self.thinking_budget or (self.reasoning_effort or "none").lower() != "none"
        return self.provider != "anthropic" and not reasons

    @property
    def why_no_logprobs(self) -> str:
        if self.provider == "anthropic":
            return super().why_no_logprobs
        if self.logprobs is False:
            return "it has `logprobs: false`"
        return "reasoning models seldom give log probabilities (if it does, set `logprobs: true`)"

    def varied_by(self, request: Request) -> dict[str, Any]:
        """The settings that differ from one request to another."""
        wanted = request.expected.logprobs and self.gives_logprobs
        return {
            "temperature": self.temperature_for(request, self.temperature),
            "logprobs": self.logprobs or wanted or None,
        }

    @property
    def output_cap(self) -> int:
        extra = self.extra_body.get("generationConfig")
        fields = extra if isinstance(extra, dict) else self.extra_body
        overrides = [cap for name in CAP_FIELDS if isinstance(cap := fields.get(name), int)]
        return max([self.sent_cap, *overrides])

    @property
    def usual_reasoning(self) -> int:
        effort = self.reasoning_effort and self.reasoning_effort.lower()
        if (budget := self.thinking_budget) is not None:
            effort = "medium" if budget else "none"
        usual = USUAL_REASONING.get(effort, USUAL_REASONING["high"])
        thinking = min(usual, budget if budget and budget > 0 else usual)
        return min(thinking + super().usual_reasoning, self.output_cap)

    @property
    def sent_cap(self) -> int:
        return (self.redo_max_tokens if self.redo_unusable else None) or self.max_tokens

    def cost(self, counts: Mapping[str, float]) -> float:
        cost = super().cost(counts)
        cached = counts.get(f"{BATCH}cached_tokens")
        if cached and self.prices and self.provider == "gemini":  # which it does not discount
            only_cached = {"input_tokens": cached, "cached_tokens": cached}
            cost += self.prices.batch_discount * self.prices.cost(only_cached, 0)
        return cost

    @property
    def private_host(self) -> str | None:
        return None if self.at_vendor else urlsplit(self.root).hostname

    def shareable(self) -> dict[str, Any]:
        given = super().shareable()
        given.pop("api_key_env", None)
        given |= {name: _without_text(given[name]) for name in ("extra_body", "headers", "query")}
        return given if self.at_vendor else given | {"base_url": WITHHELD}

    def portable(self) -> dict[str, Any]:
        given = {k: v for k, v in super().portable().items() if k not in ("headers", "query")}
        given["api_key_env"] = "WITHHELD_KEY"  # never set, so a reader's rebuild sends nothing
        return given if self.at_vendor else given | {"base_url": NO_ADDRESS}

    def make_provider(self) -> Provider:
        from metagauge.models.providers.hosted.provider import HostedProvider

        return HostedProvider(self)

    @property
    def batched(self) -> bool:
        return self.batch

    def batch_queue(self, store: Path, tally: Usage) -> "HostedBatches | None":
        """Pending batches are collected whether or not `batch` is still set."""
        if not self.batch and not Ledger(store).pending():
            return None
        from metagauge.models.providers.hosted.batches.queue import HostedBatches

        return HostedBatches(self, store, tally)

    def committed(self, store: Path) -> float:
        return sum(self.cost(batch.worst_bill) for batch in Ledger(store).pending())

    @property
    def root(self) -> str:
        """`base_url` in one spelling, so that a trailing slash changes no store key."""
        return _root(self.provider, self.base_url, self.api)

    @property
    def at_vendor(self) -> bool:
        return self.root == VENDORS[self.provider].base_url

    @property
    def on_vertex(self) -> bool:
        return self.root.rpartition("/")[0].endswith("/publishers")

    @property
    def endpoint(self) -> str:
        model = quote(self.model.removeprefix("models/"), safe="@:")
        if self.api is not None:
            return self.root + (
                "/responses" if self.api == "responses" else f"/model/{model}/invoke"
            )
        if self.provider == "gemini":
            return f"{self.root}/models/{model}:generateContent"
        if self.provider == "anthropic":
            return self.root + (f"/models/{model}:rawPredict" if self.on_vertex else "/messages")
        return f"{self.root}/chat/completions"

    @property
    def secret_variables(self) -> list[str]:
        """Those that `headers` and `query` name."""
        values = [*self.headers.values(), *self.query.values()]
        return [name for value in values for name in VARIABLE.findall(value)]

    @property
    def key_variable(self) -> str | None:
        """A vendor's key goes to another address only if the config says so."""
        return self.api_key_env or (VENDORS[self.provider].api_key_env if self.at_vendor else None)

    @property
    def account(self) -> tuple[str, str | None]:
        return urlsplit(self.root).netloc, self.key_variable or " ".join(self.secret_variables)

    @property
    def cap_field(self) -> str:
        return self.max_tokens_field or self._usual_cap_field()

    def identity(self, request: Request) -> dict[str, Any]:
        # A digest, because stores get published and a server's name may be private.
        address = None if self.at_vendor else hashlib.sha256(self.root.encode()).hexdigest()[:16]
        return {
            "model": self.model,
            "api": self.api,
            "address": address,
            **self.varied_by(request),
            "max_tokens": self.max_tokens,
            "max_tokens_field": None
            if self.cap_field == self._usual_cap_field()
            else self.cap_field,
            "reasoning_effort": self.reasoning_effort,
            "thinking_budget": self.thinking_budget,
            "system_role": None if self.system_role else False,
            "extra_body": self.extra_body or None,
        }

    def _usual_cap_field(self) -> str:
        return "max_completion_tokens" if self.at_vendor else "max_tokens"

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("must look like https://host/v1 or http://127.0.0.1:8000/v1")
            if "@" in parts.netloc or parts.query or parts.fragment or re.search(r"\s", url):
                raise ValueError("must hold no password, query or space; a key needs api_key_env")
        return url

    @field_validator("api_key_env")
    @classmethod
    def _name_not_key(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]\w{0,29}", name):
            raise ValueError("must be the name of an environment variable, not the key itself")
        return name

    @field_validator("headers", "query", mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        """YAML reads `api-version: 2024-10-21` as a date."""
        if not isinstance(given, dict):
            return given
        return {k: str(v) if isinstance(v, date | int | float) else v for k, v in given.items()}

    @field_validator("headers", "query")
    @classmethod
    def _secrets_by_name(cls, given: dict[str, str]) -> dict[str, str]:
        for name, value in given.items():
            if not re.fullmatch(r"[\w.$\[\]-]+", name, re.ASCII) or not re.fullmatch(
                "[ -~]*", value
            ):
                raise ValueError("names and values must be plain ASCII, on one line")
            if "$" in VARIABLE.sub("", value):
                raise ValueError(f"{name} must name a variable of the environment as ${{NAME}}")
            if _SECRET_NAME.search(name) and not VARIABLE.search(value):
                raise ValueError(
                    f"{name} looks secret: export its value, and write ${{NAME}} in its place"
                )
        return {name: value.strip() for name, value in given.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        claude, budget = self.provider == "anthropic", self.thinking_budget
        ours = RESERVED_FIELDS | (RESERVED_IN_RESPONSES if self.api == "responses" else set())
        reserved = ", ".join(sorted(ours & self.extra_body.keys()))
        faults = {
            "api: responses is for provider openai, and takes no max_tokens_field": (
                self.api == "responses"
                and (self.provider != "openai" or bool(self.max_tokens_field))
            ),
            "api: invoke is for provider anthropic, with Bedrock's base_url": (
                self.api == "invoke" and not (claude and self.base_url)
            ),
            "batch is not offered through Bedrock's invoke or Vertex": (
                self.batch and (self.api == "invoke" or self.on_vertex)
            ),
            "redo_max_tokens must be above max_tokens": (
                self.redo_max_tokens is not None and self.redo_max_tokens <= self.max_tokens
            ),
            "budget needs prices, such as prices: {input: 1.25, output: 10}": (
                self.budget is not None and self.prices is None
            ),
            f"extra_body cannot set {reserved}": bool(reserved),
            "max_tokens_field is for provider openai only": (
                self.max_tokens_field is not None and self.provider != "openai"
            ),
            "provider openai has no thinking_budget: use reasoning_effort or extra_body": (
                budget is not None and self.provider == "openai"
            ),
            "set reasoning_effort or thinking_budget, not both": (
                budget is not None and self.reasoning_effort is not None
            ),
            "thinking_budget must be below max_tokens, which also has to hold the answer": (
                budget is not None and budget >= self.max_tokens
            ),
            f"Anthropic's thinking_budget is 0 (off) or at least {LEAST_CLAUDE_THINKING}": (
                claude and budget is not None and budget != 0 and budget < LEAST_CLAUDE_THINKING
            ),
            "Anthropic offers no logprobs": claude and bool(self.logprobs),
            "Anthropic's temperature runs from 0 to 1": claude
            and max(self.temperature or 0, self.sample_temperature or 0) > 1,
        }
        for message, found in faults.items():
            if found:
                raise ValueError(message)
        return self


def with_shared_limits(models: dict[str, ModelSettings]) -> dict[str, ModelSettings]:
    """Give all the models on an account the lowest `requests_per_minute` among them."""
    hosted = [model for model in models.values() if isinstance(model, HostedSettings)]
    shared = dict(models)
    for model in hosted:
        limits = [other.requests_per_minute for other in hosted if other.account == model.account]
        if lowest := min(filter(None, limits), default=None):
            shared[model.name] = model.model_copy(update={"requests_per_minute": lowest})
    return shared


def _without_text(value: Any) -> Any:
    """Some gateways take their key in the request's body."""
    if isinstance(value, dict):
        return {key: _without_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_text, value))
    return WITHHELD if isinstance(value, str) else value


@lru_cache
def _root(provider: str, base_url: str | None, api: str | None) -> str:
    usual = VENDORS[provider].base_url
    root = (base_url or usual).rstrip("/").removesuffix("/chat/completions")
    if api is not None:
        return root.removesuffix("/responses")
    # These vendors' own SDKs take an address without the version, so users write it both ways.
    if provider != "openai" and not re.search(r"/v\d\w*$|/publishers/\w+$", urlsplit(root).path):
        root += "/" + usual.rpartition("/")[2]
    return root
