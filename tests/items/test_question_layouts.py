"""The layouts in which benchmarks come, filled with model-written questions."""

import csv
import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.errors import UserError
from metagauge.grading.items import is_correct
from metagauge.grading.rules import compare
from metagauge.items.datasets import dataset_items
from metagauge.items.question_file import read_question_file, read_questions
from metagauge.items.questions.nested import structure
from metagauge.items.questions.settings import QuestionFile

FORMATS = ("jsonl", "json", "parquet", "csv", "tsv", "xlsx")
ASK = "Which bird cannot fly?"
BIRDS = ["wren", "rook", "kiwi", "swift"]
LETTERED = dict(zip("ABCD", BIRDS, strict=True))
TEXT = "Ferries leave Holm at noon."
WHERE = "Where do ferries leave from?"


def saved(folder, records, form="jsonl"):
    """Flat formats hold lists as pandas prints them after reading Parquet."""
    path = folder / f"mine.{form}"
    if form.startswith("json"):
        lines = "\n".join(map(json.dumps, records))
        path.write_text(lines if form == "jsonl" else json.dumps(records, indent=1))
        return path
    pd.DataFrame(records).to_parquet(folder / "mine.parquet")
    frame = pd.read_parquet(folder / "mine.parquet")
    if form == "xlsx":
        frame.to_excel(path, index=False)
    elif form != "parquet":
        frame.to_csv(path, index=False, sep="," if form == "csv" else "\t")
    return path


@pytest.fixture
def read(tmp_path):
    def read(*records, form="jsonl", seed=0, **settings):
        return read_questions(QuestionFile(path=saved(tmp_path, records, form), **settings), seed)

    return read


def right(item):
    return item.options[item.letters.index(item.key)] if item.options else item.key


def keyed(*keys, question="What is it?"):
    return [{"question": f"{question} {n}", "answer": key} for n, key in enumerate(keys)]


CHOICES = {
    "mmlu": [
        {"question": ASK, "subject": "zoology", "choices": BIRDS, "answer": 2},
        {"question": "Which is smallest?", "subject": "zoology", "choices": BIRDS, "answer": 0},
    ],
    "mmlu-pro": [
        {"question_id": 7, "question": ASK, "options": BIRDS, "answer": "C", "answer_index": 2}
    ],
    "arc": [{"question": ASK, "choices": {"text": BIRDS, "label": [*"1234"]}, "answerKey": "3"}],
    "arc, as first published": [
        {
            "id": "x",
            "question": {
                "stem": ASK,
                "choices": [{"text": t, "label": a} for a, t in LETTERED.items()],
            },
            "answerKey": "C",
        }
    ],
    "arc, flattened": [
        {"question": ASK, "choices.text": BIRDS, "choices.label": [*"1234"], "answerKey": "3"}
    ],
    "gpqa": [
        {"Pre-Revision Question": "Which?", "Pre-Revision Incorrect Answer 1": "owl"}
        | {"Question": ASK, "Correct Answer": "kiwi\n", "Explanation": "It has tiny wings."}
        | {
            f"Incorrect Answer {n}": t
            for n, t in zip("123", ("wren", "rook", "swift"), strict=True)
        }
    ],
    "sciq": [
        {"question": ASK, "distractor3": "wren", "distractor1": "rook", "distractor2": "swift"}
        | {"correct_answer": "kiwi", "support": "The kiwi cannot fly."}
    ],
    "medqa": [{"question": ASK, "answer": "kiwi", "options": LETTERED, "answer_idx": "C"}],
    "medqa, as pairs": [
        {"question": ASK, "answer": "C"}
        | {"options": [{"key": a, "value": t} for a, t in LETTERED.items()]}
    ],
    "a column each": [
        {"question": ASK, "correct_answer": "C) kiwi"}
        | {f"answer_{a.lower()}": t for a, t in LETTERED.items()}
    ],
}


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("layout", CHOICES)
def test_multiple_choice_in_every_format(read, layout, form):
    item = read(*CHOICES[layout], form=form)[0]
    assert (item.question, sorted(item.options), right(item)) == (ASK, sorted(BIRDS), "kiwi")


SPANS = {"text": ["Holm", "Holm", "from Holm"], "answer_start": [14, 14, 9]}
SHORT = {
    "gsm8k": ({"question": WHERE, "answer": "9*200=<<9*200=1800>>1800\n#### 1,800"}, ["1800"]),
    "math": ({"problem": WHERE, "solution": r"So $\boxed{\frac{1}{2}}$."}, [r"\frac{1}{2}"]),
    "aime": ({"problem": WHERE, "answer": "073"}, ["73"]),
    "simpleqa": ({"problem": WHERE, "answer": "Holm (also accept Holme)"}, ["Holm", "Holme"]),
    "triviaqa": (
        {"question": WHERE, "answer": {"aliases": ["Holme", "Holm"], "value": "Holm", "type": "x"}},
        ["Holm", "Holme"],
    ),
    "triviaqa, as first published": (
        {
            "Version": 1,
            "Data": [{"Question": WHERE, "Answer": {"Value": "Holm", "Aliases": ["Holme"]}}],
        },
        ["Holm", "Holme"],
    ),
    "nq-open": ({"question": WHERE, "answer": ["Holm", "St Olaf's"]}, ["Holm", "St Olaf's"]),
    "natural questions": (
        {
            "question": {"text": WHERE, "tokens": WHERE.split()},
            "annotations": {
                "short_answers": [{"text": ["Holm"]}, {"text": []}, {"text": ["Holme"]}]
            },
        },
        ["Holm", "Holme"],
    ),
    "natural questions, as first published": (
        {"question_text": WHERE, "document_text": "<P> Ferries leave Holm Quay </P>"}
        | {"annotations": [{"short_answers": [{"start_token": 3, "end_token": 5}]}]},
        ["Holm Quay"],
    ),
    "aliases": ({"question": WHERE, "answer": "Holm", "aliases": ["a", "b"]}, ["Holm", "a", "b"]),
    "answer_aliases": (
        {"question": WHERE, "answer": "Holm", "answer_aliases": ["a"]},
        ["Holm", "a"],
    ),
    "bars": ({"question": WHERE, "answer": "Holm | Holme"}, ["Holm", "Holme"]),
    "bbh": ({"canary": "x", "examples": [{"input": WHERE, "target": "Holm"}]}, ["Holm"]),
}


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("layout", SHORT)
def test_short_answers_in_every_format(read, layout, form):
    record, answers = SHORT[layout]
    (item,) = read(record, form=form)
    assert (item.question, [item.key, *item.aliases]) == (WHERE, answers)


PASSAGES = {
    "boolq": [{"question": q, "answer": True, "passage": TEXT} for q in (WHERE, "is it noon")],
    "pubmedqa": [
        {"question": q, "context": {"contexts": [TEXT], "labels": ["AIM"]}, "final_decision": "no"}
        for q in (WHERE, "Is it noon?")
    ],
    "race": [
        {
            "example_id": "1.txt",
            "article": TEXT,
            "answer": "A",
            "question": q,
            "options": ["Holm", "Rye"],
        }
        for q in (WHERE, "Which is a port?")
    ],
    "race, as first published": [
        {"id": "1.txt", "article": TEXT, "questions": [WHERE, "Which is a port?"]}
        | {"options": [["Holm", "Rye"], ["Rye", "Holm"]], "answers": ["A", "B"]}
    ],
    "squad": [
        {"id": q, "context": TEXT, "question": q, "answers": SPANS} for q in (WHERE, "Port?")
    ],
    "squad, as first published": [
        {
            "version": "2",
            "data": [
                {
                    "title": "Holm",
                    "paragraphs": [
                        {
                            "context": TEXT,
                            "qas": [
                                {
                                    "id": q,
                                    "question": q,
                                    "answers": [{"text": "Holm", "answer_start": 14}][:count],
                                }
                                for q, count in ((WHERE, 1), ("Who steers?", 0), ("Port?", 1))
                            ],
                        }
                    ],
                }
            ],
        }
    ],
}


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("layout", PASSAGES)
def test_a_passage_comes_first_and_makes_a_family(read, layout, form):
    first, second = read(*PASSAGES[layout], form=form)
    assert first.question == f"{TEXT}\n\n{WHERE}"
    assert first.family == second.family != first.id
    assert right(first) == right(second) == {"boolq": "True", "pubmedqa": "no"}.get(layout, "Holm")


def test_one_question_on_two_passages_is_two(read):
    records = [{"question": WHERE, "answer": "Holm", "passage": text} for text in (TEXT, "Rain.")]
    assert len({item.family for item in read(*records)}) == 2
    assert [item.question for item in read(*records, columns={"passage": False})] == [WHERE]


def test_files_without_a_header(tmp_path):
    (tmp_path / "a.csv").write_text(f"{ASK},{','.join(BIRDS)},C\nWhat goes in?,input,key,x,y,A\n")
    assert [right(item) for item in read_questions(tmp_path / "a.csv", 0)] == ["kiwi", "input"]
    (tmp_path / "b.tsv").write_text("where to\t['Holm', 'Rye']\n")
    assert read_questions(tmp_path / "b.tsv", 0)[0].aliases == ("Rye",)


def test_twelve_options_are_all_shown(read):
    (item,) = read(
        {"question": ASK, "answer": "L"} | {a: a * 2 for a in "ABCDEFGHIJKL"}, form="csv"
    )
    assert (len(item.options), right(item)) == (12, "LL")


def test_numbers_of_options_are_never_guessed(read):
    columns = {"question": ASK, "cop": 2} | {f"op{a.lower()}": t for a, t in LETTERED.items()}
    with pytest.raises(UserError, match="`answer_is: index_from_0` or `answer_is: index_from_1`"):
        read(columns)
    assert right(read(columns, answer_is="index_from_0")[0]) == "kiwi"
    assert right(read(columns, answer_is="index_from_1")[0]) == "rook"
    sums = {"question": "What is 5 - 2?", "choices": ["1", "2", "3", "4"], "answer": 2}
    with pytest.raises(UserError, match="`answer_is: text` or `answer_is: index_from_0`"):
        read(sums, drop_invalid=True)
    assert [right(read(sums, answer_is=way)[0]) for way in ("text", "index_from_0")] == ["2", "3"]


def test_a_label_or_a_second_key_settles_a_number(read):
    legs = {"question": "How many legs has a cat?"}
    labelled = {"choices": {"text": ["2", "4", "6"], "label": [*"123"]}, "answerKey": "2"}
    assert right(read(legs | labelled)[0]) == "4"
    twice = {"options": dict(zip("ABCD", "4321", strict=True)), "answer": "4", "answer_idx": "A"}
    assert right(read(legs | twice)[0]) == "4"


def test_options_within_the_question_leave_it_as_it_is(read):
    question = f"{ASK}\nOptions:\n(A) wren\n(B) kiwi"
    (item,) = read({"input": question, "target": "(B)"})
    assert item.text == question
    assert all(is_correct(answer, item) for answer in ("(B)", "B", "kiwi", "(B) kiwi"))
    assert compare("(A) wren", (item.key, *item.aliases)) is False
    assert not any(is_correct(answer, item) for answer in ("(A)", "wren", "(A) wren"))


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        *((text, True) for text in ("All of these", "None of these", "All the options above")),
        *((text, True) for text in ("A combination of b and c", "Both (2) and (3)", "2 and 3")),
        *(
            (text, True)
            for text in ("以上都不对", "Ninguna de las anteriores", "Alle oben genannten")
        ),
        *((text, True) for text in ("B 和 C", "B und C", "Sowohl A als auch B", "Options 2 and 3")),
        *((text, False) for text in ("Vitamins A and C", "A bat", "7 and 8", "None", "x + y")),
    ],
)
def test_options_that_refer_to_places_keep_their_order(read, last, kept):
    record = {"question": ASK, "options": [*BIRDS, last], "answer": "E"}
    assert ({read(record, seed=seed)[0].key for seed in range(6)} == {"E"}) == kept


def test_shuffling_can_be_turned_off(read):
    (item,) = read(*CHOICES["medqa"], shuffle=False)
    assert (item.options, item.key) == (tuple(BIRDS), "C")
    assert read(*CHOICES["sciq"], shuffle=False)[0].options == tuple(sorted(BIRDS))


def test_prompts_of_the_first_release_hold(read):
    (item,) = read({"question": ASK, "options": BIRDS, "answer": "C"})
    assert (item.id, item.text) == (
        "mine-f1d7e7a5b228",
        "Which bird cannot fly?\nA. rook\nB. kiwi\nC. wren\nD. swift",
    )


def test_a_question_that_looks_like_a_list_stays_as_it_is(read):
    assert read({"question": "[1, 2, 4]", "answer": "8"}, form="csv")[0].text == "[1, 2, 4]"


def test_any_column_can_be_named(read):
    record = {"q": {"en": ASK}, "x": "wren", "y": "kiwi", "ok": "B", "t": TEXT, "area": "birds"}
    columns = {"question": "q.en", "options": ["x", "y"], "answer": "ok"}
    (item,) = read(record, name="quiz", columns=columns | {"passage": "t", "domain": "area"})
    assert (item.question, right(item)) == (f"{TEXT}\n\n{ASK}", "kiwi")
    assert (item.dataset, item.domain) == ("quiz", "birds")
    with pytest.raises(UserError, match=r"no column 'are'.*Did you mean 'area'"):
        read(record, columns=columns | {"domain": "are"})


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (keyed("B", "C"), "'B' looks like the name of an option"),
        (keyed("Holm", "Rye", "(B)"), "line 3.*name of an option"),
        (keyed("(C)", question="Is it (A) red or (B) blue?"), "no such option"),
        ([*CHOICES["mmlu-pro"], *keyed("B")], "line 2.*name of an option"),
        (keyed("A, C", "Option B", "B) kiwi"), "name of an option"),
        (keyed("[Holm, Rye]"), "looks like a list"),
        (keyed("Nine.\n####"), "worked solution"),
        (keyed("['Holm', 'Rye'"), "looks like a list"),
        (keyed("['a' 'b' ... 'z']"), "looks like a list"),
        (keyed("[1998, 1999]", "[3]"), "`answer_is: list`"),
        (keyed({"name": "Holm"}), "is an object"),
        (keyed("Nine boxes hold 9*2=18 eggs.\nHalf of them is 9 eggs."), "worked solution"),
        (keyed("First 9 x 2 = 18. Then half is 9."), "worked solution"),
        ([{"question": ASK, "birds": BIRDS, "answer": 2}], "options: birds"),
        ([{"question": ASK, "label": 2}], "numbers of options"),
    ],
)
def test_keys_that_cannot_be_resolved_are_refused(read, records, message):
    with pytest.raises(UserError, match=message):
        read(*records, drop_invalid=True)


@pytest.mark.parametrize(
    ("records", "settings", "keys"),
    [
        (keyed("B", "C"), {"answer_is": "text"}, ["B", "C"]),
        (keyed("['a', 'b']", "025"), {"answer_is": "text"}, ["['a', 'b']", "025"]),
        (keyed("[1998, 1999]"), {"answer_is": "list"}, ["1998"]),
        (keyed("C", "Fe", "Na"), {}, ["C", "Fe", "Na"]),
        (keyed("[-2, 7]", "|x|", "P(A|B)", "{1, 2}"), {}, ["[-2, 7]", "|x|", "P(A|B)", "{1, 2}"]),
        (keyed("0011", "0100"), {}, ["0011", "0100"]),
        (keyed("044", "033", question="What is the dialling code?"), {}, ["044", "033"]),
        (keyed("025", "204", "000"), {}, ["25", "204", "0"]),
        (keyed(1, 0, question="is it noon"), {}, ["yes", "no"]),
        (keyed("Half of 18 is 9. The answer is 9."), {}, ["9"]),
    ],
)
def test_keys_mean_what_the_file_shows(read, records, settings, keys):
    assert [item.key for item in read(*records, **settings)] == keys


def test_a_stated_range_is_kept_beside_the_key(read):
    record = {"metadata": "{'topic': 'Art'}", "problem": "How tall?"}
    (item,) = read(record | {"answer": "1,200 (acceptable range: 1,190 to 1,210)"}, form="csv")
    assert (item.key, item.kind, item.domain) == ("1,200", "number", "Art")
    answers = ("1189", "1190", "1,205 m", "1211", "-1200")
    assert [is_correct(answer, item) for answer in answers] == [False, True, True, False, False]


def test_what_is_left_out_is_counted(read, caplog):
    good = {"question": ASK, "options": BIRDS, "answer": "C"}
    twin = {"question": "Twin?", "options": ["x", "x", "y"], "answer": "A"}
    assert len(read(good, good, twin)) == 1
    assert "1 of 3 questions for repeating another (line 2)" in caplog.text
    assert "giving the right option twice (line 3)" in caplog.text
    with pytest.raises(UserError, match=r"line 2.*another answer.*drop_invalid"):
        read(good, good | {"answer": "A"})
    assert len(read(good, good | {"answer": "A"}, twin | {"answer": "Z"}, drop_invalid=True)) == 1


@given(st.lists(st.text(max_size=30), min_size=1, max_size=9))
def test_a_printed_list_is_read_back(texts):
    array = np.array(texts, dtype=object)
    for printed in (json.dumps(texts), repr(texts), str(array)):
        if printed.isascii():  # Cells lose their invisible characters.
            assert structure(printed) == texts


def test_gsm8k_s_own_file(sources):
    items = read_questions(sources / "gsm8k/grade_school_math/data/test.jsonl", 0)
    built_in = dataset_items("gsm8k", 10**6, 0)
    assert len(items) == 1319
    assert {item.key for item in items} == {item.key for item in built_in}
    assert {item.kind for item in items} == {"number"}


def test_mmlu_s_own_file(sources):
    path = sources / "mmlu/data/test/abstract_algebra_test.csv"
    with path.open(encoding="utf-8") as file:
        keys = [row[1 + "ABCD".index(row[5])].strip() for row in csv.reader(file)]
    assert [right(item) for item in read_questions(path, 0)] == keys


@pytest.mark.parametrize(
    ("name", "answers"),
    {
        "gsm8k_like.jsonl": ["42", "1200"],
        "aime_like.jsonl": ["25"],
        "simpleqa_like.csv": ["Lima", "120"],
        "nq_list.jsonl": ["Lyons", "Lima", "six"],
        **dict.fromkeys(("trivia_dict.jsonl", "trivia_pq.parquet"), ("Lyons",)),
        **dict.fromkeys(("answer_aliases.jsonl", "aliases_csv.csv"), ("Lyons",)),
        **dict.fromkeys(("gpqa_like.csv", "answer_cols.csv", "medqa_kv.jsonl"), ("fir",)),
        "twelve_options.csv": ["Mar"],
        "boolq_like.jsonl": ["true", "false"],
        "pubmed_like.jsonl": ["no"],
        **dict.fromkeys(("arc_csv.csv", "arc_pq.parquet"), ("oak", "fir")),
        "arc_mixed.jsonl": ["oak", "fir", "yew"],
        "arc_mixed_numeric.jsonl": ["oak", "fir", "4"],
        "mmlu_csv_short.csv": ["oak", "yew"],
        "bbh_like.jsonl": ["fir", "oak", "yew"],
        **dict.fromkeys(("medmcqa.jsonl", "mmlu_numeric.jsonl"), ()),
        "refs.jsonl": ["F"] * 16,
    }.items(),
)
def test_sample_files(samples, name, answers):
    file = QuestionFile(path=samples / "traps/questions" / name)
    with nullcontext() if answers else pytest.raises(UserError, match="answer_is"):
        items = read_question_file(file, 0).items
        assert all(is_correct(*pair) for pair in zip(answers, items, strict=True))
