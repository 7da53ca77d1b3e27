"""Validation errors in the words of someone who is editing `config.yaml`."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

SECRET_KEYS = ("api_key", "apikey", "key", "token")


def suggestion(wrong: object, right: Iterable[str]) -> str:
    choices = list(right)
    typed = str(wrong).lower()
    # Of the names that start with this word, the most usual is declared first.
    longer = [choice for choice in choices if choice.startswith(f"{typed}_")]
    nearest = get_close_matches(typed, choices, n=1, cutoff=0.8) or longer
    nearest = nearest or get_close_matches(typed, choices, n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from {', '.join(choices)}."


def describe(
    error: ValidationError, section: type[BaseModel], place: str, also: Iterable[str] = ()
) -> list[str]:
    """A line for each mistake. No value is repeated, since one may be a key pasted by accident."""
    lines = []
    details = error.errors()
    for detail in details:
        path = detail["loc"]
        if any(other["loc"][:-1][: len(path)] == path for other in details if other is not detail):
            continue  # a list is "too short" only because of the entry that is reported
        steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        where = (place + steps).lstrip(".")
        if detail["type"] == "extra_forbidden":
            keys = [*_keys(section, path[:-1]), *(also if len(path) == 1 else ())]
            cause = f"unknown key. {suggestion(path[-1], keys)}"
            if path[-1] in SECRET_KEYS and "api_key_env" in keys:
                cause = "keys do not belong in a file. Name a variable in `api_key_env`."
        elif detail["type"] == "literal_error":
            allowed = re.findall(r"'([^']*)'", detail["ctx"]["expected"])
            cause = f"unknown value. {suggestion(detail['input'], allowed)}"
        elif detail["type"] == "missing":
            cause = "is required."
        elif detail["type"] == "string_pattern_mismatch" and path == ("name",):
            cause = "is used in paths, so it may hold only letters, digits, '.', '_' and '-'."
        else:
            message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
            cause = re.sub("[Tt]uple", "list", message).rstrip(".") + "."
        lines.append(f"{where}: {cause}")
    return lines


def _keys(section: type[BaseModel], path: tuple[int | str, ...]) -> list[str]:
    for step in path:
        if isinstance(step, str) and step in section.model_fields:
            section = _section_in(section.model_fields[step].annotation) or section
    return list(section.model_fields)


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)
