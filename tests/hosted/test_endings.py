"""What becomes of each way in which a server can end, or fail to give, a reply."""

import json

import pytest

from metagauge.models.exchange import ModelStoppedError, RequestFailedError
from tests.hosted.client import complete, complete_all, model, question
from tests.hosted.server import Answer, chat, error
from tests.hosted.test_dialects import claude, gemini

GOOD = Answer(chat("Answer: A"))
PART = {"text": "Answer: A"}
NO_TOKENS = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


@pytest.mark.parametrize(
    ("finish", "outcome"),
    [("STOP", "ok"), ("CONTINUATION", "truncated"), ("ESCALATION", "refused")],
)
def test_a_gemini_ending_has_its_meaning_whatever_text_came(server, finish, outcome):
    server.script(Answer(gemini(PART, finish=finish)), Answer(gemini(finish="MODEL_ARMOR")))
    assert [complete(server, provider="gemini").outcome for _ in "12"] == [outcome, "refused"]


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        *(
            ("gemini", gemini(*parts, finish=finish))
            for finish in ("OTHER", "MALFORMED_RESPONSE", "NEW_NEXT_YEAR", None)
            for parts in ([], [PART])
        ),
        ("openai", chat("Answer: A", "new_next_year")),
        ("openai", chat(None, "tool_calls")),
        ("anthropic", claude({"type": "text", **PART}, stop="new_next_year")),
    ],
)
def test_a_bad_or_unknown_ending_is_no_reply_and_is_not_bought_often(server, provider, body):
    server.script(Answer(body))
    with pytest.raises(RequestFailedError, match="billed attempts"):
        complete(server, provider=provider)
    assert server.count == 4


def test_the_user_can_say_what_an_ending_means(server):
    server.script(Answer(chat("Answer: A", "fini")))
    with pytest.raises(RequestFailedError, match=r"endings: {fini: ok}"):
        complete(server, retries=0)
    assert complete(server, endings={"fini": "ok"}).outcome == "ok"


@pytest.mark.parametrize(
    "body",
    [
        chat("Rate limit exceeded.") | {"usage": NO_TOKENS},
        chat("The service is unavailable.") | {"usage": None},
        chat("Bitte warten.") | {"usage": NO_TOKENS, "model": None},
    ],
)
def test_an_error_in_the_place_of_the_text_is_retried(server, body):
    server.script(Answer(body), GOOD)
    assert (complete(server).text, server.count) == ("Answer: A", 2)


@pytest.mark.parametrize(
    "body",
    [
        chat("Rate limit exceeded."),
        chat("Answer: a type error") | {"usage": NO_TOKENS},
        chat("Paris") | {"usage": NO_TOKENS},
    ],
)
def test_a_reply_is_not_taken_for_an_error(server, body):
    server.script(Answer(body))
    assert (complete(server).outcome, server.count) == ("ok", 1)


def stream(*events):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in events)
    text = ": keep-alive\r\n\r\n" + "".join(f"event: x\r\ndata: {x}\r\n\r\n" for x in lines)
    return Answer(text.encode(), headers={"content-type": "text/event-stream"})


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}], "usage": None}


CHUNKS = [delta(reasoning="Hm"), delta(content="Answer"), delta(content=": A")]
CLAUDE_EVENTS = [
    {"type": "message_start", "message": claude(stop=None, input_tokens=7, output_tokens=1)},
    {"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "Hm"}},
    {"type": "content_block_start", "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Answer: A"}},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 3}},
]
GEMINI_EVENTS = [
    gemini({"text": "Hm", "thought": True}, {"text": "Answer"}, finish=None),
    gemini({"text": ": A"}, promptTokenCount=7, candidatesTokenCount=3),
]
TOTALS = {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 3}}


@pytest.mark.parametrize(
    ("provider", "whole", "cut"),
    [
        ("openai", [*CHUNKS, delta("stop"), TOTALS, "[DONE]"], CHUNKS),
        ("openai", [*CHUNKS, TOTALS, "[DONE]"], [*CHUNKS, '{"choi', "[DONE]"]),
        ("anthropic", CLAUDE_EVENTS, CLAUDE_EVENTS[:-1]),
        ("anthropic", CLAUDE_EVENTS, [*CLAUDE_EVENTS, {"error": {"type": "overloaded_error"}}]),
        ("gemini", GEMINI_EVENTS, GEMINI_EVENTS[:-1]),
    ],
)
def test_an_event_stream_is_read_if_it_is_whole(server, provider, whole, cut):
    server.script(stream(*cut), stream(*whole))
    reply = complete(server, provider=provider)
    assert (reply.outcome, reply.text, reply.reasoning) == ("ok", "Answer: A", "Hm")
    assert (reply.input_tokens, reply.output_tokens, server.count) == (7, 3, 2)


def through_gateway(status, **inner):
    raw = json.dumps({"error": inner})
    return error(status, "Provider returned error", code=status, metadata={"raw": raw})


@pytest.mark.parametrize(
    "fault",
    [
        error(400, code="bio_policy"),
        error(400, code="cyber_policy"),
        error(400, "Output blocked by content filtering policy", type="invalid_request_error"),
        through_gateway(400, code="content_filter"),
    ],
)
def test_a_blocked_prompt_is_refused(server, fault):
    server.script(fault)
    assert (complete(server).outcome, server.count) == ("refused", 1)


LIMIT = "This model's maximum context length is 8192 tokens."


@pytest.mark.parametrize(
    "words",
    [
        "prompt is too long: 210000 tokens > 200000 maximum",
        "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
        f"{LIMIT} However, you requested 13000 tokens (9000 in the messages, 4000 in the"
        " completion). Please reduce the length of the messages or completion.",
        f"{LIMIT} However, your request has 9,000 input tokens.",
        f"{LIMIT} However, you requested 4000 output tokens and your prompt contains at least"
        " 9000 input tokens.",
        "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
        "Input is too long for requested model.",
    ],
)
def test_a_prompt_that_cannot_fit_is_truncated(server, words):
    server.script(error(400, words), through_gateway(400, message=words))
    assert [complete(server, max_tokens=4000).outcome for _ in "12"] == ["truncated"] * 2


@pytest.mark.parametrize("code", [None, "context_length_exceeded"])
@pytest.mark.parametrize(("cap", "raised"), [(8000, RequestFailedError), (9000, ModelStoppedError)])
@pytest.mark.parametrize(
    "words",
    [
        LIMIT + " However, you requested more (500 in the messages, {cap} in the completion).",
        "'max_tokens' is too large: {cap}. " + LIMIT + " Your request has 500 input tokens.",
        "input length and `max_tokens` exceed context limit: 500 + {cap} > 8192",
    ],
)
def test_a_cap_that_leaves_no_room_is_not_blamed_on_the_prompt(server, words, cap, raised, code):
    server.script(error(400, words.format(cap=cap), code=code))
    with pytest.raises(raised, match="Lower `max_tokens`"):
        complete(server, max_tokens=cap)


def test_credit_that_is_only_reserved_is_waited_for(server):
    server.script(error(402, code=402, metadata={"reason": "in_flight_budget_exhausted"}), GOOD)
    assert (complete(server).outcome, server.count) == ("ok", 2)


def test_a_gateways_real_error_is_shown(server):
    server.script(through_gateway(400, message="The host lacks this quantisation."))
    with pytest.raises(RequestFailedError, match="lacks this quantisation"):
        complete(server)


@pytest.mark.parametrize(
    ("provider", "fault", "fix"),
    [
        ("gemini", Answer(gemini(finish="PUP_LIMITED_DISABLED")), "disabled the account"),
        ("openai", Answer(b"Gone", 410), "retired: name its successor in `model`"),
        ("openai", error(400, "The model `x` has been decommissioned."), "retired"),
        ("openai", error(404, "This model is only supported in v1/responses."), "api: responses"),
        (
            "anthropic",
            error(400, '"thinking.type.enabled" is not supported. Use "thinking.type.adaptive".'),
            "Set `reasoning_effort`",
        ),
        ("anthropic", error(400, "adaptive thinking is not supported"), "Set `thinking_budget`"),
        ("anthropic", error(400, "`temperature` may only be 1 here"), "Remove `temperature`"),
        ("anthropic", error(400, "max_tokens: 16000 > 8192, the maximum"), "Lower `max_tokens`"),
        ("gemini", error(400, "Logprobs is not enabled for this model"), "Set `logprobs: false`"),
    ],
)
def test_what_no_request_can_get_past_stops_at_once(server, provider, fault, fix):
    server.script(fault)
    settings = model(server, provider=provider, concurrency=1)
    *_, last = complete_all(settings, [question(i) for i in range(5)])
    assert server.count == 1
    with pytest.raises(ModelStoppedError, match=fix):
        raise last


SLASHED = "sk/Zq81+kW0/xT55="


@pytest.mark.parametrize("slash", ["\\/", "\\\\/", "\\u002f", "\\u002F", "%2F"])
def test_no_spelling_of_an_echoed_key_is_kept(server, monkeypatch, slash):
    monkeypatch.setenv("TEST_KEY", SLASHED)
    body = json.dumps(chat(f"You sent {SLASHED}")).replace("/", slash)
    server.script(Answer(body.encode()))
    reply = complete(server)
    assert reply.text == "You sent [key]"
    assert "Zq81" not in repr(reply)


def test_a_key_that_is_streamed_in_pieces_is_not_kept(server, monkeypatch):
    monkeypatch.setenv("TEST_KEY", SLASHED)
    server.script(stream(delta(content=SLASHED[:9]), delta("stop", content=SLASHED[9:])))
    assert "Zq81" not in repr(complete(server))


def test_a_secret_with_a_space_is_not_kept_when_the_address_is_echoed(server, monkeypatch):
    monkeypatch.setenv("SIGNATURE", "Zq81+kW0/xT55= x")
    server.script(Answer(chat("You sent ?sig=Zq81%2BkW0%2FxT55%3D+x")))
    assert complete(server, query={"sig": "${SIGNATURE}"}).text == "You sent ?sig=[key]"
