"""What each model's pilot chose, for the stages that come after it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.models.settings import AutoLevels, ModelSettings


def pilot_record(model: ModelSettings, since: float = 0) -> dict[str, Any]:
    """Nothing, unless the model has `levels: auto` and its pilot has run since that time."""
    return layout.record(layout.PILOT, since, model=model.name) if model.auto_levels else {}


def at_levels(config: Config, model: str, levels: Iterable[int]) -> Config:
    settings = config.models[model].model_copy(update={"levels": AutoLevels(levels)})
    return replace(config, models={**config.models, model: settings})


def piloted(config: Config) -> Config:
    """The config with each `auto` filled in."""
    for name, model in config.models.items():
        if record := pilot_record(model):
            config = at_levels(config, name, record["levels"])
    return config
