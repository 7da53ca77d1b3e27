import csv
from collections import Counter

import pytest

from metagauge.errors import UserError
from metagauge.items.datasets import DATASETS, dataset_items
from metagauge.items.given import arranged
from metagauge.items.question_file import read_questions
from metagauge.items.rng import Rng


def right_text(item):
    return item.options[item.letters.index(item.key)] if item.options else item.key


@pytest.mark.usefixtures("sources")
@pytest.mark.parametrize("name", DATASETS)
def test_a_larger_count_extends_a_smaller(name):
    items = dataset_items(name, 800, 0)
    assert items[:20] == dataset_items(name, 20, 0) != dataset_items(name, 20, 1)
    assert len({item.text for item in items}) == len({item.family for item in items}) == 800


def test_mmlu_keys_survive_shuffling(sources):
    items = dataset_items("mmlu", 10**6, 0)
    assert len(items) == 13_927
    with (sources / "mmlu/data/test/astronomy_test.csv").open(encoding="utf-8") as file:
        keys = [row[1 + "ABCD".index(row[5])].strip() for row in csv.reader(file)]
    astronomy = [item for item in items if item.subcategory == "astronomy"]
    assert len(astronomy) > 140
    assert all(right_text(item) == keys[int(item.id.split("-")[-1])] for item in astronomy)
    assert min(Counter(item.key for item in items).values()) > 0.23 * len(items)


@pytest.mark.usefixtures("sources")
def test_gsm8k_keys_are_whole_numbers():
    items = dataset_items("gsm8k", 10**6, 0)
    assert len(items) == 1319
    assert all(str(int(item.key)) == item.key for item in items)


@pytest.mark.parametrize(
    ("last", "fixed"),
    [
        *((text, True) for text in ("None of the above.", "Both A and B", "(a), (b), and (c)")),
        *((text, True) for text in ("a b and c", "B and C only", "Neither (a) nor (b)")),
        *((text, False) for text in ("A cell wall", "80% or below", "Vitamins A and C", "Both")),
    ],
)
def test_options_that_refer_to_places_stay_in_place(last, fixed):
    keys = {arranged(("x", "y", "z", last), 3, Rng(seed))[1] for seed in range(20)}
    assert (keys == {"D"}) == fixed


def questions(tmp_path, text):
    path = tmp_path / "mine.csv"
    path.write_text(text, encoding="utf-8")
    return read_questions(path, 0)


@pytest.mark.parametrize(
    "text",
    [
        "question,A,B,C,answer\nFirst?,x,y,z,C\nSecond?,u,v,,a",
        "Question;Option 2;Option 1;Option 3;Key\nFirst?;y;x;z;z\nSecond?;v;u;;U",
        "prompt,options,target\nFirst?,A) x | B) y | C) z,C\nSecond?,\"['u', 'v']\",A",
        '{"question": "First?", "choices": ["x", "y", "z"], "answer": 2}\n'
        '{"question": "Second?", "choices": {"A": "u", "B": "v"}, "answer": 0}',
    ],
)
def test_every_layout_gives_the_same_items(tmp_path, text):
    items = questions(tmp_path, text)
    assert [right_text(item) for item in items] == ["z", "u"]
    assert items == questions(tmp_path, "question,options,answer\nFirst?,x|y|z,C\nSecond?,u|v,A")
    assert {item.dataset for item in items} == {"mine"}


def test_a_skipped_row_is_reported(tmp_path, caplog):
    assert len(questions(tmp_path, "question,answer\nq?,a\nSaved on Monday,")) == 1
    assert "skipped row 3" in caplog.text


def test_short_answers(tmp_path):
    text = "question;answer;aliases\na?;1.200,5;\nb?;0,5;\nc?;007;\nd?;None;nil|zero"
    assert [(item.key, item.kind, item.aliases) for item in questions(tmp_path, text)] == [
        ("1200.5", "number", ()),
        ("0.5", "number", ()),
        ("007", "text", ()),
        ("None", "text", ("nil", "zero")),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,reply\nq?,a", "no column 'answer'"),
        ("question,answer\nq?,a\nWhat is it?,", "row 3.*answer is empty"),
        ("question,answer\nq?,a\nq?,b", "row 3.*same question as row 2"),
        ("id,question,answer\n1,q?,a\n1,r?,b", "row 3.*same id"),
        ("question;answer\nq?;0,5\nr?;1,200", "row 3.*no clear key"),
        ("question,answer\nq?,#DIV/0!", "no clear key"),
        ("question,options,answer\nq?,x|y,C", "names none"),
        ("question,options,answer\nq?,B|A,A", "more than one"),
        ("question,options,answer\nq?,x|y|z,1", "more than one"),
        ("question,options,answer\nq?,x|x,A", "same as another"),
        ("question,options,answer\nq?,x;y,A", "2 to 26 options"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        questions(tmp_path, text)
