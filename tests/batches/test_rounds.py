"""What is ordered, what is kept, and what is asked again."""

import asyncio
import json
from collections import Counter

import pandas as pd
import pytest

from metagauge.models.providers.hosted.batches.account import APIS
from metagauge.models.providers.hosted.batches.queue import HostedBatches
from metagauge.models.session import Session
from metagauge.models.store.replies import ReplyStore
from tests.batches.client import (
    FORMS,
    PRICES,
    VENDORS,
    ask,
    asking,
    converse,
    model,
    outcomes,
    pending,
)
from tests.batches.replies import conversation, error_body, reply_body
from tests.batches.server import KEY, Fate
from tests.batches.vendors import RefusalError

SIX = ["ok"] * 6


def sizes(server):
    return [batch.size for batch in server.batches]


def by_question(server, answers):
    """`answers` maps a question's number to what it gets each time that it is asked."""
    times = Counter()

    def respond(form, body):
        number = int(conversation(form, body)[-1].split()[1][0])
        times[number] += 1
        script = answers.get(number, [])
        if times[number] > len(script):
            return 200, reply_body(form, body)
        return script[times[number] - 1](form, body)

    server.respond = respond
    return times


def error(status, code=None, message="No."):
    return lambda form, body: (status, error_body(form, status, code, message))


def text(words, **ending):
    return lambda form, body: (200, reply_body(form, body, words, **ending))


@pytest.mark.parametrize("form", FORMS)
def test_each_turn_is_one_batch_and_direct_requests_find_its_replies(server, tmp_path, form):
    server.required = {"x-team": "ours", "api-version": "1"}
    extra = {"headers": {"x-team": "ours"}, "query": {"api-version": "1"}, "prices": PRICES}
    batched, usage = ask(model(server, form, **extra), tmp_path, turns=3)
    assert (outcomes(batched), sizes(server), server.direct) == (SIX, [6, 6, 6], 0)
    assert (usage.counts["requests"], usage.counts["sent"], usage.counts["failed"]) == (18, 18, 0)
    assert usage.spent == pytest.approx(18 * 0.1)
    assert not (tmp_path / "m" / "batches").exists()

    direct = model(server, form, batch=False, **extra)
    assert ask(direct, tmp_path, turns=3)[0] == batched
    assert server.direct == 0
    fresh, usage = ask(direct, tmp_path / "other", turns=3)
    assert [reply.text for reply in fresh] == [reply.text for reply in batched]
    assert usage.spent == pytest.approx(18 * 0.2)


@pytest.mark.parametrize("vendor", VENDORS)
def test_batches_are_split_at_the_limits_and_ordered_together(
    server, tmp_path, vendor, monkeypatch
):
    monkeypatch.setattr(APIS[vendor], "most_requests", 4)
    server.most_requests[vendor] = 4
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert sizes(server) == [4, 2]
    assert "create" not in server.steps[server.steps.index("poll") :]

    monkeypatch.setattr(APIS[vendor], "most_bytes", 600)
    server.most_bytes[vendor] = 600
    server.steps.clear()
    assert outcomes(ask(model(server, vendor, edition=2), tmp_path)[0]) == SIX
    assert server.steps.count("create") == len(sizes(server)[2:]) in (2, 3)
    assert sum(sizes(server)[2:]) == 6


def test_replies_are_stored_in_the_order_in_which_a_replay_asks(server, tmp_path):
    ask(model(server, "openai"), tmp_path, range(10))
    (file,) = tmp_path.glob("m/*.parquet")
    asked = [json.loads(text)["messages"][1][1] for text in pd.read_parquet(file)["description"]]
    assert asked == [f"Question {number}.0" for number in range(10)]


def test_the_session_says_how_far_each_round_is(server, tmp_path):
    session, lines = Session(model(server, "openai"), tmp_path), {}
    server.before = lambda step: lines.setdefault(session.usage.waiting)

    async def run():
        async with session:
            await session.in_rounds(
                lambda: session.each(range(4), lambda n: converse(session, n, 2))
            )

    asyncio.run(run())
    assert list(filter(None, lines)) == [
        f"round {number}, {done}/4 requests done in 1 batch" for number in (1, 2) for done in (0, 2)
    ]
    assert not session.usage.waiting


def test_the_limits_are_those_that_the_server_holds_to(server):
    for vendor, api in APIS.items():
        assert api.most_requests <= server.most_requests[vendor]
        assert api.most_bytes == server.most_bytes[vendor]


@pytest.mark.parametrize(("vendor", "rest"), [("openai", 2), ("anthropic", 2), ("gemini", 6)])
def test_only_the_rest_of_an_expired_batch_is_asked_again(server, tmp_path, vendor, rest):
    server.fates = [Fate("expired", share=4 / 6)]
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert (sizes(server), server.bought_twice) == ([6, rest], [])


@pytest.mark.parametrize("vendor", VENDORS)
def test_batches_that_keep_expiring_stop_the_run(server, tmp_path, vendor):
    server.fates = [Fate("expired", share=0)] * 9
    replies, usage = ask(model(server, vendor), tmp_path)
    assert (outcomes(replies), sizes(server)) == (["failed"] * 6, [6, 6, 6])
    assert "batch after batch" in usage.problem


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_cancelled_batch_is_kept_and_not_ordered_again_by_that_run(server, tmp_path, vendor):
    server.fates = [Fate("cancelled", share=0.5)]
    replies, usage = ask(model(server, vendor), tmp_path)
    assert (outcomes(replies).count("ok"), sizes(server)) == (3, [6])
    assert "was cancelled" in usage.problem
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert (sizes(server), server.bought_twice) == ([6, 3], [])


@pytest.mark.parametrize("form", FORMS)
def test_endings_are_read_as_they_are_directly(server, tmp_path, form):
    odd = "Answer: a\u2028b\x85c"
    answers = {
        0: [error(500), error(429)],
        1: [error(400, message="Malformed.")],
        2: [text("Answ", truncated=True)],
        3: [text("")],
        4: [text(f"Answer: {KEY}")],
        5: [text(odd)],
    }
    times = by_question(server, answers)
    replies, usage = ask(model(server, form), tmp_path)
    assert outcomes(replies) == ["ok", "failed", "truncated", "empty", "ok", "ok"]
    assert (times, sizes(server)) == ({0: 3, 1: 1, 2: 1, 3: 1, 4: 1, 5: 1}, [6, 1, 1])
    assert "Malformed." in usage.problem
    assert (replies[4].text, replies[5].text) == ("Answer: [key]", odd)
    assert KEY[-10:] not in replies[4].raw

    by_question(server, answers)
    direct, _ = ask(model(server, form, batch=False), tmp_path / "other")
    assert [(r.outcome, r.text) for r in direct] == [(r.outcome, r.text) for r in replies]

    by_question(server, {})
    assert outcomes(ask(model(server, form, redo_unusable=True), tmp_path)[0]) == SIX
    assert sizes(server)[3:] == [3]


def test_an_unknown_ending_throughout_is_paid_for_only_once(server, tmp_path):
    server.respond = lambda form, body: (200, reply_body(form, body) | {"stop_reason": "novel"})
    replies, usage = ask(model(server, "anthropic"), tmp_path, range(60))
    assert (set(outcomes(replies)), sizes(server)) == ({"failed"}, [60])
    assert "novel" in usage.problem
    with ReplyStore(tmp_path / "m") as store:
        assert store.usage()["batch_output_tokens"] == 600


@pytest.mark.parametrize("vendor", VENDORS)
def test_results_that_come_short_are_fetched_again(server, tmp_path, vendor):
    server.cut_results = 2
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert (sizes(server), server.steps.count("results")) == ([6], 3)
    with ReplyStore(tmp_path / "m") as store:
        assert store.usage()["output_tokens"] == 60


def test_a_quota_on_queued_tokens_leads_to_smaller_batches(server, tmp_path):
    server.fates = [Fate("failed", cause="token_limit_exceeded")] * 2
    assert outcomes(ask(model(server, "openai"), tmp_path, range(8))[0]) == ["ok"] * 8
    assert sizes(server) == [8, 4, 2, 2, 2, 2]


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_lower_size_limit_leads_to_smaller_batches(server, tmp_path, vendor):
    server.most_bytes[vendor] = 900
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert sizes(server) == [3, 3]


@pytest.mark.parametrize("vendor", ["openai", "gemini"])
def test_a_batch_that_the_vendor_does_not_take_stops_the_run(server, tmp_path, vendor):
    server.fates = [Fate("failed", cause="model_not_found")]
    _, usage = ask(model(server, vendor), tmp_path)
    assert ("model_not_found" in usage.problem, sizes(server), pending(tmp_path)) == (True, [6], [])


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize(
    ("status", "advice"), [(404, "remove `batch`"), (402, "out of credit"), (429, "however small")]
)
def test_a_rejected_order_names_the_cause(server, tmp_path, vendor, status, advice):
    def refuse(step):
        if step == "create":
            raise RefusalError(status)

    server.before = refuse
    replies, usage = ask(model(server, vendor, retries=1), tmp_path)
    assert (outcomes(replies), server.direct) == (["failed"] * 6, 0)
    assert advice in usage.problem
    assert not (tmp_path / "m" / "batches").exists()


def test_a_wrong_or_missing_key_is_named_but_not_shown(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "sk-not-the-right-one")
    problem = ask(model(server, "openai"), tmp_path)[1].problem
    assert "TEST_KEY was rejected" in problem
    assert "right-one" not in problem
    monkeypatch.delenv("TEST_KEY")
    assert "TEST_KEY is not set" in ask(model(server, "openai"), tmp_path)[1].problem


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_budget_holds_at_the_batch_price(server, tmp_path, vendor):
    limited = {"prices": PRICES, "max_tokens": 10}
    replies, usage = ask(model(server, vendor, budget=1.55, **limited), tmp_path, range(30))
    assert outcomes(replies).count("ok") == server.bought.total() == 16
    assert "budget of 1.55 is reached" in usage.problem
    assert max(sizes(server)) > 5
    replies, _ = ask(model(server, vendor, budget=3.01, **limited), tmp_path, range(30))
    assert (set(outcomes(replies)), server.bought_twice) == ({"ok"}, [])


@pytest.mark.parametrize("vendor", VENDORS)
def test_jobs_that_want_the_same_replies_buy_them_once(server, tmp_path, vendor):
    async def together():
        jobs = [asking(model(server, vendor), tmp_path, range(n, n + 6), 2) for n in (0, 3, 3)]
        return await asyncio.gather(*jobs)

    assert [outcomes(replies) for replies, _ in asyncio.run(together())] == [SIX] * 3
    assert (server.bought.total(), server.bought_twice) == (18, [])


def test_a_job_sees_a_cancellation_that_another_job_collected(server, tmp_path, monkeypatch):
    watching, is_over = set(), HostedBatches._is_over

    async def watched(queue, batch):
        over = await is_over(queue, batch)
        if batch.id:
            watching.add(queue)
        return over

    monkeypatch.setattr(HostedBatches, "_is_over", watched)

    async def together():
        server.held, server.fates = True, [Fate("cancelled", share=0.5)]
        jobs = [asyncio.create_task(asking(model(server, "openai"), tmp_path)) for _ in range(2)]
        while len(watching) < 2:  # a job that never saw it running would order the rest
            await asyncio.sleep(0.01)
        server.held = False
        return await asyncio.gather(*jobs)

    assert all("cancelled" in usage.problem for _, usage in asyncio.run(together()))
    assert sizes(server) == [6]


def test_the_ledger_holds_no_key_or_address(server, tmp_path):
    seen = []
    server.before = lambda step: seen.extend(
        path.read_text() for path in tmp_path.glob("m/batches/*") if step == "create"
    )
    ask(model(server, "gemini"), tmp_path)
    assert len(seen) == 2
    assert not any(secret in text for text in seen for secret in (KEY[-10:], "127.0.0.1"))
    record = json.loads(next(text for text in seen if text.startswith("{")))
    assert (record["format"], record["id"], record["requests"]) == (1, None, 6)
