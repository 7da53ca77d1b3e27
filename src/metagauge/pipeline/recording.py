"""What a replay asked: when, of which versions, and in which words. The methods rest on this."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from metagauge.core.item import Item
from metagauge.grading.judge import INSTRUCTIONS, Case
from metagauge.models.exchange import Reply, Request
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings
from metagauge.report.methods.templates import MOST_VALUES, SLOT

OPENING = 8
"""An item's text is looked up by so many first characters. A shorter one may be mere wording."""
SHORTEST_DETAIL = 20
"""A shorter detail is a label, such as a condition."""
MOST_SHAPES = 3000
_WORD_START = re.compile(r"(?<!\w)\S")
_JUDGED = Case("{question}", ("{key}",), "{answer}").text


@dataclass
class _Asked:
    """Of one model."""

    first: int = 2**63
    last: int = 0
    versions: Counter[str] = field(default_factory=Counter)
    shapes: dict[tuple[str, str], list[set[str]]] = field(default_factory=dict)
    """By role and text, the values that each slot had."""
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    unlisted: int = 0
    sampled: bool = False
    seen: set[int] = field(default_factory=set)


class Recorder:
    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._names: dict[str, str] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._asked: defaultdict[str, _Asked] = defaultdict(_Asked)
        domains = set()
        for item in items:
            self._learn(item)
            domains.add(re.escape(item.domain))
        named = (rf"\b{name}\b" for name in sorted(domains - {""}, key=len, reverse=True))
        slots = re.compile("(" + "|".join((*named, r"\d+(?:\.\d+)?")) + ")")
        # Without their items, most prompts are the same.
        self._at_slots = lru_cache(maxsize=1024)(slots.split)

    def session(self, *arguments: Any, **keywords: Any) -> Session:
        """Takes what `Session` takes."""
        session = _RecordingSession(*arguments, **keywords)
        session.recorder = self
        return session

    def add(self, model: str, request: Request, reply: Reply) -> None:
        asked = self._asked[model]
        asked.first = min(asked.first, reply.stored_at)
        asked.last = max(asked.last, reply.stored_at)
        asked.versions[reply.model_version] += 1
        asked.sampled |= bool(request.expected.sample)
        asked.seen.add(hash(("assistant", reply.text)))
        judging = any(INSTRUCTIONS in message.content for message in request.conversation[:1])
        about = [line.about for line in request.expected.lines if line.about and not judging]
        for role, text in request.conversation:
            if hash((role, text)) not in asked.seen:
                asked.seen.add(hash((role, text)))
                judged = judging and role == "user"
                self._keep(asked, role, _JUDGED if judged else self._without_items(text, about))

    def record(self) -> dict[str, Any]:
        """By model, as JSON. Times are microseconds since 1970."""
        return {
            model: {
                **{name: vars(asked)[name] for name in ("first", "last", "versions", "unlisted")},
                "sampled": asked.sampled,
                "prompts": [
                    [*shape, asked.counts[shape], list(map(sorted, values))]
                    for shape, values in asked.shapes.items()
                ],
            }
            for model, asked in self._asked.items()
        }

    def _learn(self, item: Item) -> None:
        details = {text: k for k, text in item.details.items() if len(text) >= SHORTEST_DETAIL}
        for text, name in (details | {item.question: "question", item.text: "question"}).items():
            if len(text) >= OPENING:
                self._names[text] = name
                self._lengths[text[:OPENING]].add(len(text))

    def _without_items(self, text: str, about: list[Item]) -> str:
        for item in about:
            if item.text not in self._names:
                self._learn(item)
        parts, done = [], 0
        for start in (found.start() for found in _WORD_START.finditer(text)):
            lengths = self._lengths.get(text[start : start + OPENING], ()) if start >= done else ()
            if known := [t for n in lengths if (t := text[start : start + n]) in self._names]:
                longest = max(known, key=len)
                parts += [text[done:start], f"{{{self._names[longest]}}}"]
                done = start + len(longest)
        text = "".join((*parts, text[done:]))
        for short in (item.text for item in about if len(item.text) < OPENING):
            text = re.sub(rf"^{re.escape(short)}$", "{question}", text, count=1, flags=re.MULTILINE)
        return text

    def _keep(self, asked: _Asked, role: str, text: str) -> None:
        parts = self._at_slots(text.replace(SLOT, ""))
        values, shape = parts[1::2], (role, SLOT.join(parts[::2]))
        if shape not in asked.shapes and len(asked.shapes) >= MOST_SHAPES:
            asked.unlisted += 1
            return
        asked.counts[shape] += 1
        slots = asked.shapes.setdefault(shape, [set() for _ in values])
        for slot, value in zip(slots, values, strict=True):
            if len(slot) <= MOST_VALUES:
                slot.add(value)


class _RecordingSession(Session):
    """Tells its recorder of each distinct request that has a reply, also of other models'."""

    recorder: Recorder

    def _companion(self, model: ModelSettings) -> Session:
        return self.recorder.session(model, self._stores, self._send)

    def _count(self, request: Request, reply: Reply, description: str) -> None:
        super()._count(request, reply, description)
        if reply.outcome != "failed":
            self.recorder.add(self.model.name, request, reply)
