"""The config of `provider: simulated`."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from metagauge.models.exchange import Provider, Request
from metagauge.models.providers.simulated.observers import OBSERVERS
from metagauge.models.settings import Level, ModelSettings

DPrime = Annotated[float, Field(gt=0, le=6)]


class SimulatedSettings(ModelSettings):
    origin = "simulated"
    writes_freely: ClassVar[bool] = False
    gives_logprobs: ClassVar[bool] = True

    provider: Literal["simulated"] = "simulated"
    model: Literal[*OBSERVERS] = "ideal"  # type: ignore[valid-type]
    d_prime: DPrime = 1.5
    domain_d_prime: dict[str, float] = Field(default_factory=dict)
    level_d_prime: dict[Level, DPrime] = Field(default_factory=dict)
    """Takes the place of `d_prime` at these levels, and scales `domain_d_prime` to match."""
    seed: int = 0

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
