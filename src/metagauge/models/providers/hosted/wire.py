"""What the vendors' formats have in common."""

from collections.abc import Mapping
from typing import Any, Protocol

from metagauge.models.exchange import Conversation, Message, Outcome, Reply
from metagauge.models.providers.hosted.settings import HostedSettings

Json = dict[str, Any]


class NoReplyError(Exception):
    """A body that came with HTTP 200 holds no reply."""


class Dialect(Protocol):
    """One vendor's format. The modules `openai`, `anthropic` and `gemini` each are one."""

    def headers(self, key: str) -> dict[str, str]: ...

    def body(self, settings: HostedSettings, conversation: Conversation) -> Json: ...

    def read(self, body: Json) -> Reply: ...


def sendable(conversation: Conversation, system_role: bool) -> Conversation:
    """Vendors refuse a blank turn, which an earlier empty reply would make."""
    turns = [m if m.content.strip() else Message(m.role, "(nothing)") for m in conversation]
    if system_role:
        return tuple(turns)
    system, (first, *rest) = split_system(tuple(turns))
    return (Message(first.role, f"{system}\n\n{first.content}") if system else first, *rest)


def split_system(conversation: Conversation) -> tuple[str, Conversation]:
    system = "\n\n".join(m.content for m in conversation if m.role == "system")
    return system, tuple(m for m in conversation if m.role != "system")


def outcome(text: str, truncated: bool, refused: bool) -> Outcome:
    if refused:
        return "refused"
    if truncated:
        return "truncated"
    return "ok" if text.strip() else "empty"


def merged(base: Mapping[str, Any], extra: Mapping[str, Any]) -> Json:
    """`extra` over `base`, at every depth. A null removes the field."""
    result = dict(base)
    for name, value in extra.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, dict):
            result[name] = merged(mapping(result.get(name)), value)
        else:
            result[name] = value
    return result


def present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


# Compatible servers put null, or something else, almost anywhere.


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def count(value: Any) -> int:
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**40 else 0


def token_logprobs(entries: Any, field: str) -> Json:
    """OpenAI writes -9999 where it does not know a log probability."""
    tokens = []
    for entry in mappings(entries):
        value = entry.get(field)
        known = isinstance(value, int | float) and value > -9999
        tokens.append([string(entry.get("token")), value if known else None])
    return {"tokens": tokens} if tokens else {}
