"""From the messages that were asked, with their items taken out, to a short list of templates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any

SLOT = "\ue000"
"""Stands for a number or a domain in a recorded message."""
MOST_VALUES = 16
FEWEST_VARIANTS = 7
"""Templates that differ in one place are listed apart, unless there are this many."""
MOST_SPLIT_INTO_WORDS = 1000

Recorded = Sequence[Any]
"""A message's role, its text with slots, how many messages had it, and each slot's values."""


@dataclass
class Template:
    role: str
    text: str
    messages: int = 0
    models: set[str] = field(default_factory=set)


@dataclass
class Prompts:
    templates: list[Template]
    variants: dict[str, Counter[str]]
    """By its name in the templates, each wording that a part had."""


def prompts_of(recorded: Mapping[str, Sequence[Recorded]]) -> Prompts:
    """`recorded` is by model. System messages come first, and the rest as they were first asked."""
    prompts = Prompts(_filled(recorded), {})
    for separator in ("\n\n", "\n", " "):
        if separator != " " or len(prompts.templates) <= MOST_SPLIT_INTO_WORDS:
            _merge(prompts, separator)
    prompts.templates.sort(key=lambda template: template.role != "system")
    return prompts


def _filled(recorded: Mapping[str, Sequence[Recorded]]) -> list[Template]:
    found: dict[tuple[str, str], tuple[Template, list[set[str]]]] = {}
    for model, own in recorded.items():
        for role, text, messages, values in own:
            new = Template(role, text), [set[str]() for _ in values]
            template, slots = found.setdefault((role, text), new)
            template.messages += messages
            template.models.add(model)
            for slot, more in zip(slots, values, strict=True):
                slot.update(more)
    for template, slots in found.values():
        fixed = template.text.split(SLOT)
        template.text = "".join(map(str.__add__, fixed, [*map(_slot, slots), ""]))
    return [template for template, _ in found.values()]


def _slot(values: set[str]) -> str:
    numbers = all(re.fullmatch(r"\d+(\.\d+)?", value) for value in values)
    if len(values) > MOST_VALUES:
        return "{number}" if numbers else "{domain}"
    ordered = sorted(values, key=float) if numbers else sorted(values)
    return ordered[0] if len(values) == 1 else f"{{{'|'.join(ordered)}}}"


def _merge(prompts: Prompts, separator: str) -> None:
    groups: defaultdict[tuple[str, str, str], dict[int, str]] = defaultdict(dict)
    for place, template in enumerate(prompts.templates):
        for before, part, after in _cuts(template.text, separator):
            if re.search(r"\w", re.sub(r"\{.*?\}", "", before + after)):
                groups[template.role, before, after][place] = part
    left = dict(enumerate(prompts.templates))
    merged: dict[int, Template] = {}
    for (role, before, after), parts in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        parts = {place: part for place, part in parts.items() if place in left}
        if len(parts) < FEWEST_VARIANTS:
            continue
        members = [left.pop(place) for place in parts]
        opening = _opening(list(parts.values()))
        texts = (text.removeprefix(opening) for text in parts.values())
        wordings = Counter({t: member.messages for t, member in zip(texts, members, strict=True)})
        text = f"{before}{opening}{{{_named(wordings, prompts.variants)}}}{after}"
        models = set().union(*(member.models for member in members))
        merged[min(parts)] = Template(role, text, wordings.total(), models)
    prompts.templates = [template for _, template in sorted((left | merged).items())]


def _cuts(text: str, separator: str) -> Iterator[tuple[str, str, str]]:
    start = 0
    for part in text.split(separator):
        yield text[:start], part, text[start + len(part) :]
        start += len(part) + len(separator)


def _opening(texts: list[str]) -> str:
    """The words that they all begin with, outside any braces."""
    words = takewhile(
        lambda word: len(set(word)) == 1 and "{" not in word[0],
        zip(*(text.split(" ")[:-1] for text in texts), strict=False),
    )
    return "".join(f"{word[0]} " for word in words)


def _named(wordings: Counter[str], variants: dict[str, Counter[str]]) -> str:
    """Parts that share most of their wordings share a list."""
    for name, known in variants.items():
        if 2 * len(wordings.keys() & known.keys()) > len(wordings):
            known.update(wordings)
            return name
    name = next(name for n in count(1) if (name := f"part {n}") not in variants)
    variants[name] = wordings.copy()
    return name
