"""From the config's `provider` to its settings."""

from metagauge.core.registry import Registry
from metagauge.models.settings import ModelSettings

PROVIDERS: Registry[type[ModelSettings]] = Registry(
    "metagauge.providers", "provider", ModelSettings
)
