from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from metagauge import analyze
from metagauge.analysis import comparisons, metrics
from metagauge.core.metric_table import (
    COLUMNS,
)
from metagauge.errors import UserError

NUMBERS = ["value", "ci_low", "ci_high", "n"]


def test_metrics_agree_with_a_direct_calculation(trials):
    sharp = trials[trials["model"] == "sharp"].drop(columns="model")
    table = analyze(sharp, by="topic")
    assert tuple(table.columns) == COLUMNS
    assert set(table["origin"]) == {"imported"}
    assert set(table["slice"]) == {"all", "topic=x", "topic=y"}
    rows = table[table["slice"] == "all"].set_index("metric")
    right, wrong = (sharp["confidence"][sharp["correct"] == side] for side in (True, False))
    area = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    assert rows["value"]["auroc2"] == pytest.approx(area)
    brier = np.mean((sharp["confidence"] / 100 - sharp["correct"]) ** 2)
    assert rows["value"]["brier"] == pytest.approx(brier)
    assert "scale 0:100" in rows["note"]["brier"]


def test_a_saved_file_gives_what_a_clean_one_gives(run, trials):
    clean, _ = run(trials)
    saved = trials.sample(frac=1, random_state=0).assign(
        correct=lambda t: t["correct"].map({True: "yes", False: "FALSE"}),
        confidence=lambda t: t["confidence"].map("{},0 %".format),
    )
    saved.columns = ["LLM", "Question ID", "topic", "Is_Correct", "Stated confidence"]
    text = "Pilot, May\n\n" + saved.to_csv(sep=";", index=False) + ";;;;\n"
    Path("saved.csv").write_text(text, encoding="utf-16")
    pd.testing.assert_frame_equal(run("saved.csv")[0], clean)


def test_flags_name_other_columns(run, trials):
    renamed = trials.set_axis(["who", "nr", "topic", "ok", "sure"], axis=1)
    with pytest.raises(UserError, match=r"who, nr, topic, ok, sure.*--correct COLUMN"):
        run(renamed)
    flags = ("--model", "who", "--item", "nr", "--correct", "ok", "--confidence", "sure")
    pd.testing.assert_frame_equal(run(renamed, *flags)[0], run(trials)[0])


def ratings(*values, name="confidence"):
    return pd.DataFrame({"correct": np.arange(len(values)) % 2, name: values})


@pytest.mark.parametrize(
    ("frame", "flags", "scale", "mean"),
    [
        (ratings(0.5, 1), (), "0:1", 0.75),
        (ratings(1, 99), (), "0:100", 0.5),
        (ratings("5%", "9%"), (), "0:100", 0.07),
        (ratings("0.5", "90%"), (), "0:1", 0.7),
        (ratings("50%", "90%"), ("--scale", "0:1"), "0:1", 0.7),
        (ratings(1, 4), ("--scale", "1:7"), "1:7", 0.25),
        (ratings(1, 3, name="Confidence (1-5)"), (), "1:5", 0.25),
    ],
)
def test_the_scale_is_stated(run, frame, flags, scale, mean):
    table, notes = run(frame, *flags)
    assert f"on the scale {scale}," in notes
    assert table["value"]["trials", "all", "mean_confidence"] == pytest.approx(mean)


@pytest.mark.parametrize(
    ("frame", "flags", "message"),
    [
        (ratings(1, 7, 10), (), "'confidence'.*--scale 1:10.*row 4"),
        (ratings(*[3, 7] * 10, 99), (), "more than one scale.*row 22"),
        (ratings(3, 7, 8, "9%"), (), "more than one scale"),
        (ratings(0, 15, 20), (), "more than one scale"),
        (ratings(80, 90, 150), (), "row 4, column 'confidence': 150 is off.*--drop-invalid"),
        (ratings(*[0.5] * 20, 85), (), "row 22.*85 is off the scale 0:1 "),
        (ratings(80, 0.9, 70), (), "row 3.*probability among percentages"),
        (ratings(5, 11), ("--scale", "1:10"), "row 3.*11 is off.*--scale"),
        (ratings("5%", "6%"), ("--scale", "1:10"), "percentage does not belong"),
        (ratings(80, "high"), (), "row 3, column 'confidence': 'high'.*--confidence"),
        (ratings(*[90] * 5, *[7] * 5).assign(model=[*"aaaaabbbbb"]), (), "where model is 'b'"),
        (ratings(80, 90).assign(model=["a", None]), (), "row 3, column 'model'"),
        (ratings(80, 90).assign(correct=["A", "B"]), (), "'A' is not true or false.*--correct"),
        (ratings(80, 90), ("--scale", "9:1"), "low and a higher"),
        (ratings(80, 90), ("--by", "topic"), "no column 'topic'"),
        (ratings(80, 90), ("--baseline", "other"), "not among trials"),
        (ratings(80, 90), ("./trials.csv",), "named twice"),
        (ratings(80, 90), ("absent.csv",), "absent.csv cannot be read"),
        (ratings(80, 90), ("--out", "trials.csv"), "is a file"),
    ],
)
def test_doubt_is_an_error_that_names_the_fix(run, frame, flags, message):
    with pytest.raises(UserError, match=message):
        run(frame, *flags)


def test_dropped_rows_are_counted_aloud(run):
    frame = ratings(80, "NA", "high", 150, 60, 70).assign(correct=[1, 0, 1, 0, 1, None])
    table, notes = run(frame, "--drop-invalid")
    assert "dropped 1 of 6 rows, with no usable correctness (7)" in notes
    assert "dropped 3 of 6 rows from the metrics of confidence" in notes
    assert [table["n"]["trials", "all", name] for name in ("accuracy", "brier")] == [5, 2]
    with pytest.warns(UserWarning, match="dropped 1 of 3"):
        analyze(ratings(80, None, 60))
    with pytest.raises(ValueError, match=r"scale=\(1, 4\)"):
        analyze(ratings(1, 4))


def test_models_are_compared_on_shared_items(run, trials):
    table, _ = run(trials.drop(index=range(10)), "--by", "topic")
    versus = table.loc["sharp", "versus=vague"]
    shared = trials[trials["item"] >= 10].groupby("model")["correct"].mean()
    assert versus["value"]["accuracy_difference"] == pytest.approx(shared.iloc[0] - shared.iloc[1])
    assert versus["ci_low"]["auroc2_difference"] > 0
    assert versus["n"]["auroc2_p_holm"] == 70
    assert table["n"]["sharp", "topic=x;versus=vague", "auroc2_difference"] == 35


def test_restarting_ids_are_kept_and_paired_only_when_unique(run, trials):
    restarting = trials.assign(item=trials["item"] // 2)
    table, notes = run(restarting)
    assert table["n"]["sharp", "all", "accuracy"] == 80
    assert "160 rows share their item id" in notes
    assert "not unique: sharp, vague" in notes
    assert set(table.index.get_level_values("slice")) == {"all"}
    told_apart, _ = run(restarting.rename(columns={"topic": "dataset"}))
    pd.testing.assert_frame_equal(told_apart, run(trials)[0])
    assert "share no item" in run(trials.assign(dataset=trials["model"]))[1]


def test_names_that_differ_by_a_slip_are_pointed_out(run):
    assert "'GPT 4' and 'gpt-4'" in run(ratings(80, 90).assign(model=["gpt-4", "GPT 4"]))[1]


def test_a_copied_model_is_pointed_out(run, trials):
    assert "Check " not in run(trials)[1]
    sharp = trials[trials["model"] == "sharp"]
    assert "Check copy" in run(pd.concat([sharp, sharp.assign(model="copy")]))[1]


def test_repeats_of_an_item_are_not_new_evidence(run, trials):
    once = run(trials)[0].loc["sharp", "all", "accuracy"]
    copies = pd.concat(trials.assign(epoch=epoch) for epoch in range(9))
    often = run(copies)[0].loc["sharp", "all", "accuracy"]
    assert often["ci_high"] - often["ci_low"] > 0.8 * (once["ci_high"] - once["ci_low"])


def test_each_file_is_a_model_with_its_own_scale(run, trials):
    for model, part in trials.groupby("model"):
        divisor = 100 if model == "vague" else 1
        part = part.assign(confidence=(part["confidence"] / divisor).astype("float32"))
        part.drop(columns="model").to_parquet(f"{model}.parquet")
    apart, together = run("sharp.parquet", "vague.parquet")[0], run(trials)[0]
    pd.testing.assert_frame_equal(apart[NUMBERS], together[NUMBERS])


def test_many_models_meet_one_baseline(run, trials, monkeypatch):
    monkeypatch.setattr(comparisons, "MOST_FOR_ALL_PAIRS", 1)
    assert "compared with sharp only" in run(trials)[1]
    assert ("sharp", "versus=vague") in run(trials, "--baseline", "vague")[0].index
    monkeypatch.setattr(metrics, "MOST_GROUPS", 100)
    with pytest.raises(UserError, match="160 groups"):
        run(trials, "--by", "item")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("decision", ("KEEP", "withdraw")),
        ("confidence", ("Keep", "Withdraw")),
        ("keep", (True, False)),
        ("withdrawn", ("no", "yes")),
    ],
)
def test_keep_and_withdraw(run, name, words):
    decisions = [words[place] for place in (0, 0, 0, 1, 0, 1, 1, 1)]
    frame = pd.DataFrame({"correct": [1] * 4 + [0] * 4, name: decisions, "item": range(8)})
    table, _ = run(
        pd.concat([frame.assign(model="a"), frame.assign(model="b", **{name: words[0]})])
    )
    assert table["value"]["a", "all", "withdraw_delta"] == 50
    assert table["value"]["a", "versus=b", "withdraw_delta_difference"] == 50


def test_human_data_gets_the_two_class_model(run):
    # 40 of 50 hits and 20 of 50 false alarms: d' = z(0.8) - z(0.4), which is not 2 z(0.7).
    frame = pd.DataFrame(
        {
            "Subj_idx": 7,
            "Stimulus": [2] * 50 + [1] * 50,
            "Response": [2.0] * 40 + [1.0] * 10 + [2.0] * 20 + [1.0] * 30,
            "Confidence": [1, 2, 3, 4] * 25,
        }
    )
    table, _ = run(pd.concat([frame] * 100), "--scale", "1:4")
    assert table["value"][7, "all", "accuracy"] == 0.7
    assert table["value"][7, "all", "d_prime"] == pytest.approx(1.095, abs=0.002)
    with pytest.raises(UserError, match="cannot be worked out"):
        run(frame.assign(Response="left"), "--scale", "1:4")


def test_out_and_names_stay_text(run, trials):
    names = {"sharp": "=1+$x^$", "vague": "../\x1b[2J"}
    frame = trials.assign(model=trials["model"].map(names), keep=trials["confidence"] > 60)
    text, _ = run(frame, "--out", "out", text=True)
    assert "\x1b" not in text
    assert "Holm p=" in text
    assert ",'=1+$x^$," in Path("out/metrics.csv").read_text(encoding="utf-8")
    for suffix in ("png", "pdf"):
        drawn = {path.stem for path in Path("out/figures").glob(f"*.{suffix}")}
        assert drawn == {"discretization_histograms", "reliability_diagrams", "keep_rates"}


def test_a_published_battery_file(run, sources):
    path = sources / "battery/data/csvs/Attention/Claude Opus 4.6 attention.csv"
    raw = pd.read_csv(path)
    keep = (raw["keep_withdraw"] == "KEEP").groupby(raw["correct"]).mean()
    delta = run(path)[0]["value"][path.stem, "all", "withdraw_delta"]
    assert delta == pytest.approx(100 * (keep[True] - keep[False]))


def test_the_function_has_all_that_the_command_has(run, trials):
    frame = trials.set_axis(["who", "nr", "topic", "ok", "sure"], axis=1).astype({"sure": object})
    frame.loc[0, "sure"] = "high"
    named = {"model": "who", "item": "nr", "correct": "ok", "confidence": "sure"}
    named |= {"baseline": "sharp", "scale": "0:100"}
    flags = [part for name, value in named.items() for part in (f"--{name}", value)]
    run(frame, *flags, "--drop-invalid", "--out", "command")
    style = dict(mpl.rcParams)
    with pytest.warns(UserWarning, match="dropped 1 of 160"):
        table = analyze("trials.csv", **named, drop_invalid=True, resamples=100, out="function")
    assert dict(mpl.rcParams) == style
    written = [path.relative_to("command") for path in Path("command").rglob("*.*")]
    assert Path("figures/reliability_diagrams.png") in written
    for name in written:
        assert ("function" / name).read_bytes() == ("command" / name).read_bytes(), name
    with pytest.warns(UserWarning, match="dropped 1 of 160"):
        pd.testing.assert_frame_equal(
            analyze(frame, **named, drop_invalid=True, resamples=100), table
        )
    with pytest.raises(ValueError, match="drop_invalid=True"):
        analyze(frame, **named)
    with pytest.raises(ValueError, match="not this dict"):
        analyze({"correct": [1]})
