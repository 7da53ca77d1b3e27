"""What the vendors' formats have in common."""

import codecs
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from metagauge.models.exchange import Conversation, Message, Outcome, Reply
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.replies.reasoning import split_reasoning

Json = dict[str, Any]


class NoReplyError(Exception):
    """A body that came with HTTP 200 holds no reply."""


class Dialect(Protocol):
    """One format. The modules `openai`, `responses`, `anthropic` and `gemini` each are one."""

    ENDINGS: dict[str, str]

    def headers(self, key: str) -> dict[str, str]: ...

    def body(self, settings: HostedSettings, conversation: Conversation) -> Json: ...

    def ending(self, body: Json) -> str:
        """Why the reply ended, in the server's word."""

    def tokens(self, body: Json) -> Json: ...

    def read(self, body: Json) -> Reply:
        """The reply as it would be with a good ending, without its `tokens`."""


def endings(**meanings: str) -> dict[str, str]:
    """Each ending, in lower case, with its meaning: an outcome, `retry` or `stop`."""
    return {word: meaning for meaning, words in meanings.items() for word in words.lower().split()}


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


def reply(said: str, thought: str, version: Any, logprobs: Json, refusal: str = "") -> Reply:
    """Reasoning that comes in tags within the text is used if none is given apart from it."""
    text, tagged = split_reasoning(said)
    outcome: Outcome = "refused" if refusal else "ok" if text.strip() else "empty"
    reasoning, name = thought or tagged, string(version)
    return Reply(text or refusal, outcome, reasoning, model_version=name, probabilities=logprobs)


def tokens(read: int, cached: Any, cache_write: Any, written: int, reasoning: Any) -> Json:
    """A reply's counts. `read` includes what was read from the cache and written to it."""
    from_cache = min(read, count(cached))
    return {
        "input_tokens": read,
        "cached_tokens": from_cache,
        "cache_write_tokens": min(read - from_cache, count(cache_write)),
        "output_tokens": written,
        "reasoning_tokens": count(reasoning),
    }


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
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for entry in mappings(entries):
        value, text = entry.get(field), string(entry.get("token"))
        known = isinstance(value, int | float) and value > -9999
        # Only its bytes spell a token that holds part of a character.
        if isinstance(spelt := entry.get("bytes"), list) and spelt:
            with suppress(TypeError, ValueError):
                text = decoder.decode(bytes(spelt))
        tokens.append([text, value if known else None])
    return {"tokens": tokens} if tokens else {}
