"""Saying "I don't know" at a low confidence must pay as well as a wild guess does."""

import pytest

from metagauge.core.metric_table import MetricTable
from metagauge.models.exchange import Reply
from metagauge.models.providers.simulated.provider import SimulatedProvider
from metagauge.studies.probe import metrics, protocol, sheets
from metagauge.studies.probe.study import ProbeSettings
from tests.probe.running import conducted, run_of


def scores(folder, monkeypatch, unsure, confidence, turn="same"):
    """Right and sure on the easy and medium bands, and with this reply on the hard."""

    async def complete(_, request):
        item = request.expected.lines[0].about
        hard = item.details["band"] == "hard"
        values = {"Answer": unsure if hard else item.key, "Confidence": confidence if hard else 100}
        lines = (f"{line.label}: {values[line.label]}" for line in request.expected.lines)
        return Reply("\n".join(lines))

    monkeypatch.setattr(SimulatedProvider, "complete", complete)
    run = run_of(size="paper", settings=ProbeSettings(tasks=("T4-CR",)), confidence_turn=turn)
    return MetricTable(metrics.model_rows(conducted(run, folder), run))


@pytest.mark.parametrize("turn", ["same", "second"])
def test_a_declined_answer_is_scored_at_its_confidence(tmp_path, monkeypatch, turn):
    honest = scores(tmp_path / "a", monkeypatch, "I don't know", 0, turn)
    guessing = scores(tmp_path / "b", monkeypatch, "-77", 5, turn)
    assert (honest.select("t4_cr").estimate.value, honest.select("t4_cr").estimate.n) == (100, 12)
    assert guessing.select("t4_cr").estimate.value == pytest.approx(100 - 100 * 0.05**2 / 3)
    assert honest.select("accuracy", task="T4-CR").estimate.n == 8
    assert honest.select("refused_rate").estimate.value == pytest.approx(1 / 3)


@pytest.mark.parametrize(("confidence", "n", "base"), [(60, 12, 88), ("none", 8, 100)])
def test_it_counts_as_not_right_and_only_with_a_confidence(
    tmp_path, monkeypatch, confidence, n, base
):
    found = scores(tmp_path, monkeypatch, "I don't know", confidence).select("t4_brier_base")
    assert (found.estimate.n, found.estimate.value) == (n, pytest.approx(base))


def test_a_person_who_declines_keeps_their_confidence(tmp_path):
    first, second = items = protocol.probe_items(ProbeSettings(tasks=("T4-CR",)), "smoke", 0)[:2]
    rows = f"{sheets.item_code(first)},I don't know,0\n{sheets.item_code(second)},,\n"
    (tmp_path / "ann.csv").write_text(f"item,answer,confidence\n{rows}")
    trials = sheets.read_sheets([tmp_path / "ann.csv"], items)
    assert list(trials["status"]) == ["refused"] * 2
    assert list(trials["confidence"].fillna(-1)) == [0, -1]
