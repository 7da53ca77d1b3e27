"""Anthropic's Messages API."""

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

VERSION = "2023-06-01"
"""The newer version refuses `temperature`."""
ENDINGS = {"": "ok"} | wire.endings(
    ok="end_turn stop_sequence",
    truncated="max_tokens model_context_window_exceeded pause_turn",
    refused="refusal",
    retry="tool_use",
)


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    system, turns = wire.split_system(conversation)
    effort = settings.reasoning_effort
    # On these hosts the address names the model, and the body the version.
    host = "bedrock-2023-05-31" if settings.api == "invoke" else None
    host = "vertex-2023-10-16" if settings.on_vertex else host
    return wire.present(
        model=None if host else settings.model,
        anthropic_version=host,
        system=system or None,
        messages=[message._asdict() for message in turns],
        max_tokens=settings.sent_cap,
        temperature=settings.temperature,
        thinking=_thinking(settings),
        output_config={"effort": effort} if effort else None,
    )


def ending(body: Json) -> str:
    return string(body.get("stop_reason"))


def tokens(body: Json) -> Json:
    usage = mapping(body.get("usage"))
    cached = count(usage.get("cache_read_input_tokens"))
    cache_write = count(usage.get("cache_creation_input_tokens"))
    return wire.tokens(
        read=count(usage.get("input_tokens")) + cached + cache_write,
        cached=cached,
        cache_write=cache_write,
        written=count(usage.get("output_tokens")),
        reasoning=mapping(usage.get("output_tokens_details")).get("thinking_tokens"),
    )


def read(body: Json) -> Reply:
    blocks = mappings(body.get("content"))
    if not blocks and not ending(body):
        raise wire.NoReplyError("the body has no content")
    return wire.reply(_joined(blocks, "text"), _joined(blocks, "thinking"), body.get("model"), {})


def _thinking(settings: HostedSettings) -> Json | None:
    if settings.thinking_budget:
        return {"type": "enabled", "budget_tokens": settings.thinking_budget}
    if settings.thinking_budget == 0:
        return {"type": "disabled"}
    return {"type": "adaptive"} if settings.reasoning_effort else None


def _joined(blocks: list[Json], kind: str) -> str:
    return "".join(string(block.get(kind)) for block in blocks if block.get("type") == kind)
