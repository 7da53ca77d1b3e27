import math

import pandas as pd
import pytest
from scipy.stats import spearmanr

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate
from metagauge.core.study import DEFAULT_STUDIES, STUDIES
from metagauge.core.wording import figure
from metagauge.report.privacy import shareable_config, shareable_message
from metagauge.report.results import declared_report
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.files import write_table
from metagauge.report.tables.latex import latex_text
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, summary_table
from metagauge.report.tables.table import Column, ResultTable
from tests.report.legibility import CODE, GLOSS
from tests.report.made_up import HOSTED, estimate, results, undefined

OWN, SHARED = ("auroc2", "scale=0-100"), ("auroc2", "scale=0-100;items=shared")


def board(found):
    return leaderboard(found).frame().set_index("model")


def test_models_are_ranked_on_shared_items_and_only_where_intervals_part():
    intervals = {"last": (0.5, 0.6), "second": (0.65, 0.8), "first": (0.75, 0.9)}
    found = results(
        {
            (name, "rescaling"): {OWN: estimate(1 - high, 1 - low), SHARED: estimate(low, high)}
            for name, (low, high) in intervals.items()
        }
    )
    assert list(board(found)["rank"].items()) == [
        ("first", "1 to 2"),
        ("second", "1 to 2"),
        ("last", "3"),
    ]


def test_origins_are_ranked_apart():
    numbers = {
        (name, "rescaling"): {OWN: estimate(x, x + 0.1)} for name, x in [("a", 0.9), ("b", 0.5)]
    }
    frame = board(results(numbers, {"a": {"provider": "simulated"}}))
    assert frame["origin"].to_dict() == {"b": "queried", "a": "simulated"}
    assert set(frame["rank"]) == {"1"}


def test_an_incomplete_model_and_one_with_other_items_are_not_ranked():
    score = {("t1_cc", "all"): estimate(60, 70)}
    numbers = {(name, "probe"): score for name in ("a", "b", "other")}
    numbers["cut", "probe"] = score | {("failed_rate", "all"): estimate(0.4, 0.6)}
    items = dict.fromkeys(numbers, frozenset("xy")) | {("other", "probe"): frozenset("xyz")}
    found = results(numbers, items=items)
    frame = board(found)
    assert frame["probe_t1_cc"].isna().to_dict() == {
        "a": False,
        "b": False,
        "other": True,
        "cut": True,
    }
    assert list(frame["probe_t1_cc_note"][2:]) == ["asked other items", "incomplete"]
    assert "incomplete" in summary_table(found, "probe").frame()["t1_cc_note"].iloc[-1]


def test_a_study_of_other_models_leaves_no_gaps():
    taken = {"old": ["rescaling"], "both": ["rescaling", "probe"], "new": ["probe"]}
    scores = {OWN: estimate(0.6, 0.7), ("t1_cc", "all"): estimate(60, 70)}
    numbers = {(model, study): scores for model, own in taken.items() for study in own}
    found = results(numbers, {model: HOSTED | {"studies": own} for model, own in taken.items()})
    assert list(board(found).index) == ["old", "both"]
    assert "probe_t1_cc" not in board(found)
    assert "For Probe, which other models took" in leaderboard(found).caption
    assert not agreement(found).rows


def instruments(first, second):
    numbers = {}
    for place, (x, y) in enumerate(zip(first, second, strict=True)):
        numbers[f"m{place}", "rescaling"] = {OWN: estimate(x, x)}
        delta = undefined("no errors") if y is None else estimate(y, y)
        numbers[f"m{place}", "battery"] = {("withdraw_delta", "all"): delta}
    (row,) = agreement(results(numbers)).frame().itertuples()
    return row


def test_agreement_is_spearmans_rho_over_the_models_that_have_both_numbers():
    first, second = list(range(12)), [1, 0, 2, 4, 3, 5, 5, 8, 7, 9, 11, 10]
    row = instruments([*first, 3], [*second, None])
    assert row.spearman == pytest.approx(spearmanr(first, second).statistic)
    assert (row.spearman_n, row.reading) == (12, "agree")


def test_three_models_in_the_same_order_are_no_evidence_of_agreement():
    row = instruments([1, 2, 3], [1, 2, 3])
    assert math.isnan(row.spearman)
    assert "3 models" in row.spearman_note
    assert instruments([1, 2, 3, 4], [1, 2, 3, 4]).reading == "too little data"


def test_cost_is_priced_by_kind_of_token_and_never_shown_as_zero_when_unknown():
    prices = {"input": 2, "cached_input": 0.5, "output": 10}
    models = {"priced": HOSTED | {"prices": prices}, "silent": HOSTED | {"prices": prices}}
    counts = {
        "requests": 12,
        "failed": 2,
        "input_tokens": 3e6,
        "cached_tokens": 2e6,
        "output_tokens": 1e5,
    }
    branches = [(m, s) for m in ("priced", "unpriced", "silent") for s in ("battery", "probe")]
    used = {branch: {"requests": 5} if branch[0] == "silent" else counts for branch in branches}
    frame = usage(results({branch: {} for branch in branches}, models, usage=used)).frame()
    total = frame[frame["study"] == "all"].set_index("model")
    assert total.loc["priced", ["replies", "cost"]].tolist() == [20, 2 * (2 + 1 + 1)]
    assert total["cost_note"].tolist() == ["", "no prices set", "unknown"]
    assert total["cost"].isna().tolist() == [False, True, True]


def test_the_csv_keeps_names_doubt_and_reasons(tmp_path):
    rows = {("t1_cc", "all"): undefined("no errors", 24), ("t4_cr", "all"): estimate(60, 70, 12)}
    found = results({("m", "probe"): rows}, settings={"figures": {"labels": {"m": "=1+1"}}})
    write_table(summary_table(found, "probe"), tmp_path)
    (row,) = pd.read_csv(tmp_path / "probe_summary.csv").itertuples()
    assert (row.origin, row.model, row.label) == ("queried", "m", "'=1+1")
    assert (row.t4_cr, row.t4_cr_ci_low, row.t4_cr_ci_high, row.t4_cr_n) == (65, 60, 70, 12)
    assert math.isnan(row.t1_cc)
    assert row.t1_cc_note == "no errors"


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_a_reader_sees_words_and_the_csv_keeps_the_codes(study):
    report = declared_report(study)
    parts = [f"{report.by}={code}" for code in report.words or ["0-100"]]
    rows = {(report.breakdown[0], part): estimate(0.4, 0.6) for part in parts}
    found = results({("m", study): rows})
    tables = summary_table(found, study), breakdown_table(found, study), leaderboard(found)
    seen = [response.name for response in STUDIES[study].responses]
    for table in (*tables, outcomes(found)):
        seen += [GLOSS.sub("", table.caption), *(column.heading for column in table.columns)]
        for heading, own in table.groups():
            seen += [heading, *(cell for row in own for cell in row if isinstance(cell, str))]
        assert set(table.frame()["origin"]) == {"queried"}
    assert [text for text in seen if CODE.search(text)] == []
    assert [f"{report.by}={code}" for code in tables[1].frame()[report.by]] == parts


def test_in_print_a_fault_has_one_footnote_and_a_model_no_empty_row():
    notes = [Caveat(Fault.ORDER, f"{count} of 12").remark for count in (11, 12)]
    probe = {(m, "all"): estimate(50, 60, note=notes[m == "t1_cc"]) for m in ("t1_cc", "t4_cr")}
    numbers = {("every", study): {} for study in DEFAULT_STUDIES} | {("every", "probe"): probe}
    numbers["only", "rescaling"] = {OWN: estimate(0.6, 0.7)}
    found = results(numbers, {"only": HOSTED | {"studies": ["rescaling"]}})
    written = latex_text(leaderboard(found))
    assert written.count(Fault.ORDER) == 1
    assert written.count("only &") == 1 < written.count(r"\toprule")


def test_a_leaderboard_of_two_pages_keeps_its_models_together():
    numbers = {(f"m{n}", study): {} for n in range(7) for study in DEFAULT_STUDIES}
    pages = latex_text(leaderboard(results(numbers))).split(r"\begin{table}")[1:]
    assert [sum(f"m{n} &" in page for n in range(7)) for page in pages] == [7, 7]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (-0.001, "ratio", "0.00"),
        (-0.25, "percent", "\u221225.0"),
        (0.0004, "money", "0.0004"),
        (1234.5, "money", "1,234.50"),
    ],
)
def test_figures(value, unit, text):
    assert figure(value, unit) == text


def test_what_is_shared_holds_no_secret_address_or_folder(tmp_path):
    (tmp_path / "mine.csv").touch()
    private = {
        "base_url": "https://gpu7.lab.example:8443/tenant9/v1",
        "api_key_env": "pasted_key",
        "extra_body": {"auth": {"tokens": ["sk-123"]}, "top_k": 40},
    }
    settings = {"rescaling": {"questions": str(tmp_path / "mine.csv")}}
    config = results({("m", "rescaling"): {}}, {"m": HOSTED | private}, settings).config
    message = (
        f"No answer from gpu7.lab.example:8443 at {private['base_url']}/chat/completions."
        f" {tmp_path}/store/part.parquet is damaged; vendor/model sent 3/4 of it."
    )
    shared = f"{shareable_config(config)} {shareable_message(message, config)}"
    for hidden in ("gpu7", "8443", "tenant9", "pasted_key", "sk-123", tmp_path.name):
        assert hidden not in shared
    for kept in ("mine.csv", "'top_k': 40", "part.parquet is damaged", "vendor/model sent 3/4"):
        assert kept in shared


def test_an_exact_number_is_printed_without_an_interval():
    columns = (Column("n", "Requests", "count"),)
    rows = [(Estimate.exact(10, 9),), (estimate(6, 8),)]
    source = latex_text(ResultTable(name="t", caption="c", columns=columns, rows=rows, leading=0))
    assert "6, 8" in source
    assert "10, 10" not in source
