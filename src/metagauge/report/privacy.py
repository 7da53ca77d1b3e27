"""A report gets passed around, so it holds no secret, private address or path of one machine."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from metagauge.config.schema import Config
from metagauge.models.settings import WITHHELD, ModelSettings

_FOLDERS = re.compile(r"(?<![\w/:.~)-])(?:~|[A-Z]:)?(?:[/\\][^\s/\\]+)+[/\\](?=[^\s/\\])")


def shareable_config(config: Config) -> dict[str, Any]:
    """Every setting, defaults included."""
    whole = config.general.model_dump(mode="json", exclude_none=True)
    whole["studies"] = list(config.studies)
    for study, settings in config.studies.items():
        whole[study] = settings.model_dump(mode="json", exclude_none=True, by_alias=True)
    whole["models"] = [model.shareable() for model in config.every_model.values()]
    return {
        key: v if key == "figures" else with_texts(v, _without_path) for key, v in whole.items()
    }


def portable_settings(model: ModelSettings) -> dict[str, Any]:
    """For a supplement's config. Of the settings that shape a prompt, none is changed."""
    return {
        k: with_texts(v, _without_path) if k == "model" else v for k, v in model.portable().items()
    }


def shareable_message(message: str, config: Config) -> str:
    """Paths are cut down to their last part, and private servers are not named."""
    for model in config.every_model.values():
        if model.private_host:
            host = re.escape(model.private_host)
            pattern = rf"https?://\[?{host}[^\s,;)]*(?<![.:])|(?<![\w.-]){host}(:\d+)?(?![\w-])"
            message = re.sub(pattern, WITHHELD, message, flags=re.IGNORECASE)
    return _FOLDERS.sub(".../", message)


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A setting with every text in it changed, however deep."""
    if isinstance(value, dict):
        return {key: with_texts(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [with_texts(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def _without_path(text: str) -> str:
    absolute = text.startswith(("/", "~")) or PureWindowsPath(text).drive
    return ".../" + PurePosixPath(text.replace("\\", "/")).name if absolute else text
