"""What an error from a server means for the request and for the model."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from metagauge.models.exchange import Reply
from metagauge.models.providers.hosted.context import overflow
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.waits import instructed_wait, reset_wait
from metagauge.models.providers.hosted.wire import Json, mapping, mappings, string

Action = Literal["retry", "throttle", "unreachable", "fail", "stop", "refused", "truncated"]

BILLING_CODES = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "enforced_spend_limit_reached",
    "billing_error",
    "billing_hard_limit_reached",
    "billing_not_active",
}
KEY_CODES = {"invalid_api_key", "api_key_invalid", "authentication_error", "unauthenticated"}
ACCESS_CODES = {"permission_error", "permission_denied"}
MODEL_CODES = {"model_not_found", "not_found_error"}
FILTER_CODES = {
    "content_filter",
    "invalid_prompt",
    "content_policy_violation",
    "refusal",
    "bio_policy",
    "cyber_policy",
    "misalignment_policy_violation",
    "data_inspection_failed",
}
LENGTH_CODES = {"context_length_exceeded", "exceed_context_size_error"}
RATE_CODES = {"rate_limit_exceeded", "rate_limit_error", "resource_exhausted"}
RETIRED_CODES = {"model_decommissioned", "model_deprecated"}
WAIT_CODES = {"in_flight_budget_exhausted"}
"""OpenRouter's 402 while the requests in flight have all the credit reserved."""
SETTING_CODES = {"unsupported_parameter", "unsupported_value", "unknown_parameter"}

# Only a 400 is read by its wording: vendors word an empty account and a brief 429 alike.
_NO_CREDIT = re.compile(r"credit balance|usage limits?|spend(ing)? limit", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"not a valid model|(invalid|unknown) model|model not exist"
    r"|model\b.{0,100}\b(not found|does not exist)",
    re.IGNORECASE,
)
_RETIRED = re.compile(
    r"model\b.{0,100}\b(retired|decommissioned|end of life|no longer (available|supported))",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content (filter|management policy|exists risk)", re.IGNORECASE)
# Every request carries the same settings, so a complaint about one holds for all.
_SETTING = re.compile(
    r"max_?\w*tokens|temperature|logprobs|thinking|budget_tokens|effort|anthropic.(beta|version)"
    r"|system (role|message|instruction|prompt)|developer instruction|roles must alternate",
    re.IGNORECASE,
)
_COMPLAINT = re.compile(
    r"not (support|permit|allow|enabled|valid)|unsupported|unrecognized|unknown|invalid|deprecated"
    r"|\b(must|only|should be|required?|cannot|maximum|too large|range)\b",
    re.IGNORECASE,
)
_ADVICE = {
    r"max_completion_tokens\W+instead|(unsupported|unknown|unrecognized).*max_\w*tokens": (
        "Set `max_tokens_field` to the name that this server takes."
    ),
    r"thinking\.type\.adaptive": "Set `reasoning_effort` in the place of `thinking_budget`.",
    r"adaptive thinking": "Set `thinking_budget` in the place of `reasoning_effort`.",
    r"max_?\w*tokens|context (length|window|size)": "Lower `max_tokens`.",
    r"temperature": "Remove `temperature`.",
    r"logprobs": "Set `logprobs: false`.",
    r"thinking|reasoning|effort": "Check `reasoning_effort` and `thinking_budget`.",
    r"system|developer instruction|roles must alternate": "Try `system_role: false`.",
}


@dataclass(frozen=True)
class Fault:
    action: Action
    """`refused` and `truncated` are final for this prompt, and are stored as its outcome."""
    message: str
    wait: float | None = None
    billed: Reply | None = None
    """What the attempt is billed for, although it gave no reply."""


def error_in(body: Json) -> Json:
    """The error that a body reports, in any of the shapes in use; empty if there is none."""
    choice = next(iter(mappings(body.get("choices"))), {})
    error = body.get("error") or choice.get("error")
    if not error:
        return body if body.get("object") == "error" else {}
    return error if isinstance(error, dict) else {"message": str(error)}


def classify(
    settings: HostedSettings, status: int, headers: Mapping[str, str], error: Json, text: str
) -> Fault:
    if status == 200 and re.fullmatch(r"[45]\d\d", str(error.get("code"))):
        status = int(error["code"])
    # A gateway keeps the real error in `metadata.raw`.
    raw = mapping(error.get("metadata")).get("raw")
    upstream = _upstream(raw)
    outer = string(error.get("message")) or text
    inner = string(upstream.get("message")) or (str(raw) if raw else "")
    words = " ".join((f"{outer[:250]}: {inner}" if inner else outer)[:5000].split())[:700]
    said = f"HTTP {status}: {words}".rstrip(": ")
    codes = _codes(error)
    if codes & WAIT_CODES:
        return Fault("throttle", said, instructed_wait(headers, error))
    if fix := _lasting_fault(settings, status, codes, words):
        return Fault("stop", f"{fix} The server said: {said}")
    codes |= _codes(upstream) & (FILTER_CODES | LENGTH_CODES | SETTING_CODES)
    rejected = status in (400, 413, 422)
    moderated = status == 403 and "flagged_input" in mapping(error.get("metadata"))
    if status < 500 and (
        codes & FILTER_CODES or moderated or (rejected and _FILTERED.search(words))
    ):
        return Fault("refused", said)
    coded = status < 500 and bool(codes & LENGTH_CODES)
    if (coded or rejected) and (cause := overflow(words, coded, settings.sent_cap)):
        if cause == "prompt":
            return Fault("truncated", said)
        return Fault("fail" if cause == "cap" else "stop", f"{said} Lower `max_tokens`.")
    wait = instructed_wait(headers, error)
    should_retry = headers.get("x-should-retry")
    if should_retry != "false":
        if status == 429 or codes & RATE_CODES:
            return Fault("throttle", said, reset_wait(headers) if wait is None else wait)
        if should_retry == "true" or status in (408, 409) or not 400 <= status < 500:
            return Fault("retry", said, wait)
    advice = next((a for sign, a in _ADVICE.items() if re.search(sign, words, re.IGNORECASE)), "")
    lasting = codes & SETTING_CODES or (
        rejected and _SETTING.search(words) and _COMPLAINT.search(words)
    )
    return Fault("stop" if lasting else "fail", f"{said} {advice}".strip())


def _upstream(raw: object) -> Json:
    if isinstance(raw, str):
        with contextlib.suppress(ValueError, RecursionError):
            raw = json.loads(raw)
    body = next(iter(mappings(raw)), mapping(raw))
    return error_in(body) or body


def _lasting_fault(settings: HostedSettings, status: int, codes: set[str], words: str) -> str:
    """The fix, if no request can succeed without one."""
    key = settings.key_variable
    if (
        status == 402
        or codes & BILLING_CODES
        or any(code.endswith("spend_limit_exceeded") for code in codes)
        or (status == 400 and _NO_CREDIT.search(words))
    ):
        return "The account is out of credit or at its spending limit: check its billing settings."
    if any("perday" in code for code in codes):
        return "The account's daily quota is used up: run again tomorrow, or raise it in billing."
    if status == 401 or codes & KEY_CODES:
        if named := " or ".join(settings.secret_variables):
            return f"The key or token in {named} was rejected, or has expired: renew it."
        if key is None:
            return "The server wants a key: name the variable that holds it in `api_key_env`."
        return f"The key in {key} was rejected: put a valid one there, or correct `api_key_env`."
    if codes & ACCESS_CODES:
        return f"The key has no access to {settings.model}: check `api_key_env` and `model`."
    if status == 410 or codes & RETIRED_CODES or (status < 500 and _RETIRED.search(words)):
        return f"{settings.model} is retired: name its successor in `model`."
    if status in (400, 404) and "v1/responses" in words and settings.api is None:
        return f"{settings.model} needs the Responses API: set `api: responses`."
    if status == 404 or codes & MODEL_CODES or (status == 400 and _NO_MODEL.search(words)):
        return f"{settings.root} does not know {settings.model}: check `model` and `base_url`."
    if 300 <= status < 400 or status == 405:
        return f"{settings.root} is not the address of the API: check `base_url`."
    return ""


def _codes(error: Json) -> set[str]:
    """Every machine-readable name in an error, wherever its vendor keeps it."""
    names = [error.get("type"), error.get("code"), error.get("status")]
    names += [mapping(error.get("details")).get("error_code")]
    names += [mapping(error.get("metadata")).get(name) for name in ("error_type", "reason")]
    for detail in mappings(error.get("details")):
        names.append(detail.get("reason"))
        names += [violation.get("quotaId") for violation in mappings(detail.get("violations"))]
    return {name.lower() for name in names if isinstance(name, str)}
