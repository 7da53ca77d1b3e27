import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from metagauge.models.exchange import Message
from metagauge.models.providers.hosted import wire
from metagauge.models.providers.hosted.codec import DIALECTS
from metagauge.models.providers.hosted.faults import classify, error_in
from metagauge.models.providers.hosted.settings import HostedSettings
from tests.hosted.client import KEY, complete, model, question
from tests.hosted.server import Answer, chat

TURNS = (*question(), Message("assistant", ""), Message("user", "Sure?"))


def claude(*blocks, stop="end_turn", **usage):
    return {"content": list(blocks), "stop_reason": stop, "model": "claude-x", "usage": usage}


def gemini(*parts, finish="STOP", **usage):
    content = {"role": "model", **({"parts": list(parts)} if parts else {})}
    candidates = [{"content": content, "finishReason": finish}]
    return {"candidates": candidates, "usageMetadata": usage, "modelVersion": "gemini-x"}


def test_openai_sends_only_what_is_set_and_keeps_what_came(server):
    server.script(Answer(chat("Answer: A")))
    reply = complete(server)
    (call,) = server.calls
    assert (call.path, call.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert call.body == {
        "model": "some/model",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Q?"}],
        "max_tokens": 16_000,
    }
    assert json.loads(reply.raw) == chat("Answer: A")
    assert (reply.text, reply.model_version) == ("Answer: A", "served-2026-01")
    assert (reply.input_tokens, reply.output_tokens) == (100, 10)


def test_openai_settings_reach_the_body(server):
    body = chat("A")
    odds = [{"token": "A", "logprob": -0.5}, {"token": ".", "logprob": -9999.0}]
    body["choices"][0]["logprobs"] = {"content": odds}
    server.script(Answer(body))
    reply = complete(
        server,
        temperature=0,
        max_tokens=99,
        max_tokens_field="max_completion_tokens",
        reasoning_effort="low",
        logprobs=True,
        system_role=False,
        extra_body={"provider": {"only": ["host"]}},
    )
    assert server.calls[0].body == {
        "model": "some/model",
        "messages": [{"role": "user", "content": "Be brief.\n\nQ?"}],
        "temperature": 0,
        "max_completion_tokens": 99,
        "reasoning_effort": "low",
        "logprobs": True,
        "provider": {"only": ["host"]},
    }
    assert reply.probabilities == {"tokens": [["A", -0.5], [".", None]]}


def test_a_vendors_key_never_goes_to_another_address_unasked(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    complete(server, api_key_env=None)
    assert "authorization" not in server.calls[0].headers
    own = HostedSettings(name="m", provider="openai", model="m")
    assert (own.key_variable, own.cap_field) == ("OPENAI_API_KEY", "max_completion_tokens")


def test_anthropic(server):
    blocks = [{"type": "thinking", "thinking": "Answer: B?"}]
    blocks += [{"type": "text", "text": "Answer: "}, {"type": "text", "text": "A"}]
    usage = {"input_tokens": 5, "cache_creation_input_tokens": 7, "cache_read_input_tokens": 11}
    server.script(Answer(claude(*blocks, output_tokens=40, **usage)))
    bare = server.url.removesuffix("/v1")
    reply = complete(server, TURNS, provider="anthropic", reasoning_effort="high", base_url=bare)
    complete(server, provider="anthropic", thinking_budget=2000)
    first, second = server.calls
    assert first.path == second.path == "/v1/messages"
    assert (first.headers["x-api-key"], first.headers["anthropic-version"]) == (KEY, "2023-06-01")
    assert first.body["system"] == "Be brief."
    assert [m["content"] for m in first.body["messages"]] == ["Q?", "(nothing)", "Sure?"]
    assert first.body["thinking"] == {"type": "adaptive"}
    assert first.body["output_config"] == {"effort": "high"}
    assert second.body["thinking"] == {"type": "enabled", "budget_tokens": 2000}
    assert (reply.text, reply.reasoning) == ("Answer: A", "Answer: B?")
    assert (reply.input_tokens, reply.cached_tokens, reply.output_tokens) == (23, 11, 40)


def test_gemini(server):
    parts = [{"text": "Answer: B?", "thought": True}, {"text": "Answer: A"}]
    server.script(Answer(gemini(*parts, candidatesTokenCount=3, thoughtsTokenCount=30)))
    reply = complete(
        server,
        TURNS,
        provider="gemini",
        model="models/flash",
        base_url=server.url.removesuffix("/v1"),
        thinking_budget=0,
        extra_body={"generationConfig": {"seed": 1}},
    )
    (call,) = server.calls
    assert call.path == "/v1beta/models/flash:generateContent"
    assert call.headers["x-goog-api-key"] == KEY
    assert call.body["systemInstruction"] == {"parts": [{"text": "Be brief."}]}
    assert [turn["role"] for turn in call.body["contents"]] == ["user", "model", "user"]
    assert call.body["generationConfig"] == {
        "maxOutputTokens": 16_000,
        "thinkingConfig": {"thinkingBudget": 0},
        "seed": 1,
    }
    assert (reply.text, reply.reasoning, reply.output_tokens) == ("Answer: A", "Answer: B?", 33)


def test_thinking_that_uses_up_the_cap_is_truncated_and_billed(server):
    server.script(Answer(gemini(finish="MAX_TOKENS", thoughtsTokenCount=64)))
    reply = complete(server, provider="gemini")
    assert (reply.outcome, reply.text, reply.output_tokens) == ("truncated", "", 64)


@pytest.mark.parametrize(
    ("provider", "body", "outcome", "text"),
    [
        ("openai", chat(None, "length", reasoning="Answer: A? Perhaps"), "truncated", ""),
        ("openai", chat(None, reasoning_content="Answer: A"), "empty", ""),
        ("openai", chat("B", reasoning_details=[{"text": "Answer: A"}]), "ok", "B"),
        ("openai", chat("<think>Answer: A</think>\nAnswer: B"), "ok", "Answer: B"),
        ("openai", chat("Answer: A</think>Answer: B"), "ok", "Answer: B"),
        ("openai", chat("<think>Answer: A", "length"), "truncated", ""),
        ("openai", chat("<think>Answer: A"), "empty", ""),
        ("openai", chat([{"type": "thinking"}, {"type": "text", "text": "B"}]), "ok", "B"),
        ("openai", chat(None, refusal="I cannot."), "refused", "I cannot."),
        ("openai", chat("", "content_filter"), "refused", ""),
        ("openai", chat("B \ud83d", "eos"), "ok", "B \ufffd"),
        ("openai", b"\n\n" + json.dumps(chat("B")).encode(), "ok", "B"),
        ("anthropic", claude(), "empty", ""),
        ("anthropic", claude(stop="refusal"), "refused", ""),
        ("anthropic", claude({"type": "thinking"}, stop="max_tokens"), "truncated", ""),
        ("gemini", gemini(), "empty", ""),
        ("gemini", gemini(finish="SAFETY"), "refused", ""),
        ("gemini", {"promptFeedback": {"blockReason": "OTHER"}}, "refused", ""),
    ],
)
def test_outcomes_stay_apart_and_reasoning_is_no_answer(server, provider, body, outcome, text):
    server.script(Answer(body))
    reply = complete(server, provider=provider)
    assert (reply.outcome, reply.text, server.count) == (outcome, text, 1)


def test_a_ticket_is_polled_not_resent(server):
    server.script(Answer({}, 202, {"NVCF-REQID": "r1"}), Answer(chat("B")))
    assert complete(server).text == "B"
    assert [call.path for call in server.calls] == ["/v1/chat/completions", "/v1/status/r1"]


FIELDS = """choices message content usage finish_reason logprobs candidates parts text type error
code details violations metadata prompt_tokens usageMetadata stop_reason finishReason""".split()  # noqa: SIM905
ANY_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=12,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(FIELDS), ANY_JSON, max_size=4))
def test_no_body_crashes_a_reader(body):
    hosted = HostedSettings(name="m", provider="openai", model="m", base_url="http://127.0.0.1")
    assert classify(hosted, 200, {}, error_in(body), "").message
    for dialect in DIALECTS.values():
        try:
            reply = dialect.read(body)
        except wire.NoReplyError:
            continue
        assert reply.outcome != "ok" or reply.text.strip()
        tokens = dialect.tokens(body)
        assert 0 <= tokens["cached_tokens"] <= tokens["input_tokens"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"budget": 5}, "budget needs prices"),
        ({"base_url": "localhost:8000"}, "must look like"),
        ({"base_url": "http://me:secret@127.0.0.1/v1"}, "no password"),
        ({"api_key_env": KEY}, "not the key itself"),
        ({"extra_body": {"stream": True}}, "cannot set stream"),
        ({"thinking_budget": 2000}, "use reasoning_effort"),
        ({"provider": "anthropic", "thinking_budget": 100}, "at least 1024"),
        ({"provider": "anthropic", "logprobs": True}, "no logprobs"),
        ({"provider": "gemini", "thinking_budget": 16_000}, "below max_tokens"),
    ],
)
def test_settings_that_cannot_work_are_refused(server, changes, message):
    with pytest.raises(ValidationError, match=message):
        model(server, **changes)
