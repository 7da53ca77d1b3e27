"""From the config's `provider` to its settings."""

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
