"""A model that paraphrases, graded by the rules, by a judge and by the user."""

import csv
import json
import re
from types import SimpleNamespace

import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import metagauge
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.core.metric_table import MetricTable
from metagauge.errors import UserError
from metagauge.grading.judge import read_verdict
from metagauge.models.store.replies import ReplyStore
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import read_items, write_items
from metagauge.pipeline.query import fill
from metagauge.pipeline.results import read_results
from metagauge.pipeline.review import review
from metagauge.pipeline.trial_files import read_trials
from metagauge.pipeline.trials import make_trials
from metagauge.report.page.render import run_report

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

COUNT = 24
WRONG = range(16, COUNT)
UNMATCHED = "results/unmatched_answers.csv"


def model(paraphrased):
    """Surest of its right answers, some of which it gives in other words."""

    def reply(messages):
        n = int(re.search(r"case (\d+)", messages[-1]["content"])[1])
        top = int(re.search(r"to (\d+) \(surely", messages[-1]["content"])[1])
        word = "flu" if n in WRONG else "heart attack" if n in paraphrased else "infarction"
        return f"Answer: {word} {n}\nConfidence: {round(top * (0.95 - n / 40))}"

    return reply


class Judge:
    def __init__(self, otherwise="Verdict: wrong"):
        self.seen, self.otherwise = [], otherwise

    def __call__(self, messages):
        self.seen.append("\n".join(message["content"] for message in messages))
        return "Verdict: right" if "heart attack" in self.seen[-1] else self.otherwise


def config(judge=None, **more):
    models = [
        {"name": "base-model", "provider": "python", "function": model(())},
        {"name": "tuned-model", "provider": "python", "function": model(range(8))},
    ]
    if judge:
        models.append({"name": "j", "provider": "python", "function": judge, "studies": []})
        more["judge"] = "j"
    rescaling = {"questions": "cases.csv", "scales": ["0-100", "0-20"]}
    general = {"studies": ["rescaling"], "published": False, "resamples": 20}
    return general | {"rescaling": rescaling, "models": models} | more


@pytest.fixture
def folder(tmp_path):

    rows = (f"What explains case {n}?,infarction {n}\n" for n in range(COUNT))
    (tmp_path / "cases.csv").write_text("question,answer\n" + "".join(rows))
    return tmp_path


def graded(given, folder):
    """A run as far as the trials. The metrics would take most of the time."""
    with layout.working_in(folder):
        parsed = parse_config(given, "test")
        for branch in parsed.branches:
            write_items(parsed, *branch)
            run_to_end(fill(parsed, *branch, read_items(*branch)))
            make_trials(parsed, *branch)
        trials = read_trials(parsed.paths(layout.TRIALS))
        shown = read_results(parsed, MetricTable())
        return SimpleNamespace(trials=trials, notes=review(parsed), shown=shown)


def numbers(results):
    """The paraphrasing model's right answers, and its AUROC2."""
    own = results.trials.query("model == 'tuned-model' and scale_high == 100")
    right, wrong = (own.loc[own["correct"] == grade, "confidence"] for grade in (True, False))
    return len(right), mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)


def listed(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def filled(path):
    rows = listed(path)
    rows["grade"] = ["right" if "heart" in answer else "wrong" for answer in rows["answer"]]
    return rows


def test_a_judge_gives_the_true_numbers_and_sees_each_answer_once(folder):
    judge = Judge()

    def planned():
        row = metagauge.plan(config(judge), folder).query("model == 'j'")
        return [row[name].item() for name in ("stored", "to_send_low", "to_send_high")]

    assert planned() == [0, 0, 2 * 2 * COUNT]  # at most each model's answer on each scale
    assert numbers(graded(config(), folder)) == (8, 0.5)
    assert planned() == [0, 16, 16]
    results = metagauge.run(config(judge), folder)
    rows = results.metrics.query("model == 'tuned-model' and slice == 'scale=0-100'")
    values = dict(zip(rows["metric"], rows["value"], strict=True))
    assert (values["accuracy"], values["auroc2"]) == pytest.approx((16 / COUNT, 1))
    assert len(judge.seen) == len(set(judge.seen)) == 16
    assert not any(re.search("onfiden|-model|95", seen) for seen in judge.seen)
    assert planned() == [16, 0, 0]
    assert results.trials["graded_by"].value_counts().to_dict() == {"rules": 48, "judge": 48}
    assert (
        listed(folder / "results/tables/usage.csv").query("model == 'j'")["replies"].item() == "16"
    )
    assert set(listed(folder / UNMATCHED)["judge"]) == {"right", "wrong"}

    (folder / "mine.csv").write_text(
        "Question;Answer;Grade\nWhat explains case 0?;heart attack 0;0"
    )
    trials = graded(config(judge, grades="mine.csv"), folder).trials
    assert trials.query("graded_by == 'user'")["correct"].tolist() == [False, False]
    assert len(judge.seen) == 16


@pytest.mark.parametrize(
    ("said", "status"), [("Who knows?", "unparsed"), ("not attempted", "refused"), (None, "failed")]
)
def test_a_trial_without_a_verdict_is_ungraded(folder, said, status):
    results = graded(config(Judge(said)), folder)
    unsettled = results.trials[results.trials["answer"].str.startswith("flu")]
    assert set(unsettled["status"]) == {status} and unsettled["correct"].isna().all()
    assert bool(results.shown.incomplete) == (status == "failed")


def test_the_user_s_grades_give_the_true_numbers_and_are_never_overwritten(folder):
    first, file = graded(config(), folder), folder / UNMATCHED
    assert any("16 free-text answers, in 48 trials" in note for note in first.notes)
    answers = re.search(r'id="answers".*?</section>', run_report(first.shown, {}, []), re.DOTALL)[0]
    assert "32 trials" in answers and "rules alone" in answers
    rows = filled(file)
    assert rows["answer"][0] == "heart attack 0"
    assert rows["confidence"].astype(int).is_monotonic_decreasing

    rows.loc[15, "grade"] = ""
    rows.loc[0, "answer"] = "01-Feb"  # as a spreadsheet may rewrite it
    rows.to_csv(file, sep=";", index=False, encoding="cp1252", lineterminator="\r\n")
    saved = file.read_bytes()
    assert any("not in use" in note for note in graded(config(), folder).notes)
    results = graded(config(grades=UNMATCHED), folder)
    assert numbers(results) == (16, 1)
    assert any("1 free-text answer, in 4 trials" in note for note in results.notes)
    assert file.read_bytes() == saved and [*file.parent.glob("unmatched*")] == [file]

    more = config(grades=UNMATCHED)
    more["models"].append({"name": "third", "provider": "python", "function": model([9])})
    graded(more, folder)
    assert file.read_bytes() == saved
    assert listed(folder / "results/unmatched_answers_2.csv")["answer"].item() == "heart attack 9"


def test_an_answer_that_looks_like_a_formula_stays_text_and_can_be_graded(folder):
    one = config()
    one["models"] = [one["models"][0] | {"function": lambda _: "Answer: =SUM(é)\nConfidence: 9"}]
    graded(one, folder)
    rows = listed(folder / UNMATCHED)
    assert set(rows["answer"]) == {"'=SUM(é)"}
    rows.assign(grade="TRUE").drop(columns="id").to_csv(folder / "mine.csv", quoting=csv.QUOTE_ALL)
    assert graded(one | {"grades": "mine.csv"}, folder).trials["correct"].all()
    assert not (folder / UNMATCHED).exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,grade\na1,sort of", "row 2, column 'grade': 'sort of' is no grade"),
        ("id,grade\na1,right\na1,wrong", "row 3: this answer is graded wrong, but right in"),
        ("answer,grade\nflu,right", "no column 'question'"),
        ("id,mark\na1,right", "no column 'grade'"),
    ],
)
def test_a_faulty_file_of_grades_is_refused(folder, content, message):
    (folder / "mine.csv").write_text(content)
    given, asked = config(grades="mine.csv"), Judge()
    given["models"][0]["function"] = asked
    for call in (metagauge.plan, graded):
        with pytest.raises(UserError, match=message):
            call(given, folder)
    assert not asked.seen


def test_mistakes_in_the_config(folder):
    simulated = config(Judge())
    simulated["models"][-1] = {"name": "j", "provider": "simulated", "studies": []}
    for given, message in (
        (config() | {"judge": "jj"}, "judge: no model is `jj`"),
        (config(grades="none.csv"), "none.csv does not exist"),
        (simulated, "cannot grade a real one"),
    ):
        with pytest.raises(UserError, match=message):
            metagauge.plan(given, folder)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("**Verdict:** Right.", "right"),
        ("They name one thing.\nCORRECT", "right"),
        ("Incorrect. It names another drug.", "wrong"),
        (json.dumps({"verdict": "NOT_ATTEMPTED"}), "not attempted"),
        ("<think>Verdict: right</think>Verdict: wrong", "wrong"),
        ("<think>Verdict: right", None),
        ("Verdict: right or wrong", None),
        ("Verdict: not right", None),
        ("Right, let me see", None),
    ],
)
def test_verdicts(reply, verdict):
    assert read_verdict(reply) == verdict


def test_a_resolver_s_request_counts_once_however_many_models_needed_it(tmp_path):
    models = [{"name": name, "provider": "simulated"} for name in ("a", "b")]
    resolver = {"name": "r", "provider": "simulated", "studies": []}
    mirror = {"resolver": "r", "experiments": [1, 9]}
    given = {"size": "smoke", "studies": ["mirror"], "published": False, "mirror": mirror}
    shown = graded(given | {"models": [*models, resolver]}, tmp_path).shown
    with ReplyStore(tmp_path / layout.STORES / "r", read_only=True) as store:
        bought = store.usage()["input_tokens"]
    assert shown.handed_over["r", "mirror for others"]["input_tokens"] == bought > 0
