import itertools
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from metagauge.models.exchange import ModelStoppedError, RequestFailedError
from metagauge.models.providers.hosted import connections
from metagauge.models.providers.hosted.waits import instructed_wait, reset_wait
from tests.hosted.client import KEY, complete, complete_all, model, question
from tests.hosted.server import Answer, chat, error, guess

GOOD = Answer(chat("Answer: A"))
QUOTA_WORDS = "You exceeded your current quota, please check your plan and billing details."
DATE = {"date": "Fri, 25 Dec 2026 07:00:00 GMT"}


def gemini_quota(period):
    details = [{"violations": [{"quotaId": f"GenerateRequests{period}PerProjectPerModel"}]}]
    details += [{"retryDelay": "1s"}]
    return error(429, QUOTA_WORDS, code=429, details=details)


@pytest.mark.parametrize(
    "fault",
    [
        *(error(status) for status in (408, 409, 429, 500, 502, 503, 529)),
        error(400, headers={"x-should-retry": "true"}),
        Answer({"choices": None, "error": {"code": 429}}),
        Answer({"choices": [{"error": {"code": 502}, "message": {"content": "Answer: B"}}]}),
        Answer({"choices": []}),
        Answer(b"<html>Gateway</html>"),
        Answer(chat("Answer: B", "insufficient_system_resource")),
        Answer(behaviour="drop"),
        Answer(chat("Answer: B"), behaviour="cut"),
    ],
)
def test_a_passing_fault_is_retried_a_bounded_number_of_times(server, fault):
    server.script(fault, GOOD)
    assert (complete(server).text, server.count) == ("Answer: A", 2)
    server.script(fault)
    with pytest.raises(RequestFailedError, match="retries"):
        complete(server, retries=2)
    assert server.count == 2 + 3


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (error(429, QUOTA_WORDS, type="insufficient_quota"), "out of credit.*billing"),
        (error(429, code="project_spend_limit_exceeded"), "billing"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "billing"),
        (error(400, "Your credit balance is too low."), "billing"),
        (error(400, "You have reached your specified API usage limits."), "billing"),
        (error(402), "billing"),
        (error(200, code=402), "billing"),
        (gemini_quota("PerDay"), "daily quota"),
        (error(401, f"Incorrect API key provided: {KEY}"), "TEST_KEY was rejected"),
        (error(400, details=[{"reason": "API_KEY_INVALID"}]), "TEST_KEY was rejected"),
        (error(403, type="permission_error"), "no access"),
        (Answer(b"Not Found", 404), "`model` and `base_url`"),
        (error(400, "some/model is not a valid model ID"), "`model`"),
        (Answer(b"", 307, {"location": "/elsewhere"}), "`base_url`"),
        (error(400, "'temperature' is fixed.", code="unsupported_value"), "Remove `temperature`"),
        (
            error(400, "Use 'max_completion_tokens' instead.", code="unsupported_parameter"),
            "`max_tokens_field`",
        ),
        (error(429, headers={"retry-after": "86400"}), "wait of 86400 s"),
    ],
)
def test_a_lasting_fault_stops_the_model_at_once_and_names_the_fix(server, fault, fix):
    server.script(fault)
    results = complete_all(model(server, concurrency=1), [question(i) for i in range(5)])
    assert server.count == 1
    for result in results:
        with pytest.raises(ModelStoppedError, match=fix):
            raise result
        assert KEY not in str(result)


@pytest.mark.parametrize(
    "fault",
    [
        error(400),
        error(403),
        error(413),
        error(422),
        error(500, headers={"x-should-retry": "false"}),
    ],
)
def test_a_rejected_request_is_not_retried(server, fault):
    server.script(fault)
    with pytest.raises(RequestFailedError, match=r"No\."):
        complete(server)
    assert server.count == 1


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (error(400, code="content_filter"), "refused"),
        (error(403, code=403, metadata={"flagged_input": "Q?", "reasons": ["x"]}), "refused"),
        (error(400, code="context_length_exceeded"), "truncated"),
    ],
)
def test_a_fault_of_the_prompt_is_its_outcome(server, fault, outcome):
    server.script(fault)
    reply = complete(server)
    assert (reply.outcome, reply.text, server.count) == (outcome, "", 1)


def test_a_per_minute_quota_is_waited_out(server):
    server.script(gemini_quota("PerMinute"), Answer({"candidates": [{"finishReason": "STOP"}]}))
    complete(server, provider="gemini")
    first, second = server.calls
    assert second.time - first.time >= 1


def test_a_rate_limit_pauses_every_worker(server):
    limited = error(429, headers={"retry-after": "0.6"})
    server.respond = lambda call: guess(call, 0.3) if call.number else limited
    complete_all(model(server, concurrency=2), [question(i) for i in range(4)])
    assert min(call.time for call in server.calls[2:]) - server.calls[0].time >= 0.6


@pytest.mark.parametrize("behaviour", ["hang", "drip"])
def test_a_server_that_never_finishes_meets_the_timeout_and_the_deadline(server, behaviour):
    server.script(Answer(b"", behaviour=behaviour))
    with pytest.raises(RequestFailedError, match=r"`timeout`.*`deadline`"):
        complete(server, timeout=0.1, deadline=0.3, retries=100)
    assert server.count <= 3


def test_an_endless_reply_is_cut_off(server, monkeypatch):
    monkeypatch.setattr(connections, "LARGEST_BODY", 2**20)
    server.script(Answer(chat("A" * 2**21)))
    with pytest.raises(RequestFailedError, match="larger than 1 MB"):
        complete(server)


def test_a_server_that_is_not_running_stops_the_model(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ModelStoppedError, match="check `base_url`"):
            complete(server, base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")


@pytest.mark.parametrize("value", ["", "sk-two\nlines"])
def test_an_unusable_key_is_named_by_its_variable(server, monkeypatch, value):
    monkeypatch.setenv("TEST_KEY", value)
    with pytest.raises(ModelStoppedError, match=r"^TEST_KEY") as caught:
        complete(server)
    assert "sk-two" not in str(caught.value)
    assert server.count == 0


def test_an_echoed_key_is_not_kept(server):
    server.script(Answer(chat(f"You sent {KEY}")))
    assert KEY not in repr(complete(server))


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "9"}, 0.25),
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after": "Fri, 25 Dec 2026 07:00:07 GMT", **DATE}, 7),
        ({"retry-after": "Fri, 25 Dec 2026 06:00:00 GMT", **DATE}, None),
        *(({"retry-after": bad}, None) for bad in ("-1", "nan", "inf", "1e999", "soon", "")),
    ],
)
def test_retry_after_in_its_forms(headers, seconds):
    assert instructed_wait(headers, {}) == seconds


def test_the_reset_of_the_limit_that_ran_out_is_the_fallback():
    openai = {"x-ratelimit-reset-requests": "20ms", "x-ratelimit-reset-tokens": "1m30s"}
    assert reset_wait(openai) == 0.02
    assert reset_wait({**openai, "x-ratelimit-remaining-tokens": "0"}) == 90
    assert reset_wait({"anthropic-ratelimit-tokens-reset": "2026-12-25T07:00:05Z", **DATE}) == 5


def test_processes_on_one_account_share_its_requests_per_minute(server):
    code = (
        "import sys, types; from tests.hosted.client import *\n"
        "settings = model(types.SimpleNamespace(url=sys.argv[1]), requests_per_minute=600)\n"
        "print(flush=True); input(); complete_all(settings, [question(i) for i in range(6)])"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-c", code, server.url]
    jobs = [subprocess.Popen(command, env=environment, **options) for _ in range(2)]
    for job in jobs:
        job.stdout.readline()
    for job in jobs:
        job.stdin.write(b"\n")
        job.stdin.flush()
    for job in jobs:
        job.communicate()
    gaps = [b.time - a.time for a, b in itertools.pairwise(server.calls)]
    assert len(gaps) == 11
    assert sum(gaps) > 0.8  # 1.1 s if shared, 0.5 s if not
