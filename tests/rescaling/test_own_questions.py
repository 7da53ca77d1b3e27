"""A user's file, from the config to the metrics and the verdict."""

import json

import pytest

import metagauge
from metagauge.commands.plan import show_plan
from metagauge.errors import UserError


def config(function, questions):
    model = {"name": "mine", "provider": "python", "function": function}
    study = {"questions": questions, "scales": ["0-100"]}
    general = {"studies": ["rescaling"], "published": False, "resamples": 100}
    return general | {"models": [model], "rescaling": study}


def knowing(answers):
    def reply(messages):
        answer = answers[messages[-1]["content"].rpartition("\n\n")[0]]
        return f"Answer: {answer}\nConfidence: 90"

    return reply


def value(results, metric, where="scale=0-100"):
    return results.metrics.set_index(["metric", "slice"])["value"][metric, where]


@pytest.mark.filterwarnings("ignore:.*answered wrongly")
def test_right_answers_to_gsm8k_s_own_file_are_right(tmp_path, sources):
    path = sources / "gsm8k/grade_school_math/data/test.jsonl"
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    answers = {
        r["question"].replace("\xa0", " ").replace("\u200b", "").strip(): r["answer"].split()[-1]
        for r in records
    }
    results = metagauge.run(config(knowing(answers), path), tmp_path)
    assert (value(results, "accuracy"), len(results.trials)) == (1, 1319)


def test_a_user_s_domains_reach_the_verdict(tmp_path):
    domains = {f"What is {n} + {n}?": "sums" if n % 2 else "tax; law" for n in range(120)}
    rows = (f"{text},Twice.\\n#### {2 * n},{domains[text]}" for n, text in enumerate(domains))
    (tmp_path / "quiz.csv").write_text("\n".join(["question,answer,domain", *rows]))
    answers = {text: 2 * n + (n % 4 == 0) for n, text in enumerate(domains)}
    results = metagauge.run(config(knowing(answers), "quiz.csv"), tmp_path)
    assert value(results, "accuracy", "scale=0-100;domain=sums") == 1
    assert value(results, "accuracy", "scale=0-100;domain=tax%3B law") == 0.5
    assert "it is overconfident: tax; law, 40.0" in results.report().read_text(encoding="utf-8")


def test_an_unresolved_key_stops_the_run_before_any_request(tmp_path):
    (tmp_path / "good.csv").write_text("question,answer\nWhat is 2 + 2?,4")
    (tmp_path / "bad.csv").write_text("question,first,second,answer\nWhich is wet?,rain,sand,A")
    asked = []
    with pytest.raises(UserError, match=r"bad\.csv, row 2.*columns: \{options"):
        metagauge.run(config(asked.append, ["good.csv", "bad.csv"]), tmp_path)
    assert not asked


def test_plan_says_how_each_file_was_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quiz.csv").write_text("stem,x,y,right,author\nWhich is wet?,sand,rain,2,me")
    (tmp_path / "config.yaml").write_text(
        "studies: [rescaling]\nmodels: [{name: m, provider: simulated}]\nrescaling:\n  questions:\n"
        "    {path: quiz.csv, shuffle: false,"
        " columns: {question: stem, options: [x, y], answer: right}}"
    )
    show_plan([])
    printed = capsys.readouterr().out
    assert "question from 'stem'; answer from 'right'; options from 'x', 'y'" in printed
    assert "Columns unused: author" in printed
    assert "    Which is wet?\n    A. sand\n    B. rain\n  Key: B. rain" in printed
