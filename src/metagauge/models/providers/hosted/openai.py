"""OpenAI's Chat Completions, as OpenAI and compatible servers speak it."""

from typing import Any

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

# Compatible servers have words of their own, and some name no ending.
ENDINGS = {"": "ok"} | wire.endings(
    ok="stop eos eos_token end end_turn stop_sequence complete completed",
    truncated="length model_length max_tokens model_context_window_exceeded",
    refused="content_filter refusal safety recitation sensitive guardrail_intervened",
    retry="insufficient_system_resource aborted abort cancelled error network_error tool_calls"
    " function_call",
)


def headers(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    return wire.present(
        model=settings.model,
        messages=[message._asdict() for message in conversation],
        temperature=settings.temperature,
        reasoning_effort=settings.reasoning_effort,
        logprobs=settings.logprobs or None,
    ) | {settings.cap_field: settings.sent_cap}


def ending(body: Json) -> str:
    return string(_choice(body).get("finish_reason"))


def tokens(body: Json) -> Json:
    usage = mapping(body.get("usage"))
    prompt = count(usage.get("prompt_tokens"))
    details = mapping(usage.get("prompt_tokens_details"))
    # Some servers leave reasoning out of `completion_tokens` but count it in the total.
    beyond_prompt = count(usage.get("total_tokens")) - prompt
    return wire.tokens(
        read=prompt,
        cached=details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        cache_write=details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens"),
        written=max(count(usage.get("completion_tokens")), beyond_prompt),
        reasoning=mapping(usage.get("completion_tokens_details")).get("reasoning_tokens"),
    )


def read(body: Json) -> Reply:
    choice = _choice(body)
    message = mapping(choice.get("message"))
    if not message and ENDINGS.get(ending(body).lower()) == "ok":
        raise wire.NoReplyError("the body has no choices")
    said, refusal = _text(message.get("content")), string(message.get("refusal"))
    logprobs = wire.token_logprobs(mapping(choice.get("logprobs")).get("content"), "logprob")
    return wire.reply(said, _reasoning(message), body.get("model"), logprobs, refusal)


def _choice(body: Json) -> Json:
    return next(iter(mappings(body.get("choices"))), {})


def _text(content: Any) -> str:
    parts = [string(part.get("text")) for part in mappings(content) if part.get("type") == "text"]
    return string(content) or "".join(parts)


def _reasoning(message: Json) -> str:
    details = mappings(message.get("reasoning_details"))
    return (
        string(message.get("reasoning"))
        or string(message.get("reasoning_content"))
        or "".join(string(each.get("text") or each.get("summary")) for each in details)
    )
