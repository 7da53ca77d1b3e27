"""Each vendor's own SDK completes the same batch against the test server."""

import io
import json

import httpx
import pytest

from tests.batches.replies import conversation, error_body, reply_body, text_for
from tests.batches.server import KEY, Fate

QUESTIONS = {f"q{n}": f"Is {n} prime?\nOptions: yes | no | é" for n in range(7)}
REJECTED = "q3"
EXPECTED = {name: None if name == REJECTED else text_for([q]) for name, q in QUESTIONS.items()}


@pytest.fixture
def server(server):
    def respond(form, body):
        if conversation(form, body) == (QUESTIONS[REJECTED],):
            return 400, error_body(form, 400)
        return 200, reply_body(form, body)

    server.respond, server.page = respond, 2
    return server


def jsonl(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def user(question):
    return [{"role": "user", "content": question}]


def with_openai(server, url="/v1/chat/completions"):
    openai = pytest.importorskip("openai")
    from openai.types.chat import ChatCompletion
    from openai.types.responses import Response

    client = openai.OpenAI(api_key=KEY, base_url=server.url("openai"), max_retries=0)
    field = "messages" if "chat" in url else "input"
    lines = jsonl(
        {"custom_id": name, "method": "POST", "url": url, "body": {"model": "m", field: user(q)}}
        for name, q in QUESTIONS.items()
    )
    file = client.files.create(file=("in.jsonl", lines), purpose="batch")
    batch = client.batches.create(input_file_id=file.id, endpoint=url, completion_window="24h")
    while batch.status == "in_progress":
        batch = client.batches.retrieve(batch.id)
    openai.types.Batch.model_validate(batch.to_dict())
    texts = {}
    for name in filter(None, (batch.output_file_id, batch.error_file_id)):
        for line in map(json.loads, client.files.content(name).iter_lines()):
            response, text = line["response"], None
            if response and response["status_code"] == 200 and "chat" in url:
                text = ChatCompletion.model_validate(response["body"]).choices[0].message.content
            elif response and response["status_code"] == 200:
                text = Response.construct(**response["body"]).output_text
            texts[line["custom_id"]] = text
    return texts, batch.id, [each.id for each in client.batches.list()]


def with_responses(server):
    return with_openai(server, "/v1/responses")


def with_anthropic(server):
    anthropic = pytest.importorskip("anthropic")
    client = anthropic.Anthropic(api_key=KEY, base_url=server.origin, max_retries=0)
    batches = client.messages.batches
    batch = batches.create(
        requests=[
            {"custom_id": name, "params": {"model": "m", "max_tokens": 9, "messages": user(q)}}
            for name, q in QUESTIONS.items()
        ]
    )
    while batch.processing_status != "ended":
        batch = batches.retrieve(batch.id)
    type(batch).model_validate(batch.to_dict())
    texts = {
        line.custom_id: line.result.message.content[0].text
        if line.result.type == "succeeded"
        else None
        for line in batches.results(batch.id)
    }
    return texts, batch.id, [each.id for each in batches.list()]


def with_gemini(server):
    genai = pytest.importorskip("google.genai")
    address = {"base_url": server.origin, "api_version": "v1beta"}
    client = genai.Client(api_key=KEY, vertexai=False, http_options=address)
    lines = jsonl(
        {"key": name, "request": {"contents": [{"role": "user", "parts": [{"text": q}]}]}}
        for name, q in QUESTIONS.items()
    )
    file = client.files.upload(file=io.BytesIO(lines), config={"mime_type": "jsonl"})
    batch = client.batches.create(model="m", src=file.name, config={"display_name": "mine"})
    while not batch.done:
        batch = client.batches.get(name=batch.name)
    assert batch.display_name == "mine"
    content = client.files.download(file=batch.dest.file_name) if batch.dest else b""
    read = genai.types.GenerateContentResponse.model_validate
    texts = {
        line["key"]: read(line["response"]).text if "response" in line else None
        for line in map(json.loads, content.splitlines())
    }
    return texts, batch.name, [each.name for each in client.batches.list()]


SDKS = [with_openai, with_responses, with_anthropic, with_gemini]


@pytest.mark.parametrize("sdk", SDKS)
def test_the_sdk_completes_a_batch_and_pages_through_the_list(server, sdk):
    runs = [sdk(server) for _ in range(3)]
    texts, _, listed = runs[-1]
    assert texts == EXPECTED
    assert list(texts) != list(QUESTIONS)
    assert listed == [name for _, name, _ in reversed(runs)]
    assert list(server.bought.values()) == [3] * 6


@pytest.mark.parametrize(("sdk", "kept"), list(zip(SDKS, [3, 3, 3, 0], strict=True)))
def test_the_sdk_reads_what_an_expired_batch_finished(server, sdk, kept):
    server.fates = [Fate("expired", share=3 / 7)]
    texts, *_ = sdk(server)
    assert {name: text for name, text in texts.items() if text} == {
        name: EXPECTED[name] for name in list(QUESTIONS)[:kept]
    }
    assert server.bought.total() == kept


@pytest.mark.parametrize("names", [[], ["a", "a"], ["a:b"], ["a" * 65], ["a", "b", "c"]])
def test_the_server_refuses_what_the_vendor_would(server, names):
    server.most_requests["anthropic"] = 2
    params = {"model": "m", "max_tokens": 9, "messages": user("Q?")}
    response = httpx.post(
        f"{server.origin}/v1/messages/batches",
        headers={"x-api-key": KEY, "anthropic-version": "2023-06-01"},
        json={"requests": [{"custom_id": name, "params": params} for name in names]},
    )
    assert (response.status_code, server.batches) == (400, [])
