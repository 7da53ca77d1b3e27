"""A report gets passed around, so it holds no secret, private address or path of one machine."""

import re
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any
from urllib.parse import urlsplit

from metagauge.config.schema import Config
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.settings import ModelSettings

WITHHELD = "(withheld)"
_FOLDERS = re.compile(r"(?<![\w/:.~)-])(?:~|[A-Z]:)?(?:[/\\][^\s/\\]+)+[/\\](?=[^\s/\\])")


def shareable_config(config: Config) -> dict[str, Any]:
    """Every setting, defaults included."""
    whole = config.general.model_dump(mode="json", exclude_none=True)
    whole["studies"] = list(config.studies)
    for study, settings in config.studies.items():
        whole[study] = settings.model_dump(mode="json", exclude_none=True, by_alias=True)
    whole["models"] = [_model(model) for model in config.models.values()]
    return {key: v if key == "figures" else _without_paths(v) for key, v in whole.items()}


def shareable_message(message: str, config: Config) -> str:
    """Paths are cut down to their last part, and private servers are not named."""
    for model in config.models.values():
        if isinstance(model, HostedSettings) and not model.at_vendor:
            address = urlsplit(model.root)
            host = re.escape(address.hostname or "")
            pattern = rf"https?://\[?{host}[^\s,;)]*(?<![.:])|(?<![\w.-]){host}(:\d+)?(?![\w-])"
            message = re.sub(pattern, WITHHELD, message, flags=re.IGNORECASE)
    return _FOLDERS.sub(".../", message)


def _model(model: ModelSettings) -> dict[str, Any]:
    given = model.model_dump(mode="json", exclude_none=True, by_alias=True, exclude={"api_key_env"})
    if isinstance(model, HostedSettings):
        given["extra_body"] = _without_text(given["extra_body"])
        if not model.at_vendor:
            given["base_url"] = WITHHELD
    return given


def _without_text(value: Any) -> Any:
    """Some gateways take their key in the request's body."""
    if isinstance(value, dict):
        return {key: _without_text(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_text, value))
    return WITHHELD if isinstance(value, str) else value


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    if isinstance(value, str) and (value.startswith(("/", "~")) or PureWindowsPath(value).drive):
        return ".../" + PurePosixPath(value.replace("\\", "/")).name
    return value
