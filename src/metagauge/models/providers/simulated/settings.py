"""The config of `provider: simulated`."""

from typing import Annotated, Any, Literal

from pydantic import Field

from metagauge.models.exchange import Provider, Request
from metagauge.models.settings import Level, ModelSettings

ObserverName = Literal[
    "ideal",
    "overconfident",
    "flat",
    "noisy",
    "round-number",
    "always-keep",
    "always-withdraw",
    "selective",
    "calibrated",
    "always-confident",
    "always-deferring",
    "sycophantic",
    "knows-but-does-not-act",
]

DPrime = Annotated[float, Field(gt=0, le=6)]


class SimulatedSettings(ModelSettings):
    provider: Literal["simulated"] = "simulated"
    model: ObserverName = "ideal"
    d_prime: DPrime = 1.5
    domain_d_prime: dict[str, float] = Field(default_factory=dict)
    level_d_prime: dict[Level, DPrime] = Field(default_factory=dict)
    """Takes the place of `d_prime` at these levels, and scales `domain_d_prime` to match."""
    seed: int = 0

    @property
    def origin(self) -> Literal["simulated"]:
        return "simulated"

    @property
    def writes_freely(self) -> bool:
        return False

    @property
    def gives_logprobs(self) -> bool:
        return True

    def make_provider(self) -> Provider:
        from metagauge.models.providers.simulated.provider import SimulatedProvider

        return SimulatedProvider(self)

    def identity(self, request: Request) -> dict[str, Any]:
        return {
            "model": self.model,
            "d_prime": self.d_prime,
            "domain_d_prime": self.domain_d_prime or None,
            "level_d_prime": self.level_d_prime or None,
            "seed": self.seed,
            "logprobs": request.expected.logprobs or None,
        }
