"""The config of `provider: openai`, `anthropic` and `gemini`."""

import hashlib
import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import quote, urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from metagauge.models.exchange import Provider, Request
from metagauge.models.prices import Prices
from metagauge.models.settings import WITHHELD, ModelSettings


class Vendor(NamedTuple):
    base_url: str
    api_key_env: str


VENDORS = {
    "openai": Vendor("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Vendor("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Vendor("https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY"),
}
RESERVED_FIELDS = {"model", "messages", "contents", "system", "systemInstruction", "stream", "n"}
LEAST_CLAUDE_THINKING = 1024


class HostedSettings(ModelSettings):
    provider: Literal["openai", "anthropic", "gemini"]
    model: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None

    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int = Field(default=16_000, ge=1)
    """Reasoning counts against it, so the default leaves room to think."""
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    reasoning_effort: str | None = Field(default=None, min_length=1)
    thinking_budget: int | None = Field(default=None, ge=-1)
    logprobs: bool = False
    system_role: bool = True
    """Off, the system prompt opens the first user message."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)

    timeout: float = Field(default=600, gt=0)
    retries: int = Field(default=8, ge=0, le=100)
    deadline: float = Field(default=1800, gt=0)
    requests_per_minute: float | None = Field(default=None, gt=0)
    prices: Prices | None = None
    budget: float | None = Field(default=None, ge=0)

    @property
    def billed(self) -> bool:
        return True

    @property
    def pricing(self) -> Prices | None:
        return self.prices

    @property
    def spending_limit(self) -> float | None:
        return self.budget

    @property
    def rate_limited(self) -> bool:
        return True

    @property
    def gives_logprobs(self) -> bool:
        return self.provider != "anthropic"

    @property
    def output_cap(self) -> int:
        return self.max_tokens

    @property
    def private_host(self) -> str | None:
        return None if self.at_vendor else urlsplit(self.root).hostname

    def shareable(self) -> dict[str, Any]:
        given = super().shareable()
        given.pop("api_key_env", None)
        given["extra_body"] = _without_text(given["extra_body"])
        return given if self.at_vendor else given | {"base_url": WITHHELD}

    def make_provider(self) -> Provider:
        from metagauge.models.providers.hosted.provider import HostedProvider

        return HostedProvider(self)

    @property
    def root(self) -> str:
        """`base_url` in one spelling, so that a trailing slash changes no store key."""
        return _root(self.provider, self.base_url)

    @property
    def at_vendor(self) -> bool:
        return self.root == VENDORS[self.provider].base_url

    @property
    def endpoint(self) -> str:
        if self.provider == "gemini":
            model = quote(self.model.removeprefix("models/"), safe="")
            return f"{self.root}/models/{model}:generateContent"
        return self.root + ("/messages" if self.provider == "anthropic" else "/chat/completions")

    @property
    def key_variable(self) -> str | None:
        """A vendor's key goes to another address only if the config says so."""
        return self.api_key_env or (VENDORS[self.provider].api_key_env if self.at_vendor else None)

    @property
    def account(self) -> tuple[str, str | None]:
        return urlsplit(self.root).netloc, self.key_variable

    @property
    def cap_field(self) -> str:
        return self.max_tokens_field or self._usual_cap_field()

    def identity(self, request: Request) -> dict[str, Any]:
        # A digest, because stores get published and a server's name may be private.
        address = None if self.at_vendor else hashlib.sha256(self.root.encode()).hexdigest()[:16]
        return {
            "model": self.model,
            "address": address,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
            "max_tokens_field": None
            if self.cap_field == self._usual_cap_field()
            else self.cap_field,
            "reasoning_effort": self.reasoning_effort,
            "thinking_budget": self.thinking_budget,
            "logprobs": self.logprobs or None,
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

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        claude, budget = self.provider == "anthropic", self.thinking_budget
        reserved = ", ".join(sorted(RESERVED_FIELDS & self.extra_body.keys()))
        faults = {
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
            "Anthropic offers no logprobs": claude and self.logprobs,
            "Anthropic's temperature runs from 0 to 1": claude and (self.temperature or 0) > 1,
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
def _root(provider: str, base_url: str | None) -> str:
    usual = VENDORS[provider].base_url
    root = (base_url or usual).rstrip("/").removesuffix("/chat/completions")
    # These vendors' own SDKs take an address without the version, so users write it both ways.
    if provider != "openai" and not re.search(r"/v\d\w*$", urlsplit(root).path):
        root += "/" + usual.rpartition("/")[2]
    return root
