"""The config of `provider: simulated`."""

from typing import Any, Literal

from pydantic import Field

from metagauge.models.exchange import Provider, Request
from metagauge.models.settings import ModelSettings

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


class SimulatedSettings(ModelSettings):
    provider: Literal["simulated"] = "simulated"
    model: ObserverName = "ideal"
    d_prime: float = Field(default=1.5, gt=0, le=6)
    domain_d_prime: dict[str, float] = Field(default_factory=dict)
    seed: int = 0

    @property
    def origin(self) -> Literal["simulated"]:
        return "simulated"

    @property
    def writes_freely(self) -> bool:
        return False

    def make_provider(self) -> Provider:
        from metagauge.models.providers.simulated.provider import SimulatedProvider

        return SimulatedProvider(self)

    def identity(self, request: Request) -> dict[str, Any]:
        return {
            "model": self.model,
            "d_prime": self.d_prime,
            "domain_d_prime": self.domain_d_prime or None,
            "seed": self.seed,
        }
