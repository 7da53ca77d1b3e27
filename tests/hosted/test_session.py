"""Asking through the store, over real sockets."""

import asyncio
import errno
import os
import random

import pytest

from metagauge.core.item import Item
from metagauge.models.exchange import Message, ReplyFormat
from metagauge.models.session import Session
from metagauge.models.store import journal, replies
from metagauge.models.store.replies import ReplyStore
from metagauge.studies.dialogue import answer_line, confidence_line
from tests.hosted.client import KEY, model, question
from tests.hosted.server import Answer, Server, chat, error, guess

ITEM = Item("1", "Which?", "A", "choice", ("this", "that"))
EXPECTED = ReplyFormat((answer_line(ITEM), confidence_line(ITEM, (0, 100))))
PRICES = {"input": 5000, "output": 50_000}  # a reply of the test server costs 1


def within(settings, folder, work, send=True):
    async def run():
        async with Session(settings, folder, send) as session:
            return await work(session), session.usage

    return asyncio.run(run())


def ask(settings, folder, count=1, repeats=1):
    async def work(session):
        answers = []
        for session.repeat in range(repeats):
            answers += await session.each(
                range(count), lambda i: session.ask(question(i), EXPECTED)
            )
        return answers

    return within(settings, folder, work)


@pytest.mark.parametrize(
    "change",
    [
        {"model": "other"},
        {"temperature": 0},
        {"max_tokens": 5},
        {"max_tokens_field": "max_completion_tokens"},
        {"reasoning_effort": "low"},
        {"logprobs": True},
        {"system_role": False},
        {"extra_body": {"seed": 1}},
        {"edition": 2},
    ],
)
def test_what_determines_a_reply_asks_again_and_keeps_the_old_one(server, tmp_path, change):
    for settings in [model(server), model(server, **change)] * 2:
        ask(settings, tmp_path)
    assert server.count == 2


def test_another_address_asks_again(server, tmp_path):
    ask(model(server), tmp_path)
    with Server() as other:
        ask(model(other), tmp_path)
    assert (server.count, other.count) == (1, 1)


def test_what_does_not_determine_a_reply_asks_nothing(server, tmp_path):
    ask(model(server), tmp_path)
    pace = {"timeout": 5, "retries": 1, "deadline": 9, "concurrency": 3, "requests_per_minute": 9}
    money = {"prices": PRICES, "budget": 0, "api_key_env": "UNSET"}
    spelling = {"base_url": server.url + "/", "edition": 1, "max_tokens_field": "max_tokens"}
    (reply,), _ = ask(model(server, **pace, **money, **spelling), tmp_path)
    assert (reply.outcome, server.count) == ("ok", 1)


def test_the_store_holds_neither_key_nor_address(server, tmp_path):
    ask(model(server), tmp_path)
    (path,) = (tmp_path / "m").iterdir()
    (record,) = replies.parquet.ParquetFile(path).intact_records()
    assert "Be brief." in record.description
    assert KEY not in str(record)
    assert "127.0.0.1" not in str(record)


def test_three_repeats_run_twice_are_three_requests(server, tmp_path):
    server.respond = lambda call: Answer(chat(f"reply {call.number}"))
    runs = [ask(model(server), tmp_path, repeats=3)[0] for _ in range(2)]
    assert [reply.text for reply in runs[0]] == ["reply 0", "reply 1", "reply 2"]
    assert runs[0] == runs[1]
    assert server.count == 3


def test_one_request_wanted_twice_at_once_is_sent_once(server, tmp_path):
    async def work(session):
        return await session.each(range(9), lambda _: session.ask(question(), EXPECTED))

    _, usage = within(model(server), tmp_path, work)
    assert server.count == usage.counts["requests"] == 1


def test_an_error_inside_a_200_is_never_stored(server, tmp_path):
    server.script(Answer({"choices": None, "error": {"code": 429}}))
    (reply,), usage = ask(model(server, retries=1), tmp_path)
    assert (reply.outcome, server.count) == ("failed", 2)
    assert "429" in usage.problem
    assert list((tmp_path / "m").iterdir()) == []
    server.respond = guess
    assert ask(model(server), tmp_path)[0][0].outcome == "ok"


def test_one_failing_request_leaves_the_others_alone(server, tmp_path):
    server.respond = lambda call: error(500) if b'"3"' in call.content else guess(call)
    answers, _ = ask(model(server, retries=1), tmp_path, 100)
    assert [i for i, reply in enumerate(answers) if reply.outcome != "ok"] == [3]
    server.respond, before = guess, server.count
    ask(model(server), tmp_path, 100)
    assert server.count == before + 1


@pytest.mark.parametrize("status", [400, 503])
def test_a_server_that_fails_everything_stops_the_model(server, tmp_path, status):
    server.script(error(status, "Broken."))
    _, usage = ask(model(server, retries=4), tmp_path, 2000)
    assert server.count < 200
    assert usage.counts["failed"] == 2000
    assert "Broken." in usage.problem


def test_conversations_keep_every_connection_busy_and_no_more(server, tmp_path):
    server.respond = lambda call: guess(call, 0.1)

    async def work(session):
        async def converse(i):
            first = await session.ask(question(i), EXPECTED)
            turns = (*question(i), Message("assistant", first.text))
            await asyncio.gather(
                *(session.ask((*turns, Message("user", q)), EXPECTED) for q in "ab")
            )

        await session.each(range(10), converse)

    within(model(server, concurrency=6), tmp_path, work)
    assert (server.count, server.most_open, server.connections) == (30, 6, 6)


def test_a_budget_holds_across_runs_at_any_concurrency(server, tmp_path):
    server.respond = lambda call: guess(call, random.uniform(0, 0.01))
    for budget, bought in [(0, 0), (10.5, 10), (10.5, 10), (40, 40)]:
        _, usage = ask(model(server, concurrency=64, prices=PRICES, budget=budget), tmp_path, 100)
        assert server.count == usage.counts["ok"] == bought
        assert "raise `budget`" in usage.problem
    _, usage = ask(model(server, prices=PRICES, budget=100), tmp_path, 100)
    assert (server.count, usage.problem, usage.spent) == (100, "", 60)


def test_a_budget_counts_the_replies_of_other_studies_and_editions(server, tmp_path):
    ask(model(server, edition=2), tmp_path, 7)
    _, usage = ask(model(server, prices=PRICES, budget=10), tmp_path, 100)
    assert usage.counts["ok"] == 3


def test_a_budget_is_not_silently_ignored_without_token_counts(server, tmp_path):
    server.script(Answer(chat("A") | {"usage": None}))
    _, usage = ask(model(server, prices=PRICES, budget=10), tmp_path, 100)
    assert server.count == 1
    assert "no token counts" in usage.problem


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (chat(None, "length", reasoning="Hmm"), "truncated at the output cap"),
        (chat("Answer: A"), "`confidence_turn: second`"),
        (chat(""), "empty"),
    ],
)
def test_useless_replies_are_warned_of_early_and_once(server, tmp_path, caplog, body, words):
    server.script(Answer(body))
    ask(model(server), tmp_path, 40)
    (warning,) = caplog.messages
    assert warning.startswith("m: 5 of the first 5 replies")
    assert words in warning


def test_good_replies_raise_no_warning(server, tmp_path):
    server.script(Answer(chat("Answer: A\nConfidence: 70")))
    assert ask(model(server), tmp_path, 40)[1].warnings == []


def test_a_full_disk_stops_the_model_and_loses_no_reply(server, tmp_path, monkeypatch):
    """The disk is full after ten records, until the store gives up the space that it held."""
    write, release, room = os.pwrite, ReplyStore._release, [10]

    def pwrite(file, content, offset):
        room[0] -= 1
        if room[0] < 0:
            write(file, content[:20], offset)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(file, content, offset)

    def free(store):
        room[0] = 20 if store._reserve else room[0]
        release(store)

    with monkeypatch.context() as patch:
        patch.setattr(journal.os, "pwrite", pwrite)
        patch.setattr(ReplyStore, "_release", free)
        _, usage = ask(model(server), tmp_path, 100)
    assert "No space left" in usage.problem
    assert 10 < server.count < 30
    ask(model(server), tmp_path, 100)
    assert server.count == 100


def test_nothing_is_bought_that_cannot_be_stored(server, tmp_path, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(replies.tempfile, "TemporaryFile", full)
    assert "Free some space" in ask(model(server), tmp_path, 5)[1].problem
    assert server.count == 0


def test_a_crash_in_a_protocol_still_stores_the_replies_in_flight(server, tmp_path):
    server.respond = lambda call: guess(call, 0.2)

    async def work(session):
        async def unit(i):
            while i == 0 and server.count < 4:
                await asyncio.sleep(0.01)
            return await session.ask(question(i), EXPECTED) if i else 1 / 0

        await session.each(range(20), unit)

    with pytest.raises(ZeroDivisionError):
        within(model(server, concurrency=4), tmp_path, work)
    server.respond = guess
    ask(model(server), tmp_path, 20)
    assert server.count == 20


def test_a_decision_is_replayed_until_it_is_redone(server, tmp_path):
    def decide(value, **changes):
        async def work(session):
            return session.decide("hint", "basis", value)

        decided, usage = within(model(server, **changes), tmp_path, work)
        return decided, len(usage.changed_decisions)

    assert decide("old") == ("old", 0)
    assert decide("new") == ("old", 1)
    assert decide("new", redo_decisions=True) == ("new", 0)
    assert decide("new") == ("new", 0)
