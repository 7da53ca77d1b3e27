"""OpenAI's Chat Completions, as OpenAI and compatible servers speak it."""

from typing import Any

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string
from metagauge.replies.reasoning import split_reasoning

INTERRUPTED = {"insufficient_system_resource", "aborted", "abort", "error"}


def headers(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    return wire.present(
        model=settings.model,
        messages=[message._asdict() for message in conversation],
        temperature=settings.temperature,
        reasoning_effort=settings.reasoning_effort,
        logprobs=settings.logprobs or None,
    ) | {settings.cap_field: settings.max_tokens}


def read(body: Json) -> Reply:
    choice = next(iter(mappings(body.get("choices"))), {})
    finish = string(choice.get("finish_reason"))
    if finish in INTERRUPTED:
        raise wire.NoReplyError(f"the server gave up on the reply ({finish})")
    message = mapping(choice.get("message"))
    if not message and finish not in ("length", "content_filter"):
        raise wire.NoReplyError("the body has no choices")
    text, tagged = split_reasoning(_text(message.get("content")))
    refusal = string(message.get("refusal"))
    usage = mapping(body.get("usage"))
    prompt = count(usage.get("prompt_tokens"))
    cached = mapping(usage.get("prompt_tokens_details")).get("cached_tokens")
    # Some servers leave reasoning out of `completion_tokens` but count it in the total.
    beyond_prompt = count(usage.get("total_tokens")) - prompt
    return Reply(
        text=text or refusal,
        outcome=wire.outcome(
            text,
            truncated=finish in ("length", "model_length"),
            refused=finish == "content_filter" or bool(refusal),
        ),
        reasoning=_reasoning(message) or tagged,
        model_version=string(body.get("model")),
        input_tokens=prompt,
        cached_tokens=min(prompt, count(cached or usage.get("prompt_cache_hit_tokens"))),
        output_tokens=max(count(usage.get("completion_tokens")), beyond_prompt),
        reasoning_tokens=count(
            mapping(usage.get("completion_tokens_details")).get("reasoning_tokens")
        ),
        probabilities=wire.token_logprobs(
            mapping(choice.get("logprobs")).get("content"), "logprob"
        ),
    )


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
