"""A plan uses the batch price, and tells what is pending from what is still to send."""

import asyncio

import pytest
import yaml
from typer.testing import CliRunner

import metagauge
from metagauge.cli import app
from metagauge.models.session import Session
from metagauge.pipeline.progress import Progress
from tests.batches.client import model
from tests.batches.test_studies import two_turns
from tests.batches.vendors import RefusalError
from tests.hosted.client import question
from tests.hosted.test_session import EXPECTED


def test_a_plan_halves_the_price_and_shows_what_is_pending(server, tmp_path, monkeypatch):
    config = two_turns(server, "openai", retries=0)
    direct = metagauge.plan(two_turns(server, "openai", batch=False), tmp_path).iloc[0]
    batched = metagauge.plan(config, tmp_path).iloc[0]
    assert batched["cost_likely"] == pytest.approx(direct["cost_likely"] / 2)
    assert batched["cost_likely"] > 0

    def outage(step):
        if step == "poll":
            raise RefusalError(503)

    server.before = outage
    with pytest.warns(UserWarning, match="pending"):
        metagauge.run(config, tmp_path)
    steps = len(server.steps)
    waiting = metagauge.plan(config, tmp_path).iloc[0]
    assert (waiting["pending"], waiting["to_send_high"]) == (6, 12)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    shown = " ".join(CliRunner().invoke(app, ["plan"]).output.split())
    assert "m: 6 requests are pending in 1 batch (batch_0)" in shown
    assert len(server.steps) == steps


def test_requests_that_await_a_batch_are_not_shown_as_failed(server, tmp_path, capsys):
    async def two_rounds():
        async with Session(model(server, "openai"), tmp_path) as session:

            async def work():
                for number in range(2):
                    if (await session.ask(question(number), EXPECTED)).outcome == "failed":
                        break
                Progress("m", session.usage, priced=False)._tick()

            await session.in_rounds(work)

    asyncio.run(two_rounds())
    lines = capsys.readouterr().err.splitlines()
    assert [line.split(",")[0] for line in lines] == ["m: 1 replies", "m: 2 replies"]
    assert not any("failed" in line for line in lines)
