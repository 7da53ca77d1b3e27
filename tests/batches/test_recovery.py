"""Whatever happens while a batch is pending, nothing is bought twice."""

import json
import threading

import pytest

from metagauge.errors import UserError
from metagauge.models.providers.hosted.batches import account
from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.store.replies import ReplyStore
from tests.batches.client import PRICES, VENDORS, ask, leave_pending, model, outcomes, pending
from tests.batches.server import KEY, Fate
from tests.batches.vendors import RefusalError

SIX = ["ok"] * 6


def once(step, action):
    done = []

    def hook(now):
        if now == step and not done:
            done.append(now)
            action()

    return hook


def throw(error):
    def action():
        raise error

    return action


def colleagues_batch(server, vendor, size=6):
    """Its replies, were they taken for ours, would be plausible."""
    turns = {"contents": [{"parts": [{"text": "?"}]}], "messages": [{"content": "?"}]}
    requests = [
        (f"{'0' * 16}-{n}", turns | {"model": f"theirs {len(server.batches)} {n}"})
        for n in range(size)
    ]
    server.add_batch(vendor, vendor, requests, Fate())


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("error", [ConnectionError(), RefusalError(500), RefusalError(408)])
def test_an_order_that_may_have_been_carried_out_is_looked_for(
    server, tmp_path, vendor, moment, error
):
    setattr(server, moment, once("create", throw(error)))
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert (len(server.batches), server.bought_twice) == (1, [])


@pytest.mark.parametrize("vendor", VENDORS)
def test_an_order_that_times_out_and_shows_late_is_found(server, tmp_path, vendor, monkeypatch):
    monkeypatch.setattr(account, "SETTLE_SECONDS", 600)
    searched = threading.Event()

    def let_it_show(step):
        if "create" in server.steps and server.steps[-3:] == ["list"] * 3:
            searched.set()

    server.before, server.after = once("create", searched.wait), let_it_show
    assert outcomes(ask(model(server, vendor, deadline=0.5), tmp_path)[0]) == SIX
    assert (server.steps.count("create"), server.bought_twice) == (1, [])


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("carried_out", [True, False])
def test_a_batch_is_told_from_colleagues_of_the_same_size(server, tmp_path, vendor, carried_out):
    server.page, server.looks = 2, 3
    colleagues_batch(server, vendor)
    server.batches[0].archived = True

    def theirs_comes_first():
        colleagues_batch(server, vendor)

    server.before = once("create", theirs_comes_first)
    leave_pending(server, model(server, vendor), tmp_path, "create")
    if not carried_out:
        server.batches.pop()
        for asked in [asked for asked in server.bought if asked[0] == "some-model"]:
            del server.bought[asked]
    for size in (6, 5, 6, 7):
        colleagues_batch(server, vendor, size)
    replies, _ = ask(model(server, vendor), tmp_path)
    assert (server.steps.count("create"), server.bought_twice) == (2 - carried_out, [])
    direct, _ = ask(model(server, vendor, batch=False), tmp_path / "other")
    assert [reply.text for reply in replies] == [reply.text for reply in direct]


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("step", ["create", "poll"])
def test_with_batch_turned_off_only_the_rest_is_sent_directly(server, tmp_path, vendor, step):
    server.fates = [Fate("expired", share=0.5)]
    leave_pending(server, model(server, vendor), tmp_path, step)
    replies, _ = ask(model(server, vendor, batch=False), tmp_path, range(8), turns=2)
    assert (outcomes(replies), len(server.batches), server.bought_twice) == (["ok"] * 8, 1, [])
    assert server.direct == (16 if vendor == "gemini" else 13)
    assert not pending(tmp_path)


@pytest.mark.parametrize(
    "change", [{"temperature": 1}, {"model": "other"}, {"api": "responses", "model": "other"}]
)
def test_a_batch_that_a_changed_config_does_not_need_is_still_stored(server, tmp_path, change):
    leave_pending(server, model(server, "openai"), tmp_path)
    assert outcomes(ask(model(server, "openai", **change), tmp_path)[0]) == SIX
    assert not pending(tmp_path)
    assert outcomes(ask(model(server, "openai"), tmp_path)[0]) == SIX
    assert (len(server.batches), server.bought_twice) == (2, [])


def test_a_batch_at_another_vendor_waits_until_the_config_returns(server, tmp_path):
    leave_pending(server, model(server, "openai"), tmp_path)
    assert outcomes(ask(model(server, "gemini", model="other"), tmp_path)[0]) == SIX
    assert [batch.provider for batch in pending(tmp_path)] == ["openai"]
    assert outcomes(ask(model(server, "openai"), tmp_path)[0]) == SIX
    assert (len(server.batches), pending(tmp_path)) == (2, [])


def test_a_pending_batch_counts_against_a_budget_that_is_set_later(server, tmp_path):
    server.held = True
    leave_pending(server, model(server, "openai", max_tokens=10), tmp_path)
    direct = model(server, "openai", batch=False, prices=PRICES, budget=0.5, max_tokens=10)
    _, usage = ask(direct, tmp_path, range(6, 9))
    assert (server.direct, "in pending batches" in usage.problem) == (0, True)


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("step", ["create", "poll"])
def test_with_another_accounts_key_the_run_stops_and_explains(
    server, tmp_path, vendor, step, monkeypatch
):
    leave_pending(server, model(server, vendor), tmp_path, step)
    ours, server.batches, server.key = server.batches, [], "sk-of-another-account"
    monkeypatch.setenv("TEST_KEY", server.key)
    replies, usage = ask(model(server, vendor), tmp_path)
    assert (outcomes(replies), server.batches) == (["failed"] * 6, [])
    assert "another key" in usage.problem

    server.batches, server.key = ours, KEY
    monkeypatch.setenv("TEST_KEY", KEY)
    assert (outcomes(ask(model(server, vendor), tmp_path)[0]), server.bought_twice) == (SIX, [])


@pytest.mark.parametrize("vendor", VENDORS)
def test_results_that_are_gone_are_bought_again_only_on_request(server, tmp_path, vendor):
    leave_pending(server, model(server, vendor), tmp_path)
    server.batches[0].archived = True
    record = Ledger(tmp_path / "m").path(pending(tmp_path)[0].label)
    for batch in (True, False):
        replies, usage = ask(model(server, vendor, batch=batch), tmp_path)
        assert (outcomes(replies), server.bought_twice) == (["failed"] * 6, [])
        assert f"delete {record}" in usage.problem
    record.unlink()
    assert outcomes(ask(model(server, vendor), tmp_path)[0]) == SIX
    assert not record.parent.exists()


def test_an_outage_while_waiting_is_sat_out(server, tmp_path):
    def down_for_a_while(step):
        if step == "poll" and server.steps.count("poll") < 6:
            raise RefusalError(503)

    server.before = down_for_a_while
    assert outcomes(ask(model(server, "openai", retries=2), tmp_path)[0]) == SIX


def test_a_full_disk_leaves_the_batch_pending(server, tmp_path, monkeypatch):
    with monkeypatch.context() as full:
        full.setattr("os.pwrite", lambda *_: 0)
        _, usage = ask(model(server, "openai"), tmp_path)
    assert ("Free some space" in usage.problem, len(pending(tmp_path))) == (True, 1)
    assert (outcomes(ask(model(server, "openai"), tmp_path)[0]), server.bought_twice) == (SIX, [])
    with ReplyStore(tmp_path / "m") as store:
        assert store.usage()["output_tokens"] == 60


@pytest.mark.parametrize(
    ("suffix", "damage", "message"),
    [
        (".json", lambda text: text[:20], "restore it"),
        (".json", lambda text: json.dumps({"format": 2}), "Upgrade metagauge"),
        (".requests", lambda text: text.partition("\n")[2], "restore it"),
    ],
)
def test_a_ledger_that_cannot_be_read_stops_the_run(server, tmp_path, suffix, damage, message):
    leave_pending(server, model(server, "openai"), tmp_path)
    (path,) = tmp_path.glob(f"m/batches/*{suffix}")
    path.write_text(damage(path.read_text()))
    with pytest.raises(UserError, match=message):
        ask(model(server, "openai", batch=False), tmp_path)
    assert server.bought_twice == []
