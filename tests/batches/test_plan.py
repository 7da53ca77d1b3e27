"""A plan uses the batch price, and tells what is pending from what is still to send."""

import pytest
import yaml
from typer.testing import CliRunner

import metagauge
from metagauge.cli import app
from tests.batches.test_studies import two_turns
from tests.batches.vendors import RefusalError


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
