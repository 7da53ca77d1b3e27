"""A report gets passed around, so it holds no secret, private address or path of one machine."""

import re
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
    return {key: v if key == "figures" else _without_paths(v) for key, v in whole.items()}


def portable_settings(model: ModelSettings) -> dict[str, Any]:
    """For a supplement's config. Of the settings that shape a prompt, none is changed."""
    return {k: _without_paths(v) if k == "model" else v for k, v in model.portable().items()}


def shareable_message(message: str, config: Config) -> str:
    """Paths are cut down to their last part, and private servers are not named."""
    for model in config.every_model.values():
        if model.private_host:
            host = re.escape(model.private_host)
            pattern = rf"https?://\[?{host}[^\s,;)]*(?<![.:])|(?<![\w.-]){host}(:\d+)?(?![\w-])"
            message = re.sub(pattern, WITHHELD, message, flags=re.IGNORECASE)
    return _FOLDERS.sub(".../", message)


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if isinstance(value, str) and (value.startswith(("/", "~")) or PureWindowsPath(value).drive):
        return ".../" + PurePosixPath(value.replace("\\", "/")).name
    return value
