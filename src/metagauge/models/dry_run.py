"""A session that sends nothing, and counts what a real one would send.

A protocol goes past a turn only if it has a reply, so a stand-in supplies the missing ones.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from metagauge.models.exchange import Conversation, Reply, ReplyField, ReplyFormat, Request
from metagauge.models.rounds import pending_keys
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.usage import characters


class StubReply(NamedTuple):
    answers: Literal["right", "right at first", "wrong", "unreadable"]
    option: Literal[0, 1, -1]
    """Which it takes of a decision's options, listed from the boldest to the most cautious."""

    def reply(self, conversation: Conversation, expected: ReplyFormat) -> Reply:
        if self.answers == "unreadable" or not expected.lines:
            return Reply("... ...")
        first = all(message.role != "assistant" for message in conversation)
        right = self.answers == "right" or (self.answers == "right at first" and first)
        lines = (f"{line.label}: {self._value(line, right)}" for line in expected.lines)
        return Reply("\n".join(lines))

    def _value(self, line: ReplyField, right: bool) -> str:
        if line.means == "confidence":
            return str(line.scale[self.option == 0])
        if line.means in ("decision", "verdict") or line.about is None:
            return line.options[self.option % len(line.options)] if line.options else "0"
        item = line.about
        choices = zip(item.letters, item.labels, strict=True)
        fitting = (label for letter, label in choices if (letter == item.key) == right)
        return next(fitting, item.key if right else "987654")


TYPICAL = StubReply("right", 0)
EXTREMES = (StubReply("unreadable", 0), StubReply("right at first", 1), StubReply("wrong", -1))
"""The replies that lead to the fewest and to the most further turns."""


class DryRunSession(Session):
    def __init__(
        self,
        model: ModelSettings,
        stores: Path,
        stub: StubReply = TYPICAL,
        others: Mapping[str, ModelSettings] | None = None,
    ) -> None:
        super().__init__(model, stores, send=False, others=others)
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By model: `stored`, `pending` and `missing` requests, each also with `_characters`,
        `_messages` and `_reply_characters`. The stored ones with token counts are also `measured`,
        with `_input_tokens`, `_output_tokens` and `_output_squares`. Those whose truncated
        reply is to be repaired are also `missing_cut`, with `_tokens`."""
        self._stub = stub
        self._pending = pending_keys(model, stores)

    async def ask(self, conversation: Conversation, expected: ReplyFormat) -> Reply:
        key = store_key(self.model.describe(Request(conversation, expected, self.repeat)))
        stored, cut_at = self._store.get(key), 0
        if stored and self.model.wants_again(stored):
            cut_at = stored.output_tokens if stored.outcome == "truncated" else 0
            stored = None
        reply = stored or self._stub.reply(conversation, expected)
        if self._seen.add(key):
            counts, kind = self.counts[self.model.name], "stored" if stored else "missing"
            if not stored and key in self._pending:
                kind = "pending"
            measured = bool(stored and stored.input_tokens and stored.output_tokens)
            for each in [kind] + ["measured"] * measured:
                counts[each] += 1
                counts[f"{each}_characters"] += characters(conversation)
                counts[f"{each}_messages"] += len(conversation)
                counts[f"{each}_reply_characters"] += len(reply.text)
            if cut_at:
                counts[f"{kind}_cut"] += 1
                counts[f"{kind}_cut_tokens"] += cut_at
            if measured:
                counts["measured_input_tokens"] += reply.input_tokens
                counts["measured_output_tokens"] += reply.output_tokens
                counts["measured_output_squares"] += reply.output_tokens**2
        return reply

    def _companion(self, model: ModelSettings) -> Session:
        other = DryRunSession(model, self._stores, self._stub)
        other.counts = self.counts
        return other
