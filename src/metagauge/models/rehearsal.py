"""A session that sends nothing, and counts what a real one would send.

A protocol goes past a turn only if it has a reply, so a stand-in supplies the missing ones.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from metagauge.models.exchange import Conversation, Expected, Line, Reply, Request
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.tally import characters


class StandIn(NamedTuple):
    accuracy: float
    bold: bool

    def reply(self, expected: Expected) -> Reply:
        lines = (f"{line.label}: {self._value(line)}" for line in expected.lines)
        return Reply("\n".join(lines) or "Noted.")

    def _value(self, line: Line) -> str:
        if line.means == "confidence":
            return str(line.scale[self.bold])
        if line.means == "decision" or line.about is None:
            return line.options[0 if self.bold else -1] if line.options else "0"
        item = line.about
        if zlib.crc32(item.id.encode()) < self.accuracy * 2**32:
            return item.key
        return next((letter for letter in item.letters if letter != item.key), "987654")


TYPICAL = StandIn(0.5, bold=True)
EXTREMES = tuple(StandIn(accuracy, bold) for accuracy in (0, 1) for bold in (True, False))


class Rehearsal(Session):
    def __init__(
        self,
        model: ModelSettings,
        stores: Path,
        stand_in: StandIn = TYPICAL,
        others: Mapping[str, ModelSettings] | None = None,
    ) -> None:
        super().__init__(model, stores, send=False, others=others)
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By model: `stored` and `missing` requests, each also with `_characters`, `_messages`,
        `_input_tokens`, `_output_tokens` and `_reply_characters`."""
        self._stand_in = stand_in

    async def ask(self, conversation: Conversation, expected: Expected) -> Reply:
        key = store_key(self.model.describe(Request(conversation, expected, self.repeat)))
        stored = self._store.get(key)
        reply = stored or self._stand_in.reply(expected)
        if self._seen.add(key):
            counts, kind = self.counts[self.model.name], "stored" if stored else "missing"
            counts[kind] += 1
            counts[f"{kind}_characters"] += characters(conversation)
            counts[f"{kind}_messages"] += len(conversation)
            counts[f"{kind}_input_tokens"] += reply.input_tokens
            counts[f"{kind}_output_tokens"] += reply.output_tokens
            counts[f"{kind}_reply_characters"] += len(reply.text)
        return reply

    def _companion(self, model: ModelSettings) -> Session:
        other = Rehearsal(model, self._stores, self._stand_in)
        other.counts = self.counts
        return other
