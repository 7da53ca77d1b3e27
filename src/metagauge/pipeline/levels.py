"""What each model's pilot chose, for the stages that come after it."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.models.settings import AutoLevels, ModelSettings


def pilot_record(model: ModelSettings, since: float = 0) -> dict[str, Any]:
    """Nothing, unless the model has `levels: auto` and its pilot has run since that time."""
    path = layout.path(layout.PILOT, model=model.name)
    fresh = model.auto_levels and path.exists() and path.stat().st_mtime >= since
    return dict(json.loads(path.read_text())) if fresh else {}


def at_levels(config: Config, model: str, levels: Iterable[int]) -> Config:
    settings = config.models[model].model_copy(update={"levels": AutoLevels(levels)})
    return replace(config, models={**config.models, model: settings})


def piloted(config: Config) -> Config:
    """The config with each `auto` filled in."""
    for name, model in config.models.items():
        if record := pilot_record(model):
            config = at_levels(config, name, record["levels"])
    return config
