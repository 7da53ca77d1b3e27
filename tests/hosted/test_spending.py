"""What `budget` counts, and asking again for unusable replies."""

import asyncio
import random
import subprocess
import sys
from pathlib import Path

import pytest

from metagauge.models.exchange import Message
from metagauge.models.session import Session
from metagauge.models.store import parquet
from metagauge.models.store.replies import ReplyStore
from tests.hosted.client import model, question
from tests.hosted.server import Answer, chat, error, guess
from tests.hosted.test_dialects import claude, gemini
from tests.hosted.test_session import EXPECTED, PRICES, ask, within

BY_OUTPUT = {"input": 0, "output": 1000}  # a thousand tokens cost 1


def using(tokens, delay=0.0, finish="stop"):
    usage = {"prompt_tokens": 5, "completion_tokens": tokens}
    return Answer(chat("Answer: A", finish) | {"usage": usage}, delay=delay)


def spent(settings, folder):
    return settings.cost(ReplyStore(folder / settings.name, read_only=True).usage())


@pytest.mark.parametrize("seed", range(4))
def test_a_budget_is_passed_by_at_most_one_reply_however_costs_jump(server, tmp_path, seed):
    draw = random.Random(seed)
    sizes = [1, 1, 1, *(draw.choice([1, 40, 100]) for _ in range(500))]
    server.respond = lambda call: using(sizes[call.number], draw.uniform(0, 0.01))
    settings = model(server, concurrency=128, max_tokens=100, prices=BY_OUTPUT, budget=1)
    _, usage = ask(settings, tmp_path, 500)
    assert usage.spent == pytest.approx(sum(sizes[: server.count]) / 1000)
    assert 0.89 < usage.spent <= 1.1
    assert server.most_open > 1


def test_replies_without_counts_are_taken_to_cost_their_worst(server, tmp_path, caplog):
    server.script(using(10), Answer(chat("Answer: A") | {"usage": None}))
    settings = model(server, max_tokens=200, prices=BY_OUTPUT, budget=2)
    for _ in range(2):
        _, usage = ask(settings, tmp_path, 200)
        assert server.count == 1 + 10
        assert "an estimated 2.01 spent" in usage.problem
        assert settings.cost(usage.counts) == spent(settings, tmp_path) == pytest.approx(2.01)
    assert sum("safe side" in message for message in caplog.messages) == 1


def test_an_error_that_is_stored_as_an_outcome_is_free(server, tmp_path):
    server.script(error(400, code="content_filter"))
    settings = model(server, prices=PRICES, budget=1)
    assert ask(settings, tmp_path, 5)[1].counts["refused"] == 5
    assert spent(settings, tmp_path) == 0


@pytest.mark.parametrize(("price", "cost"), [({}, 1 + 12.5 + 10), ({"cache_write": 2e6}, 31)])
def test_cache_writes_have_their_own_price(server, tmp_path, price, cost):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 10, "cache_read_input_tokens": 100}
    server.script(Answer(claude({"type": "text", "text": "A"}, output_tokens=1, **usage)))
    prices = {"input": 1e6, "cached_input": 1e5, "output": 0, **price}
    settings = model(server, provider="anthropic", prices=prices)
    assert ask(settings, tmp_path)[1].spent == spent(settings, tmp_path) == pytest.approx(cost)


@pytest.mark.parametrize("concurrency", [1, 16])
def test_billed_attempts_without_a_reply_count(server, tmp_path, concurrency):
    server.script(Answer(gemini(finish="OTHER", promptTokenCount=5, thoughtsTokenCount=100)))
    limits = {"max_tokens": 100, "prices": BY_OUTPUT, "budget": 1, "concurrency": concurrency}
    for _ in range(2):
        _, usage = ask(model(server, provider="gemini", **limits), tmp_path, 50)
        assert (usage.counts["failed"], "`budget`" in usage.problem) == (50, True)
    assert 10 <= server.count <= 11


def judge_for(url, folder, name):
    """A job that hands 60 requests to the judge, 10 of which the other job has too."""

    async def work():
        own = type("Server", (), {"url": url})
        judge = model(own, name="judge", max_tokens=100, prices=BY_OUTPUT, budget=8, concurrency=5)
        async with Session(model(own, name=name), Path(folder), others={"judge": judge}) as session:
            async with session.with_model("judge") as other:
                asked = [f"{name * (i >= 10)}{i}" for i in range(60)]
                await other.each(asked, lambda text: other.ask(question(text), EXPECTED))
            print(session.usage.others["judge"]["sent"])

    print(flush=True)
    input()
    asyncio.run(work())


def test_processes_that_share_a_judge_share_its_budget_and_its_replies(server, tmp_path):
    server.respond = lambda call: using(100, 0.02)
    code = "import sys; from tests.hosted.test_spending import *; judge_for(*sys.argv[1:])"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", code, server.url, tmp_path, name],
            cwd=Path(__file__).parents[2],
            **options,
        )
        for name in "ab"
    ]
    for job in jobs:
        job.stdout.readline()
    for job in jobs:
        print(file=job.stdin, flush=True)
    assert sum(int(job.communicate(timeout=120)[0]) for job in jobs) == server.count == 80
    assert len({call.content for call in server.calls}) == 80
    assert server.most_open <= 5


BAD = [chat(""), chat("Answer", "length"), chat("", "content_filter")]


def converse(settings, folder, send=True):
    async def work(session):
        async def unit(i):
            first = await session.ask(question(i), EXPECTED)
            turns = (*question(i), Message("assistant", first.text), Message("user", "Sure?"))
            return await session.ask(turns, EXPECTED) if first.outcome == "ok" else first

        return [reply.outcome for reply in await session.each(range(10), unit)]

    return within(settings, folder, work, send)[0]


def spoil_three(call):
    asked = call.body["messages"][-1]["content"]
    return Answer(BAD[int(asked)]) if asked in ("0", "1", "2") else guess(call)


def test_only_unusable_replies_are_asked_again_and_the_old_ones_stay(server, tmp_path):
    server.respond = spoil_three
    assert converse(model(server), tmp_path)[:4] == ["empty", "truncated", "refused", "ok"]
    server.respond, server.calls = guess, []
    repairing = model(server, redo_unusable=True, redo_max_tokens=50_000, prices=PRICES)
    assert converse(repairing, tmp_path) == ["ok"] * 10
    assert [call.body["max_tokens"] for call in server.calls] == [50_000] * (3 + 3)
    assert converse(model(server), tmp_path, send=False) == ["ok"] * 10
    files = map(parquet.ParquetFile, (tmp_path / "m").iterdir())
    outcomes = [record.outcome for file in files for record in file.intact_records()]
    assert (len(outcomes), outcomes.count("ok")) == (23, 20)
    assert spent(repairing, tmp_path) == pytest.approx(23)


def test_a_reply_that_stays_unusable_is_bought_once_for_each_value(server, tmp_path):
    server.respond = spoil_three
    for value, bought in [(False, 17), (True, 20), (True, 20), (False, 20), (1, 20), (2, 23)]:
        converse(model(server, redo_unusable=value), tmp_path)
        assert server.count == bought


def test_a_repair_that_fails_keeps_the_old_reply_and_is_tried_again(server, tmp_path):
    server.respond = spoil_three
    before = converse(model(server), tmp_path)
    server.script(error(400))
    assert converse(model(server, redo_unusable=True), tmp_path).count("failed") == 3
    assert converse(model(server, redo_unusable=True), tmp_path, send=False) == before
    server.respond = guess
    assert converse(model(server, redo_unusable=True), tmp_path) == ["ok"] * 10
