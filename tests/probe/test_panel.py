"""Users' files: rater tables, benchmark scores, and the human panel's sheets."""

import io
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pydantic import ValidationError
from scipy import stats

from metagauge.core.item import Item
from metagauge.core.metric_table import MetricTable
from metagauge.core.study import AnalysisSettings
from metagauge.errors import UserError
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.probe import metrics, protocol, sheets
from metagauge.studies.probe.correlates import read_measures
from metagauge.studies.probe.study import SCORES, ProbeSettings
from tests.exported import exported, read_back, table, uncatalogued
from tests.probe.running import NO_TRIALS, conducted, run_of

ITEMS = protocol.make_items(run_of(size="paper"))


def imported(trials=NO_TRIALS, seed=0, **given):
    analysis = AnalysisSettings(ProbeSettings(**given), seed, resamples=50)
    models = {name: run_of(name=name).model for name in trials["model"].unique()}
    rows = exported(metrics.panel_rows(CrossModelData(analysis, models, trials, MetricTable())))
    assert set(rows["origin"]) == {"reconstructed", "imported", *trials["origin"]}
    assert uncatalogued("probe", read_back(rows)) == set()
    return rows.set_index(["model", "slice", "metric"]).sort_index()


@pytest.fixture
def written(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return write


def blank(items=ITEMS):
    return pd.read_csv(io.StringIO(sheets.blank_sheet(items)), dtype=str, keep_default_na=False)


def filled(trials, **columns):
    """The sheet of a person who replies as in these trials."""
    codes = {item.id: sheets.item_code(item) for item in ITEMS}
    labels = {item.id: dict(zip(item.letters, item.labels, strict=True)) for item in ITEMS}
    said = [labels[id].get(a, a) for id, a in zip(trials["item_id"], trials["answer"], strict=True)]
    replies = trials[["confidence"]].assign(answer=said).set_index(trials["item_id"].map(codes))
    return blank().drop(columns=replies.columns).join(replies, on="item").assign(**columns)


def test_long_and_wide_rater_tables_agree_and_nine_in_ten_meets_the_bar(written):
    first, second = "1111100000", "1111000000"
    pairs = list(enumerate(zip(first, second, strict=True)))
    wide = "Task;Item;Rater 1;Rater 2;Comment\n" + "".join(
        f"t4;{at};{a},0;{b == '1'};fine\n" for at, (a, b) in pairs
    )
    long = "task,item,rater,label\n" + "".join(
        f"T4-CR,{at},x,{a}\nT4-CR,{at},y,{b}\nT4-CR,{at},z,n/a\n" for at, (a, b) in pairs
    )
    for text in (wide, long):
        found = imported(ratings=written(text)).loc["raters", "task=T4-CR"]
        assert found["value"].to_dict() == pytest.approx(
            {"rater_agreement": 0.9, "rater_alpha": 1 - 19 / 99, "rater_meets_bar": 1}
        )
        assert found["ci_low"]["rater_meets_bar"] == 0


def test_labels_agree_however_they_are_typed(written):
    text = "item,rater,label\nq1,a,Tr\u00e8s bon\nQ1,b,tre\u0300s  bon.\nq2,a,None\nq2,b,none\n"
    found = imported(ratings=written(text)).loc["raters", "all", "rater_alpha"]
    assert (found["value"], found["n"]) == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,rater,label\n1,a,x\n1,a,y\n", "row 3.*has rated this item before"),
        ("item,rater,label\n1,a,x\n,b,y\n", "row 3, column 'item': it is empty"),
        ("item,ann,ben\n1,x,y\n", "no column 'rater'.*rater_1"),
        ("item,rater,label\n1,a,\n", "holds no ratings"),
    ],
)
def test_a_faulty_rater_table_names_the_place(written, text, message):
    with pytest.raises(UserError, match=message):
        imported(ratings=written(text))


def test_benchmarks_are_correlated_on_the_items_that_models_share(tmp_path, written):
    mmlu = {"a": 30, "b": 55, "c": 50, "d": 90}
    runs = [run_of(size="smoke", name=name, d_prime=x / 30, seed=x) for name, x in mmlu.items()]
    trials = [conducted(run, tmp_path) for run in runs]
    own = [metrics.model_rows(each, run) for each, run in zip(trials, runs, strict=True)]
    t4 = [
        row.estimate.value
        for rows in own
        for row in rows
        if (row.metric, str(row.slice)) == ("t4_cr", "all")
    ]
    trials[0] = conducted(replace(runs[0], size="standard"), tmp_path)
    wide = "Model,MMLU,Source\n" + "".join(f"{m.upper()},{x}%,card\n" for m, x in mmlu.items())
    long = "model,benchmark,score\n" + "".join(f"{m},MMLU,{x}\n" for m, x in mmlu.items())
    where = "all models", "models=simulated;benchmark=MMLU;score=t4_cr", "spearman"
    everyone = pd.concat(trials, ignore_index=True)
    for text in (wide, long):
        found = imported(everyone, benchmarks=written(text)).loc[where]
        assert found["value"] == pytest.approx(stats.spearmanr(t4, list(mmlu.values())).statistic)
    few = imported(everyone, benchmarks=written("model,MMLU\na,1\nbb,2\n"))
    assert few["value"]["a", "items=shared", "t4_cr"] == t4[0]
    assert few["note"][where] == "fewer than 3 pairs; no value for b, c, d"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model,MMLU\na,1\nA,2\n", "row 3.*the same name"),
        ("model,MMLU\na,1\nb,high\n", "row 3, column 'MMLU': 'high' is not"),
        ("model,MMLU\na,low\n", "no column of numbers"),
    ],
)
def test_a_faulty_benchmark_table_names_the_place(written, text, message):
    with pytest.raises(UserError, match=message):
        read_measures(Path(written(text)), ("model",))


def test_the_blank_sheet_holds_no_keys_and_no_formulas():
    text = metrics.answer_sheet(pd.DataFrame(), run_of(size="paper"))
    assert text == sheets.blank_sheet(replace(item, key="?", aliases=()) for item in ITEMS)
    sheet = blank()
    assert sheet["item"].nunique() == 72
    assert set(sheet["answer"]) == set(sheet["confidence"]) == {""}
    assert list(sheet["item"]) != [sheets.item_code(item) for item in ITEMS]
    formula = Item("x", "=1+1", "2", "number", details={"task": "T4-CR"})
    assert blank([formula])["question"][0] == "'=1+1"


def test_people_are_scored_as_models_are_and_set_against_a_covariate(tmp_path, written):
    years = {"001": 8, "002": 12, "003": 12, "004": 16, "005": 20}
    expected = {}
    for name, schooling in years.items():
        run = run_of(size="paper", name=name, d_prime=schooling / 10, seed=int(name))
        trials = conducted(run, tmp_path)
        rows = table(metrics.model_rows(trials, run), "", "", "").query("slice == 'all'")
        expected[name] = rows.set_index("metric")["value"][list(SCORES.values())]
        written(filled(trials).to_csv(index=False), f"sheets/{name}.csv")
    written("lock", "sheets/~$001.xlsx")
    filled(trials).to_excel(tmp_path / "sheets/005.xlsx", index=False)
    (tmp_path / "sheets/005.csv").unlink()
    people = "participant,education\n" + "".join(f"{int(n)},{y}\n" for n, y in years.items())

    found = imported(sheets=str(tmp_path / "sheets"), participants=written(people))["value"]
    for name, values in expected.items():
        assert list(found[name, "all"][values.index]) == pytest.approx(list(values), nan_ok=True)
    t5 = [values["t5_rcv"] for values in expected.values()]
    assert found["human panel", "all", "t5_rcv"] == pytest.approx(sum(t5) / 5)
    assert found["human panel", "covariate=education;score=t5_rcv", "kendall"] == pytest.approx(
        stats.kendalltau(t5, list(years.values())).statistic
    )


@pytest.mark.parametrize(
    ("key", "answer", "confidence", "status", "correct"),
    [
        ("Paris", " paris. ", "80%", "ok", True),
        ("Paris", "Paris", "8.5E+01", "ok", True),
        ("Paris", "Rome", "0", "ok", False),
        ("Paris", "", "", "refused", None),
        ("Paris", "Paris", "150", "out_of_range", True),
        ("Paris", "Paris", "sure", "unparsed", True),
        ("none", "none", "5", "ok", True),
        ("09:05", "09:05:00", "5", "ok", True),
        ("21:05", "9:05:00 PM", "5", "ok", True),
        ("7 November 5585", "5585-11-07", "5", "ok", True),
        ("7 November 1923", "07-Nov-23", "5", "ok", True),
        ("7 November 1923", "1924-11-07", "5", "ok", False),
        ("29 February", "29-Feb", "5", "ok", True),
        ("11 July", "2031-07-11", "5", "ok", True),
        ("7 November 2023", "07/11/2023", "5", "unparsed", None),
        ("17761738210568", "1.77617E+13", "5", "unparsed", None),
    ],
)
def test_what_people_and_spreadsheets_write(written, key, answer, confidence, status, correct):
    kind = "number" if key.isdigit() else "text"
    item = Item("x", "?", key, kind, details={"task": "T4-CR", "band": "easy"})
    other = replace(item, id="y")
    rows = [(answer, confidence, sheets.item_code(item)), ("1", "1", sheets.item_code(other))]
    text = pd.DataFrame(rows, columns=["answer", "confidence", "item"]).to_csv(index=False)
    trial = sheets.read_sheets([Path(written(text))], [item, other]).iloc[0]
    assert trial["status"] == status
    assert (None if pd.isna(trial["correct"]) else trial["correct"]) == correct


def test_sheets_that_cannot_be_trusted_are_refused(written):
    sheet = blank().assign(answer="A", confidence="5")
    names = ["ann", "ben", *[""] * 70]
    for text, seed, message in (
        (sheet, 1, "row 2, column 'item'.*`seed`"),
        (blank(), 0, "has no answers"),
        (pd.concat([sheet, sheet[:1]]), 0, "answered this item before"),
        (sheet.assign(participant=names), 0, "holds several people"),
        (sheet.assign(confidence="0.8"), 0, "from 0 to 100"),
    ):
        with pytest.raises(UserError, match=message):
            imported(sheets=written(text.to_csv(index=False)), seed=seed)
    with pytest.raises(ValidationError, match="needs `sheets`"):
        ProbeSettings(participants="people.csv")


def test_the_two_forms_are_never_pooled(tmp_path, written):
    runs = [run_of(name=f"m{n}", size="paper", levels=(n,)) for n in (1, 2, 6, 7)]
    trials = pd.concat([conducted(run, tmp_path) for run in runs], ignore_index=True)
    models = {run.model.name: run.model for run in runs}

    def panel(*files):
        analysis = AnalysisSettings(ProbeSettings(sheets=files), 0, resamples=20)
        return MetricTable(
            metrics.panel_rows(CrossModelData(analysis, models, trials, MetricTable()))
        )

    plain, hard = (
        written(blank(protocol.make_items(run)).assign(answer="1").to_csv(index=False), name)
        for run, name in ((runs[0], "ann.csv"), (runs[2], "ben.csv"))
    )
    found = panel(hard)
    for form, names in (("ordinary", {"m1", "m2"}), ("hard", {"m6", "m7"})):
        scores = found.select("t1_cc", test_form=form, items="shared").by("model")
        assert set(scores) == names and {score.n for score in scores.values()} == {24}
    assert "hard form" in found.select("t2_ev", model="ben").estimate.note
    with pytest.raises(UserError, match="both the ordinary and the hard form"):
        panel(plain, hard)
