"""A study that declares little or nothing is still reported."""

from dataclasses import replace
from importlib.metadata import EntryPoint, EntryPoints

import pytest

from metagauge.core import registry
from metagauge.core.catalogue import Metric
from metagauge.core.study import Study
from metagauge.core.study_report import StudyReport
from metagauge.report.answers.confidence import trust
from metagauge.report.page.render import run_report
from metagauge.report.tables.accounting import outcomes
from metagauge.report.tables.ranking import leaderboard
from metagauge.report.tables.studies import summary_table
from tests.report.made_up import HOSTED, estimate, results

BARE = Study(title="Bare study", make_items=list, run_protocol=list, model_rows=list)
SLIPS = {"slips": Metric("Slips", "the share of answers that were taken back", better="lower")}
OWN = replace(BARE, report=lambda _: StudyReport(catalogue=SLIPS))


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    group, installed = "metagauge.studies", registry._installed
    more = [EntryPoint(name.lower(), f"{__name__}:{name}", group) for name in ("BARE", "OWN")]
    monkeypatch.setattr(
        registry, "_installed", lambda g: EntryPoints([*installed(g), *more * (g == group)])
    )


def two_models(study, measure, first=()):
    scores = {"low": estimate(0.1, 0.2), "high": estimate(0.8, 0.9)}
    rows = {model: dict.fromkeys((*first, measure), score) for model, score in scores.items()}
    return results({(model, study): own for model, own in rows.items()})


def test_with_no_report_it_is_ranked_by_auroc2_and_gets_a_verdict():
    others = [("ok_rate", "all"), *((f"other_{n}", "all") for n in range(7))]
    found = two_models("bare", ("auroc2", "all"), others)
    board = leaderboard(found).frame()
    assert list(zip(board["model"], board["rank"], strict=True)) == [("high", "1"), ("low", "2")]
    assert "bare_auroc2" in board
    assert trust(found, "high").text == "As a ranking"
    assert "Other 0" in run_report(found, {}, []).partition('id="study-bare"')[2]


def test_its_own_metric_brings_its_words_and_its_direction():
    found = two_models("own", ("slips", "all"))
    assert list(leaderboard(found).frame()["model"]) == ["low", "high"]
    assert "Slips: the share of answers" in summary_table(found, "own").caption


def test_a_metric_of_unknown_direction_is_shown_and_ranks_nobody():
    board = leaderboard(two_models("bare", ("slips", "all"))).frame()
    assert set(board["rank"]) == {"unranked"}
    assert board["bare_slips"].notna().all()


def test_one_metric_in_two_slices_gets_two_columns():
    found = two_models("bare", ("accuracy", "tone=rude"), [("accuracy", "tone=kind")])
    assert {"accuracy_kind", "accuracy_rude"} <= set(summary_table(found, "bare").frame())


def test_a_model_is_listed_only_under_the_studies_that_it_is_in():
    rows = {("accuracy", "all"): estimate(0.5, 0.6)}
    numbers = dict.fromkeys([("a", "bare"), ("a", "own"), ("b", "own")], rows)
    found = results(numbers, {"b": HOSTED | {"studies": ["own"]}})
    assert [row[1:3] for row in outcomes(found).rows] == list(numbers)
    assert list(leaderboard(found).frame()["bare_accuracy_note"]) == ["", "not measured"]
