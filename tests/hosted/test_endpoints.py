"""The Responses API, and the cloud hosts."""

import json

import pytest
import yaml
from pydantic import TypeAdapter, ValidationError

from metagauge.models.exchange import ModelStoppedError, ReplyFormat, Request, RequestFailedError
from tests.hosted.client import KEY, complete, model, question
from tests.hosted.server import Answer, chat, error
from tests.hosted.test_dialects import TURNS, claude, gemini
from tests.hosted.test_endings import stream

TOKEN = "ya29.a-short-lived-token"


def said(text, phase="final_answer", **fields):
    part = {"type": "output_text", "text": text, "annotations": [], **fields}
    usual = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    return usual | {"phase": phase, "content": [part]}


def response(*output, status="completed", **fields):
    usage = {
        "input_tokens": 50,
        "input_tokens_details": {"cached_tokens": 20, "cache_write_tokens": 10},
        "output_tokens": 9,
        "output_tokens_details": {"reasoning_tokens": 6},
        "total_tokens": 59,
    }
    usual = {"id": "resp_1", "object": "response", "created_at": 0, "model": "pro-1", "tools": []}
    usual |= {"parallel_tool_calls": False, "tool_choice": "none", "usage": usage, "error": None}
    return usual | {"output": list(output), "status": status, **fields}


THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "Hm"}]}
LOGPROBS = [{"token": "A", "logprob": -0.5, "bytes": [65], "top_logprobs": []}]
WHOLE = response(THOUGHT, said("Answer: B?", "commentary"), said("Answer: A", logprobs=LOGPROBS))


def ask(server, conversation=None, **changes):
    return complete(server, conversation, api="responses", **changes)


def test_a_response_is_not_stored_by_the_vendor_and_only_its_final_answer_counts(server):
    server.script(Answer(WHOLE))
    reply = ask(server, TURNS, reasoning_effort="low", logprobs=True)
    (call,) = server.calls
    assert (call.path, call.body["store"]) == ("/v1/responses", False)
    assert (call.body["reasoning"], call.body["max_output_tokens"]) == ({"effort": "low"}, 16_000)
    assert [turn["role"] for turn in call.body["input"]] == [m.role for m in TURNS]
    assert (reply.outcome, reply.text, reply.reasoning) == ("ok", "Answer: A", "Hm\n\nAnswer: B?")
    assert (reply.input_tokens, reply.cached_tokens, reply.cache_write_tokens) == (50, 20, 10)
    assert (reply.output_tokens, reply.reasoning_tokens) == (9, 6)
    assert reply.probabilities == {"tokens": [["A", -0.5]]}


def test_the_vendors_own_types_accept_our_request_and_the_test_servers_reply(server):
    types = pytest.importorskip("openai.types.responses")
    types.Response.model_validate(WHOLE)
    server.script(Answer(WHOLE))
    ask(server, TURNS, reasoning_effort="low", logprobs=True, temperature=0)
    body = server.calls[0].body
    fields = types.response_create_params.ResponseCreateParamsNonStreaming
    assert set(body) <= fields.__required_keys__ | fields.__optional_keys__
    turns = TypeAdapter(list[types.EasyInputMessageParam])
    assert turns.validate_python(body["input"]) == body["input"]
    TypeAdapter(list[types.ResponseIncludable]).validate_python(body["include"])


def incomplete(reason):
    return response(said("Ans"), status="incomplete", incomplete_details={"reason": reason})


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (Answer(incomplete("max_output_tokens")), "truncated"),
        (Answer(incomplete("content_filter")), "refused"),
        (Answer(response(THOUGHT)), "empty"),
        (Answer(response(said("") | {"content": [{"refusal": "No."}]})), "refused"),
        (Answer(response(status="failed", error={"code": "bio_policy"})), "refused"),
        (stream({"type": "response.completed", "response": WHOLE}), "ok"),
    ],
)
def test_a_responses_outcomes(server, answer, outcome):
    server.script(answer)
    reply = ask(server)
    assert (reply.outcome, reply.output_tokens, server.count) == (outcome, 9, 1)


@pytest.mark.parametrize(
    "body",
    [
        response(status="failed", error={"code": "server_error", "message": "Oops."}),
        response(said("Answer: B"), status="in_progress"),
        incomplete("new_next_year"),
    ],
)
def test_an_unfinished_response_is_asked_again(server, body):
    server.script(Answer(body), Answer(WHOLE))
    assert (ask(server).text, server.count) == ("Answer: A", 2)


VERTEX = "/v1/projects/p/locations/global/publishers"
BEARER = "headers: {Authorization: 'Bearer ${TOKEN}'}"
CLAUDE = claude({"type": "text", "text": "A"}, input_tokens=1)


@pytest.mark.parametrize(
    ("root", "keys", "body", "path", "sent"),
    [
        (
            "/openai/deployments/d",
            "headers: {api-key: '${TOKEN}'}\nquery: {api-version: 2024-10-21}",
            chat("A"),
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
            {"api-key": TOKEN},
        ),
        (
            "/anthropic",
            f"provider: anthropic\n{BEARER}",
            CLAUDE,
            "/anthropic/v1/messages",
            {"authorization": f"Bearer {TOKEN}", "model": "x@1"},
        ),
        (
            "",
            f"provider: anthropic\napi: invoke\n{BEARER}",
            CLAUDE,
            "/model/x@1/invoke",
            {"anthropic_version": "bedrock-2023-05-31", "model": None},
        ),
        (
            f"{VERTEX}/anthropic",
            f"provider: anthropic\n{BEARER}",
            CLAUDE,
            f"{VERTEX}/anthropic/models/x@1:rawPredict",
            {"anthropic_version": "vertex-2023-10-16", "model": None, "x-api-key": None},
        ),
        (
            f"{VERTEX}/google",
            "provider: gemini\nquery: {key: '${TOKEN}'}",
            gemini({"text": "A"}),
            f"{VERTEX}/google/models/x@1:generateContent?key={TOKEN}",
            {"x-goog-api-key": None},
        ),
    ],
)
def test_each_cloud_hosts_address_and_key(server, monkeypatch, root, keys, body, path, sent):
    monkeypatch.setenv("TOKEN", TOKEN)
    server.script(Answer(body | {"echo": TOKEN}))
    address = server.url.removesuffix("/v1") + root
    given = {"base_url": address, "model": "x@1", "api_key_env": None, **yaml.safe_load(keys)}
    reply = complete(server, **given)
    (call,) = server.calls
    assert (reply.text, call.path) == ("A", path)
    assert {name: (call.headers | call.body).get(name) for name in sent} == sent
    assert TOKEN not in reply.raw + model(server, **given).model_dump_json()


def test_a_token_is_named_by_its_variable_when_it_is_missing_or_rejected(server, monkeypatch):
    given = {"api_key_env": None, **yaml.safe_load(BEARER)}
    monkeypatch.delenv("TOKEN", raising=False)
    with pytest.raises(ModelStoppedError, match=r"TOKEN is not set.*`headers`"):
        complete(server, **given)
    monkeypatch.setenv("TOKEN", TOKEN)
    server.script(error(401, f"Bad {TOKEN}"), error(400, f"Bad {TOKEN}"))
    with pytest.raises(ModelStoppedError, match=r"TOKEN was rejected.*Bad \[key\]"):
        complete(server, **given)
    with pytest.raises(RequestFailedError, match=r"Bad \[key\]"):
        complete(server, **given)


def test_headers_are_in_no_key_and_no_report(server):
    request = Request(question(), ReplyFormat())
    plain, more = model(server), model(server, headers={"x-team": "ours"}, query={"v": "ours"})
    assert plain.describe(request) == more.describe(request)
    assert plain.describe(request) != model(server, api="responses").describe(request)
    assert "ours" not in json.dumps(more.shareable())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"headers": {"api-key": KEY}}, "looks secret"),
        ({"query": {"key": KEY}}, "looks secret"),
        ({"headers": {"x-team": "$TEAM"}}, r"as \${NAME}"),
        ({"headers": {"x-team": "a\nb"}}, "one line"),
        ({"api": "responses", "provider": "gemini"}, "for provider openai"),
        ({"api": "responses", "extra_body": {"background": True}}, "cannot set background"),
    ],
)
def test_settings_that_would_leak_or_fail_are_refused(server, changes, message):
    with pytest.raises(ValidationError, match=message):
        model(server, **changes)
