"""Gemini's generateContent."""

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string
from metagauge.replies.reasoning import split_reasoning

BLOCKED = {"SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII"}


def headers(key: str) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def body(settings: HostedSettings, conversation: Conversation) -> Json:
    system, turns = wire.split_system(conversation)
    thinking = wire.present(
        thinkingBudget=settings.thinking_budget, thinkingLevel=settings.reasoning_effort
    )
    return wire.present(
        systemInstruction={"parts": [{"text": system}]} if system else None,
        contents=[
            {"role": "model" if role == "assistant" else "user", "parts": [{"text": content}]}
            for role, content in turns
        ],
        generationConfig=wire.present(
            maxOutputTokens=settings.max_tokens,
            temperature=settings.temperature,
            thinkingConfig=thinking or None,
            responseLogprobs=settings.logprobs or None,
        ),
    )


def read(body: Json) -> Reply:
    candidate = next(iter(mappings(body.get("candidates"))), {})
    blocked = bool(mapping(body.get("promptFeedback")).get("blockReason"))
    if not candidate and not blocked:
        raise wire.NoReplyError("the body has no candidates")
    finish = string(candidate.get("finishReason"))
    parts = mappings(mapping(candidate.get("content")).get("parts"))
    text, tagged = split_reasoning(_joined(parts, thought=False))
    usage = mapping(body.get("usageMetadata"))
    prompt, thoughts = count(usage.get("promptTokenCount")), count(usage.get("thoughtsTokenCount"))
    chosen = mapping(candidate.get("logprobsResult")).get("chosenCandidates")
    return Reply(
        text=text,
        outcome=wire.outcome(
            text, truncated=finish == "MAX_TOKENS", refused=blocked or finish in BLOCKED
        ),
        reasoning=_joined(parts, thought=True) or tagged,
        model_version=string(body.get("modelVersion")),
        input_tokens=prompt,
        cached_tokens=min(prompt, count(usage.get("cachedContentTokenCount"))),
        output_tokens=count(usage.get("candidatesTokenCount")) + thoughts,
        reasoning_tokens=thoughts,
        probabilities=wire.token_logprobs(chosen, "logProbability"),
    )


def _joined(parts: list[Json], thought: bool) -> str:
    return "".join(string(p.get("text")) for p in parts if bool(p.get("thought")) == thought)
