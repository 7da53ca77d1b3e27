"""Gemini's generateContent."""

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

BLOCKED_PROMPT = "BLOCKED_PROMPT"
ENDINGS = wire.endings(
    ok="STOP",
    truncated="MAX_TOKENS CONTINUATION",
    refused="SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR"
    f" IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION {BLOCKED_PROMPT}",
    retry="OTHER MALFORMED_RESPONSE MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL"
    " FINISH_REASON_UNSPECIFIED",
    stop="PUP_LIMITED_DISABLED",
)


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
            maxOutputTokens=settings.sent_cap,
            temperature=settings.temperature,
            thinkingConfig=thinking or None,
            responseLogprobs=settings.logprobs or None,
        ),
    )


def ending(body: Json) -> str:
    if mapping(body.get("promptFeedback")).get("blockReason"):
        return BLOCKED_PROMPT
    return string(_candidate(body).get("finishReason"))


def tokens(body: Json) -> Json:
    usage = mapping(body.get("usageMetadata"))
    thoughts = count(usage.get("thoughtsTokenCount"))
    return wire.tokens(
        read=count(usage.get("promptTokenCount")),
        cached=usage.get("cachedContentTokenCount"),
        cache_write=0,
        written=count(usage.get("candidatesTokenCount")) + thoughts,
        reasoning=thoughts,
    )


def read(body: Json) -> Reply:
    candidate = _candidate(body)
    if not candidate and not ending(body):
        raise wire.NoReplyError("the body has no candidates")
    parts = mappings(mapping(candidate.get("content")).get("parts"))
    said, thought = _joined(parts, thought=False), _joined(parts, thought=True)
    chosen = mapping(candidate.get("logprobsResult")).get("chosenCandidates")
    logprobs = wire.token_logprobs(chosen, "logProbability")
    return wire.reply(said, thought, body.get("modelVersion"), logprobs)


def _candidate(body: Json) -> Json:
    return next(iter(mappings(body.get("candidates"))), {})


def _joined(parts: list[Json], thought: bool) -> str:
    return "".join(string(p.get("text")) for p in parts if bool(p.get("thought")) == thought)
