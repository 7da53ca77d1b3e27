"""Read and validate a config, reporting all of its mistakes at once."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from metagauge.config.mistakes import describe, suggestion
from metagauge.config.schema import Config, General
from metagauge.core import layout
from metagauge.core.layout import CONFIG
from metagauge.core.registry import Registry
from metagauge.core.section import Section
from metagauge.core.study import DEFAULT_STUDIES, STUDIES
from metagauge.errors import UserError
from metagauge.models.providers.hosted.settings import with_shared_limits
from metagauge.models.settings import ModelSettings

T = TypeVar("T", bound=Section)

PROVIDERS: Registry[type[ModelSettings]] = Registry(
    "metagauge.providers", "provider", ModelSettings
)


def load_config(path: Path = CONFIG) -> Config:
    return parse_config(read_yaml(path), str(path))


def parse_config(given: Mapping[str, Any], source: str) -> Config:
    """The user's whole config. `source` names where it came from, for messages."""
    mistakes: list[str] = []
    config = _parse(given, mistakes)
    if not given.get("models"):
        mistakes.append("models: is required, as a list with at least one model.")
    if not mistakes:
        config = config.only(config.models)  # a study that no model takes is left out
        mistakes += _dangling(config)
    if mistakes:
        raise UserError("\n".join(f"{source}: {mistake}" for mistake in mistakes))
    idle = (name for name in STUDIES if given.get(name) and name not in config.studies)
    return replace(config, idle=tuple(idle))


def parse_excerpt(excerpt: str) -> Config:
    """What `Config.excerpt` wrote."""
    mistakes: list[str] = []
    config = _parse(json.loads(excerpt), mistakes)
    if mistakes:
        raise ValueError(f"a validated config did not read back: {mistakes}")
    return config


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _NoRepeatedKeys)
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. `metagauge init` writes one.") from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{path}{line}: not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise UserError(f"{path}: not readable text. Save it as UTF-8.") from None
    if not isinstance(content, dict):
        raise UserError(f"{path}: should hold `key: value` lines, among them `models`.")
    return content


class _NoRepeatedKeys(yaml.SafeLoader):
    """YAML readers keep the last of two equal keys, which would drop a list of models unseen."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key `{key.value}` appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _parse(given: Mapping[str, Any], mistakes: list[str]) -> Config:
    own = ["models", *STUDIES]
    rest = {key: value for key, value in given.items() if key not in own}
    general = _section(General, rest, "", mistakes, own) or General()
    asked = general.studies or DEFAULT_STUDIES
    mistakes += _unknown_studies(asked, "studies")
    studies = {}
    for name in dict.fromkeys((*DEFAULT_STUDIES, *STUDIES)):
        try:
            kind = STUDIES[name].settings if name in asked or name in given else None
        except UserError as error:
            kind = None
            mistakes += [f"studies: {error}"] if name in asked else []
        settings = _section(kind, given.get(name), name, mistakes) if kind else None
        if settings is not None and name in asked:
            studies[name] = settings
    models = _models(given.get("models") or [], mistakes)
    assistants = {name: model for name, model in models.items() if model.studies == ()}
    measured = {name: model for name, model in models.items() if name not in assistants}
    return Config(general, measured, studies, assistants)


def _unknown_studies(names: Iterable[str], place: str) -> list[str]:
    return [
        f"{place}: there is no study `{name}`. {suggestion(name, STUDIES)}"
        for name in names
        if name not in STUDIES
    ]


def _models(entries: Any, mistakes: list[str]) -> dict[str, ModelSettings]:
    if not isinstance(entries, list | tuple) or not all(
        isinstance(entry, Mapping) for entry in entries
    ):
        mistakes.append("models: should be a list, each entry starting with `- name:`.")
        return {}
    models: dict[str, ModelSettings] = {}
    for number, entry in enumerate(entries):
        place = f"models[{number}]"
        provider = entry.get("provider")
        if not isinstance(provider, str) or provider not in PROVIDERS:
            cause = "is required." if provider is None else "unknown value."
            mistakes.append(f"{place}.provider: {cause} {suggestion(provider, PROVIDERS)}")
            continue
        try:
            model = _section(PROVIDERS[provider], entry, place, mistakes)
        except UserError as error:
            mistakes.append(f"{place}.provider: {error}")
            continue
        if model:
            mistakes += _unknown_studies(model.studies or (), f"{place}.studies")
            # Folders that differ only in case are one folder on macOS and Windows.
            if model.name.lower() in map(str.lower, models):
                mistakes.append(f"{place}.name: `{model.name}` is the name of an earlier model.")
            models[model.name] = model
    return with_shared_limits(models)


def _section(
    kind: type[T], given: Any, place: str, mistakes: list[str], also: Iterable[str] = ()
) -> T | None:
    try:
        return kind.model_validate({} if given is None else given)
    except ValidationError as error:
        mistakes += describe(error, kind, place, also)
        return None


def _dangling(config: Config) -> list[str]:
    """Files and models that the config names, and that do not exist."""
    mistakes = [
        f"figures.models: no model is `{name}`. {suggestion(name, config.models)}"
        for name in config.general.figures.models or ()
        if name not in config.every_model
    ]
    mistakes += _figure_choices(config)
    if not config.models:
        mistakes.append("models: none takes any of the run's `studies`.")
    for study, settings in config.studies.items():
        for file in (*settings.item_files(), *settings.panel_files()):
            if not Path(file).exists():
                mistakes.append(f"{study}: the file {file} does not exist.")
        for name in settings.other_models():
            if name not in config.every_model:
                mistakes.append(f"{study}: no model is `{name}`. {suggestion(name, config.models)}")
        taking = config.only(studies=[study]).models
        mistakes += [
            f"{study}.{key}: no model that takes this study is `{name}`. {suggestion(name, taking)}"
            for key, name in settings.compared_models().items()
            if name not in taking
        ]
    return mistakes + _graders(config)


def _figure_choices(config: Config) -> list[str]:
    """Against every installed study, since a job's part of the config names only its own."""
    given, mistakes = config.general.figures, []
    if given.draw:
        names = [name for study in STUDIES for name in STUDIES[study].figures]
        names += [layout.SCALING, *(layout.STUDY_SCALING.format(study=s) for s in STUDIES)]
        mistakes += [
            f"figures.draw: no figure is `{pattern}`. {suggestion(pattern, names)}"
            for pattern in given.draw
            if not any(fnmatchcase(name, pattern) for name in names)
        ]
    studies = [f"{study}." for study in STUDIES]
    return mistakes + [
        f"figures.scaling: `{text}` should be a study and its metric, as in `study.auroc2`."
        f" The studies are {', '.join(STUDIES)}."
        for text in given.scaling or ()
        if not text.startswith(tuple(studies))
    ]


def _graders(config: Config) -> list[str]:
    general, models = config.general, config.every_model
    absent = [file for file in general.grades if not Path(file).exists()]
    mistakes = [f"grades: the file {file} does not exist." for file in absent]
    if general.judge is None:
        return mistakes
    if general.judge not in models:
        mistakes.append(
            f"judge: no model is `{general.judge}`. {suggestion(general.judge, models)}"
        )
    elif models[general.judge].origin == "simulated" and any(
        model.origin != "simulated" for model in config.models.values()
    ):
        mistakes.append("judge: a simulated model reads nothing, so it cannot grade a real one.")
    return mistakes
