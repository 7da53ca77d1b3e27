"""From the config's `provider` to its settings and its implementation."""

from metagauge.models.exchange import Provider
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.local.settings import LocalSettings
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.settings import ModelSettings

SETTINGS: dict[str, type[ModelSettings]] = {
    "openai": HostedSettings,
    "anthropic": HostedSettings,
    "gemini": HostedSettings,
    "transformers": LocalSettings,
    "simulated": SimulatedSettings,
}


def make_provider(model: ModelSettings) -> Provider:
    """Imports are late, so that a job with nothing to send pays for none of them."""
    if isinstance(model, HostedSettings):
        from metagauge.models.providers.hosted.provider import HostedProvider

        return HostedProvider(model)
    if isinstance(model, LocalSettings):
        from metagauge.models.providers.local.provider import LocalProvider

        return LocalProvider(model)
    if isinstance(model, SimulatedSettings):
        from metagauge.models.providers.simulated.provider import SimulatedProvider

        return SimulatedProvider(model)
    raise TypeError(f"no provider for {type(model).__name__}")
