"""One stored reply or decision, the same in a journal and in a Parquet file."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from metagauge.errors import UserError
from metagauge.models.exchange import Outcome, Reply
from metagauge.models.prices import bill

FORMAT = 1

Kind = Literal["reply", "decision", "discarded"]


class Record(NamedTuple):
    key: str
    kind: Kind
    revision: int
    stored_at: int
    """Microseconds since 1970, UTC."""
    description: str
    text: str
    outcome: Outcome = "ok"
    reasoning: str = ""
    raw: str = ""
    model_version: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    seconds: float = 0.0
    probabilities: str = ""
    cache_write_tokens: int = 0
    batched: bool = False

    def reply(self) -> Reply:
        fields = {name: getattr(self, name) for name in Reply.__dataclass_fields__}
        return Reply(**fields | {"probabilities": json.loads(self.probabilities or "{}")})

    def bill(self) -> dict[str, int]:
        return {} if self.kind == "decision" else bill(self, self.description)


ADDED_FIELDS = ("cache_write_tokens", "batched")
"""Files from before these lack them, and readers from before pass over them."""


def reply_record(
    key: str, description: str, reply: Reply, revision: int = 0, kind: Kind = "reply"
) -> Record:
    if reply.outcome == "failed" and kind == "reply":
        raise ValueError("a failed request has no reply to store")
    probabilities = dict(reply.probabilities)
    return Record(
        key=_checked(key),
        kind=kind,
        revision=revision,
        stored_at=time.time_ns() // 1000,
        description=encodable(description),
        text=encodable(reply.text),
        outcome=reply.outcome,
        reasoning=encodable(reply.reasoning),
        raw=encodable(reply.raw),
        model_version=encodable(reply.model_version),
        input_tokens=int(reply.input_tokens),
        cached_tokens=int(reply.cached_tokens),
        output_tokens=int(reply.output_tokens),
        reasoning_tokens=int(reply.reasoning_tokens),
        seconds=round(float(reply.seconds), 3),
        probabilities=json.dumps(probabilities, separators=(",", ":")) if probabilities else "",
        cache_write_tokens=int(reply.cache_write_tokens),
        batched=bool(reply.batched),
    )


def in_force(records: Iterable[Record]) -> Record | None:
    """Of the records under one key, the one that every reader uses, whichever file holds it."""
    return min(records, key=lambda r: (-r.revision, r.stored_at, r.text, r.raw), default=None)


def encodable(text: str) -> str:
    """JSON can carry half a surrogate pair; UTF-8 cannot."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def refuse_newer(version: int, path: Path) -> None:
    if version > FORMAT:
        raise UserError(
            f"{path} is in store format {version}, and this metagauge reads up to {FORMAT}. "
            "Upgrade metagauge. Nothing was changed."
        )


def _checked(key: str) -> str:
    if len(key) != 64 or bytes.fromhex(key).hex() != key:
        raise ValueError(f"a store key is a SHA-256 digest in lower-case hex, not {key!r}")
    return key
