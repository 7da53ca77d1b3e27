"""Markdown in which the words of users and models stay words."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from metagauge.core import estimate


def code(text: object) -> str:
    words = " ".join(str(text).split())
    marks = _backticks(words, 1)
    pad = " " * ("`" in words)
    return f"{marks}{pad}{words}{pad}{marks}"


def block(text: str) -> str:
    fence = _backticks(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def plain(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]@$]", r"\\\g<0>", " ".join(text.split()))


def counted(number: int, noun: str) -> str:
    return estimate.counted(number, noun).replace(str(number), f"{number:,}", 1)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
        return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])


def settings_of(given: Mapping[str, Any]) -> str:
    """Those that hold anything, as they would be written in a config."""
    lines = (
        yaml.safe_dump(
            {k: v}, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf
        )
        for k, v in given.items()
        if v not in (None, [], {})
    )
    return ", ".join(code(line.strip()[1:-1]) for line in lines)


def _backticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
