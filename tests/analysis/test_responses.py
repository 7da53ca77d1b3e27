"""Tables and logs in which correctness has to be worked out."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metagauge.errors import UserError

RATINGS = ("--scale", "1:4")


def task(stimuli, responses, **more):
    columns = {"stimulus": stimuli, "response": responses, **more}
    return pd.DataFrame(columns).assign(confidence=lambda t: t.index % 4 + 1)


def accuracy(result):
    row = result[0].xs("accuracy", level="metric").iloc[0]
    return row["value"], row["n"]


@pytest.mark.parametrize("column", ["stimulus", "response", "template", "item", "topic"])
def test_na_is_an_empty_cell(run, column):
    places = np.arange(60)
    frame = task(
        ["l", "r"] * 30, ["l", "r", "r"] * 20, template=places // 3, item=places, topic="x"
    )
    frame[column] = frame[column].astype(str)
    gaps = [frame.assign(**{column: frame[column].mask(places < 21, gap)}) for gap in ("", "NA")]
    pd.testing.assert_frame_equal(*(run(each, *RATINGS, "--by", "topic")[0] for each in gaps))


def test_words_for_nothing_can_be_classes(run):
    assert accuracy(run(task(["none", "dot"] * 2, ["none"] * 3 + ["dot"]), *RATINGS)) == (0.75, 4)
    assert accuracy(run(task(["Na", "Fe"], ["Cl", "Fe"]), *RATINGS)) == (0.5, 2)
    assert accuracy(run(task(["l", "r"], ["l", "none"]), *RATINGS)) == (1, 1)


@pytest.mark.parametrize(
    ("stimuli", "responses"),
    [
        ([1, 2] * 20, [0, 1, 1, 1] * 10),
        ([1, 2, 3, 4] * 10, [0, 1, 2, 3, 1] * 8),
        (range(0, 160, 4), [n + n % 3 - 1 for n in range(0, 160, 4)]),
    ],
)
def test_responses_in_other_codes_or_on_a_continuum_are_refused(run, stimuli, responses):
    with pytest.raises(UserError, match="not one set of classes"):
        run(task(stimuli, responses), *RATINGS)


def test_a_poor_observer_is_not_refused(run):
    assert accuracy(run(task([1, 2] * 20, [1] * 40), *RATINGS)) == (0.5, 40)
    sums = task(range(40), [0, *range(2, 41)], item=range(40)).rename(columns={"stimulus": "gold"})
    assert accuracy(run(sums, *RATINGS)) == (1 / 40, 40)


def test_lists_aliases_and_worked_solutions_as_keys(run):
    keys = ["['Holm', 'Holme']", "Rye", "2 + 2 = 4\n#### 4", '["Holm"]']
    frame = task(keys, ["Holme", "Rye Harbour", "4", "Rye"], aliases=["", "Rye Harbour|x", "", ""])
    assert accuracy(run(frame, *RATINGS)) == (0.75, 4)


@pytest.mark.parametrize(("top", "low_share"), [(1, 0.65), (1, 0.9), (4, 0.9)])
def test_a_short_rating_scale_has_no_default_confidence(run, top, low_share):
    places = np.arange(200)
    frame = pd.DataFrame(
        {"correct": places % 5 > 0, "confidence": top * (places >= 200 * low_share)}
    )
    assert "default" not in run(frame, "--scale", f"0:{top}")[1]


def test_layouts_that_are_not_a_trial_a_row_are_named(run):
    screens = pd.DataFrame({"correct": ["true", "", "false", ""], "confidence": ["", 80, "", 60]})
    with pytest.raises(UserError, match="separate rows, as jsPsych"):
        run(screens)
    Path("r.tsv").write_text('"correct"\t"rating"\n"1"\tTRUE\t3\n')
    with pytest.raises(UserError, match=r"write\.table.*row\.names = FALSE"):
        run("r.tsv")


REPLIES = [f"Answer: {town}\nConfidence: 70%" for town in ("Holm", "Holme", "Holme", "Rye")]


def harness_run(name, time, target=("Holm", "Holme"), model=None):
    records = [
        {"doc_id": n, "target": target, "resps": [[reply]], "exact_match": 0}
        for n, reply in enumerate(REPLIES)
    ]
    Path(f"{name}_{time}.json").write_text(json.dumps({"model_name": model}))
    path = Path(f"samples_towns_{time}.jsonl")
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_logs_are_regraded_against_a_list_of_targets(run):
    for target in (["Holm", "Holme"], "['Holm', 'Holme']"):
        assert accuracy(run(harness_run("results", "2026-01-01T01", target, "m"))) == (0.75, 4)
    samples = [
        {"id": n, "target": ["Holm", "Holme"], "scores": {"match": {"value": "I"}}}
        | {"output": {"choices": [{"message": {"content": reply}}]}}
        for n, reply in enumerate(REPLIES)
    ]
    log = {"status": "success", "eval": {"model": "m", "task": "t"}, "plan": {}, "samples": samples}
    Path("log.json").write_text(json.dumps(log))
    assert accuracy(run("log.json")) == (0.75, 4)


@pytest.mark.parametrize(
    ("models", "names"),
    [(("x", "y"), {"x", "y"}), (("x", "x"), {"base", "tuned"}), ((None, None), {"base", "tuned"})],
)
def test_harness_runs_in_one_folder_stay_apart(run, models, names):
    first = harness_run("base", "2026-01-01T01", model=models[0])
    second = harness_run("tuned", "2026-01-01T02", model=models[1])
    assert set(run(first, second)[0].index.get_level_values("model")) == names


def test_sample_files(run, samples):
    folder = samples / "traps/trials"
    assert accuracy(run(folder / "key_NA.csv"))[0] == pytest.approx(0.794, abs=0.001)
    emptied = pd.read_csv(folder / "cluster_NA.csv")
    assert (
        run(folder / "cluster_NA.csv")[0].values.tolist()[0][:6]
        == run(emptied)[0].values.tolist()[0][:6]
    )
    for log in ("inspect_targets.json", "samples_trivia_2026-01-01T00-00-00.jsonl"):
        assert accuracy(run(folder / log))[0] == 0.725
    assert "default" not in run(folder / "cdb_binary.csv")[1]
    refused = {"cdb_codes.csv": "classes", "cdb_continuous.csv": "classes"}
    for name, cause in (
        refused | {"jspsych_two_rows.csv": "jsPsych", "r_table.tsv": "R's"}
    ).items():
        with pytest.raises(UserError, match=cause):
            run(folder / name, "--scale", "0:100")
