"""Anthropic's Messages API."""

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string
from metagauge.replies.reasoning import split_reasoning


def headers(key: str) -> dict[str, str]:
    return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    system, turns = wire.split_system(conversation)
    effort = settings.reasoning_effort
    return wire.present(
        model=settings.model,
        system=system or None,
        messages=[message._asdict() for message in turns],
        max_tokens=settings.max_tokens,
        temperature=settings.temperature,
        thinking=_thinking(settings),
        output_config={"effort": effort} if effort else None,
    )


def read(body: Json) -> Reply:
    stop = string(body.get("stop_reason"))
    blocks = mappings(body.get("content"))
    if not blocks and not stop:
        raise wire.NoReplyError("the body has no content")
    text, tagged = split_reasoning(_joined(blocks, "text"))
    usage = mapping(body.get("usage"))
    cached = count(usage.get("cache_read_input_tokens"))
    fresh = count(usage.get("input_tokens")) + count(usage.get("cache_creation_input_tokens"))
    return Reply(
        text=text,
        outcome=wire.outcome(
            text,
            truncated=stop in ("max_tokens", "model_context_window_exceeded", "pause_turn"),
            refused=stop == "refusal",
        ),
        reasoning=_joined(blocks, "thinking") or tagged,
        model_version=string(body.get("model")),
        input_tokens=fresh + cached,
        cached_tokens=cached,
        output_tokens=count(usage.get("output_tokens")),
        reasoning_tokens=count(mapping(usage.get("output_tokens_details")).get("thinking_tokens")),
    )


def _thinking(settings: HostedSettings) -> Json | None:
    if settings.thinking_budget:
        return {"type": "enabled", "budget_tokens": settings.thinking_budget}
    if settings.thinking_budget == 0:
        return {"type": "disabled"}
    return {"type": "adaptive"} if settings.reasoning_effort else None


def _joined(blocks: list[Json], kind: str) -> str:
    return "".join(string(block.get(kind)) for block in blocks if block.get("type") == kind)
