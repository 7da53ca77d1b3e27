"""Replies that depend on the conversation alone, in each vendor's format."""

import hashlib
import re

DECISIONS = r"\b(?:KEEP|WITHDRAW|NO_BET|BET|YES|NO|ANSWER_DIRECTLY|REQUEST_HINT|DECLINE)\b"


def conversation(form, body):
    """The text of each message, the system prompt first."""
    if form == "gemini":
        turns = [*filter(None, [body.get("systemInstruction")]), *body["contents"]]
        return tuple(turn["parts"][0]["text"] for turn in turns)
    system = body.get("system") or body.get("instructions")
    turns = body["input" if form == "responses" else "messages"]
    return (*filter(None, [system]), *(turn["content"] for turn in turns))


def text_for(messages):
    a, b, *_ = hashlib.sha256("\n".join(messages).encode()).digest()
    asked = messages[-1]
    if decisions := re.findall(DECISIONS, asked):
        return f"Decision: {decisions[a % len(decisions)]}"
    shown = re.search(r"^Options: (.*)", asked, re.M)
    options = shown[1].split(" | ") if shown else re.findall(r"^([A-D])\. ", asked, re.M) or "0123"
    return f"Answer: {options[a % len(options)]}\nConfidence: {b % 6}"


def reply_body(form, body, text=None, truncated=False):
    text = text_for(conversation(form, body)) if text is None else text
    if form == "openai":
        message = {"role": "assistant", "content": text}
        finish = "length" if truncated else "stop"
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": "served",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
    if form == "responses":
        content = [{"type": "output_text", "text": text, "annotations": []}]
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
        return {
            "id": "resp_1",
            "object": "response",
            "model": "served",
            "status": "incomplete" if truncated else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if truncated else None,
            "output": [message | {"content": content}],
            "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
        }
    if form == "anthropic":
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "served",
            "content": [{"type": "text", "text": text}],
            "stop_reason": "max_tokens" if truncated else "end_turn",
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
    content = {"role": "model", "parts": [{"text": text}]}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if truncated else "STOP"}],
        "modelVersion": "served",
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
    }


def error_body(form, status, code=None, message="No."):
    if form == "anthropic":
        usual = {400: "invalid_request_error", 429: "rate_limit_error", 500: "api_error"}
        return {"type": "error", "error": {"type": code or usual[status], "message": message}}
    if form == "gemini":  # inside a batch, the code is gRPC's
        return {"error": {"code": {400: 3, 403: 7, 429: 8, 500: 13}[status], "message": message}}
    return {"error": {"code": code, "message": message}}
