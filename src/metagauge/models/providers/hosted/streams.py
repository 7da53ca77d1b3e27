"""Some gateways answer with an event stream although none was asked for."""

import json
import re
from typing import Any

from metagauge.models.providers.hosted.wire import Json, mapping, mappings, string

CUT_SHORT: Json = {"error": {"message": "the event stream broke off"}}
_DONE: Json = {"type": "done"}
_PIECES = {"content", "refusal", "reasoning", "reasoning_content", "text", "thinking"}


def events(text: str) -> list[Json]:
    """Empty if the text is no event stream."""
    found = []
    for event in re.split(r"\n\n+", text.removeprefix("\ufeff").replace("\r\n", "\n")):
        lines = [line[5:].strip() for line in event.split("\n") if line.startswith("data:")]
        found += _decoded("\n".join(lines)) or [each for one in lines for each in _decoded(one)]
        if lines and not any(map(_decoded, ("\n".join(lines), *lines))):
            found.append(CUT_SHORT)
    return found


def joined(stream: list[Json]) -> Json:
    """The body that the same reply would have had in one piece."""
    for event in stream:
        if event.get("error"):
            return event
        if event.get("type") == "error":
            return {"error": event}
    kinds = [string(event.get("type")) for event in stream]
    if any(kind.startswith("response.") for kind in kinds):
        last = [event["response"] for event in stream if mapping(event.get("response"))]
        return last[-1] if last else CUT_SHORT
    if "message_start" in kinds:
        return _anthropic(stream)
    if any("candidates" in event or "promptFeedback" in event for event in stream):
        return _gemini(stream)
    return _chat(stream)


def _decoded(data: str) -> list[Json]:
    try:
        return [_DONE if data == "[DONE]" else mapping(json.loads(data))]
    except (ValueError, RecursionError):
        return []


def _chat(stream: list[Json]) -> Json:
    choices = [choice for event in stream for choice in mappings(event.get("choices"))[:1]]
    choice = _last_values(choices)
    if not choice.get("finish_reason") and _DONE not in stream:
        return CUT_SHORT
    message = _written([mapping(each.get("delta") or each.get("message")) for each in choices])
    tokens = [t for each in choices for t in mappings(mapping(each.get("logprobs")).get("content"))]
    choice |= {"delta": None, "message": message, "logprobs": {"content": tokens}}
    return _last_values(stream) | {"choices": [choice]}


def _anthropic(stream: list[Json]) -> Json:
    start = _last_values([mapping(event.get("message")) for event in stream])
    deltas = [mapping(event.get("delta") or event.get("content_block")) for event in stream]
    stop = _last_values(deltas).get("stop_reason")
    if not stop:
        return CUT_SHORT
    usage = _last_values([mapping(each.get("usage")) for each in (start, *stream)])
    blocks = [{"type": kind, kind: text} for kind, text in _written(deltas).items()]
    return start | {"content": blocks, "stop_reason": stop, "usage": usage}


def _gemini(stream: list[Json]) -> Json:
    candidates = [each for event in stream for each in mappings(event.get("candidates"))[:1]]
    parts = [p for each in candidates for p in mappings(mapping(each.get("content")).get("parts"))]
    whole = [_last_values(candidates) | {"content": {"parts": parts}}] if candidates else []
    return _last_values(stream) | {"candidates": whole}


def _last_values(pieces: list[Json]) -> Json:
    return {name: value for each in pieces for name, value in each.items() if value is not None}


def _written(deltas: list[Json]) -> dict[str, Any]:
    names = {name for delta in deltas for name in delta} & _PIECES
    return {name: "".join(string(delta.get(name)) for delta in deltas) for name in sorted(names)}
