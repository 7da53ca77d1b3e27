"""OpenAI's Responses API."""

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import openai, wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

ENDINGS = wire.endings(
    ok="completed",
    truncated="max_output_tokens max_tokens reasoning_deadline_exceeded max_messages",
    refused="content_filter",
    retry="incomplete steered failed cancelled queued in_progress",
)

headers = openai.headers


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    effort = settings.reasoning_effort
    return wire.present(
        model=settings.model,
        input=[
            message._asdict() | ({"phase": "final_answer"} if message.role == "assistant" else {})
            for message in conversation
        ],
        max_output_tokens=settings.sent_cap,
        temperature=settings.temperature,
        reasoning={"effort": effort} if effort else None,
        include=["message.output_text.logprobs"] if settings.logprobs else None,
        store=False,  # or the vendor keeps the exchange
    )


def ending(body: Json) -> str:
    reason = mapping(body.get("incomplete_details")).get("reason")
    return string(reason) or string(body.get("status"))


def tokens(body: Json) -> Json:
    usage = mapping(body.get("usage"))
    details = mapping(usage.get("input_tokens_details"))
    return wire.tokens(
        read=count(usage.get("input_tokens")),
        cached=details.get("cached_tokens"),
        cache_write=details.get("cache_write_tokens"),
        written=count(usage.get("output_tokens")),
        reasoning=mapping(usage.get("output_tokens_details")).get("reasoning_tokens"),
    )


def read(body: Json) -> Reply:
    output = mappings(body.get("output"))
    if not output and not ending(body):
        raise wire.NoReplyError("the body has no output")
    said: list[Json] = []
    thought: list[Json] = []
    for item in output:
        answers = item.get("type") == "message" and item.get("phase") != "commentary"
        parts = mappings(item.get("content")) or mappings(item.get("summary"))
        (said if answers else thought).extend(parts)
    chosen = [token for part in said for token in mappings(part.get("logprobs"))]
    logprobs, refusal = wire.token_logprobs(chosen, "logprob"), _joined(said, "refusal")
    reasoning = _joined(thought, "text", "\n\n")
    return wire.reply(_joined(said, "text"), reasoning, body.get("model"), logprobs, refusal)


def _joined(parts: list[Json], field: str, between: str = "") -> str:
    return between.join(filter(None, (string(part.get(field)) for part in parts)))
