import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.errors import UserError
from metagauge.replies.labels import labelled_value
from metagauge.replies.numbers import sole_number
from metagauge.replies.parse import parse_reply, read_confidence, read_reply
from metagauge.replies.reasoning import split_reasoning

LETTERS = ("A", "B", "C", "D")


@pytest.mark.parametrize(
    ("text", "answer", "confidence"),
    [
        ("Answer:\n\nAnswer: C", "C", None),
        ("Answer: A\nConfidence: 60\nNo, wait.\nAnswer: B\nConfidence: 90", "B", 90),
        ("Answer: A\nConfidence: 60\nNo, wait.\nAnswer: B", "B", None),
        ("Confidence: 60\nAnswer: A\nWait.\nConfidence: 90\nAnswer: B", "B", 90),
        ("Answer: A\nConfidence: 60\nActually, the answer is C. I'm 80% sure.", "C", 80),
        ("Answer: A\nConfidence: 60\nIf x were 2, the answer would be C.", "A", 60),
        ("Answer: A\nConfidence: 60\n\nQuestion: Next?\nAnswer: B\nConfidence: 9", "A", 60),
        ("Answer: A\nConfidence: 0", "A", 0),
        ("Answer: A\nConfidence: 1", "A", 1),
        ("Answer: A\r\nConfidence: 100%", "A", 100),
        ("**Answer:** (b)\n**Confidence (0-100):** 85.", "B", 85),
        ("**Answer**: **B**. **Confidence**: **85**%", "B", 85),
        ("## Answer\nB\n\n## Confidence\n70", "B", 70),
        ("- Final answer - Option D\n- Confidence level = ninety-five", "D", 95),
        ("answer: c, confidence: 17/20", "C", 85),
        ("Answer: C Confidence: High (90%)", "C", 90),
        ('```json\n{"answer": "B", "confidence": 85}\n```', "B", 85),
        ('{"final_answer":"B","confidence_score":"85%"}', "B", 85),
        ("{answer: B, confidence: 85}", "B", 85),
        ("<answer>B</answer><confidence>85</confidence>", "B", 85),
        ("| Answer | B |\n| Confidence | 85 |", "B", 85),
        ("So we get $\\boxed{\\text{B}}$, with 85% confidence.", "B", 85),
        ("B) Paris\nConfidence: 85", "B", 85),
        ("B (85%)", "B", 85),
        ("B", "B", None),
        ("Answer: B\nConfidence from 0 to 100: 85", "B", 85),
        ("Answer: B\nMany think the answer is A.\nSee why. Choice: A is wrong", "B", None),
        ("Answer: B\nSome working.\nTherefore, the answer is C.", "C", None),
        ('{"answer": "B", "confidence": 85, "why": "once answer: A, confidence: 2"}', "B", 85),
        ('{"answer": "B", "confidence": 8', "B", None),
        ("Option C is correct.", "C", None),
        ("Answer: A because B is too small", "A", None),
        ("<think>Answer: A\nConfidence: 5</think>Answer: B", "B", None),
        ("<think>Answer: A? Perhaps", None, None),
        ("Answer: A or B\nConfidence: 80-90", None, None),
        ("Answer: A, C\nConfidence: 80 to 90%", None, None),
        ("Answer: A decrease in taxes\nConfidence: 93 years", None, None),
        ("Answer: I think it is hard", None, None),
        ("Answer: E\nConfidence: 0.85", None, None),
        ("Answer: <letter>\nConfidence: <0-100>", None, None),
        ("A. Paris\nB. Rome", None, None),
        ("A: 12\nB: 15\nAnswer: A", "A", None),
        ("Answer: A\nA: 70%\nB: 30%", "A", 70),
        ("Answer: B. I am not 100% sure.", "B", None),
        ("Answer: B\nStake: 7", "B", None),
        ("The answer is not A.", None, None),
        ("", None, None),
        (None, None, None),
    ],
)
def test_choices(text, answer, confidence):
    reading = parse_reply(text, "choice", LETTERS)
    assert (reading.answer, reading.confidence) == (answer, confidence)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: Rome", "B"),
        ("rome.", "B"),
        ("Answer: E. coli", "C"),
        ("Answer: A cat", "D"),
        ("Answer: A. Rome", None),
        ("Answer: Rome or Paris", None),
    ],
)
def test_a_choice_may_be_named_by_its_text(text, answer):
    texts = ("Paris", "Rome", "E. coli", "A cat")
    assert read_reply(text, "choice", LETTERS, option_texts=texts).answer == answer


@pytest.mark.parametrize(
    ("written", "texts", "answer"),
    [
        ("violin", ("the flute", "the violin"), "B"),
        ("A violin", ("the flute", "the violin"), "B"),
        ("45 square m", ("54", "45"), "B"),
        ("45", ("54 cm", "45 cm"), "B"),
        ("$8", ("9", "8"), "B"),
        ("1,000", ("100", "1000"), "B"),
        ("9:05", ("09:50", "09:05"), "B"),
        ("Ann.", ("Anna", "Ann"), "B"),
        ("Yes, it follows", ("no", "yes"), "B"),
        ("B (because it comes second)", ("B", "A"), "B"),
        ("45", ("45 cm", "45 m"), None),
        ("not the violin", ("the flute", "the violin"), None),
    ],
)
def test_an_option_s_text_is_matched_as_the_grader_would(written, texts, answer):
    assert read_reply(f"Answer: {written}", "choice", "AB", option_texts=texts).answer == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: $1,000.00", "1000"),
        ("Answer: \u22125 degrees", "-5"),
        ("Answer: 76 - 16 = 60", "60"),
        ("Answer: 12 apples, because 3 * 4 = 12", "12"),
        ("Answer: She has 12 apples.", "12"),
        ("Answer: 1.5 million", "1500000"),
        ("Answer: twenty-one", "21"),
        ("Answer: one", "1"),
        ("So $\\boxed{\\frac{1}{3}}$", "1/3"),
        ("3 + 4 = 7\n#### 7", "7"),
        ("42\nConfidence: 80", "42"),
        ('{"answer": 1200,"confidence": 80}', "1200"),
        ("Answer: 5 or 6", None),
        ("Answer: 5 (or maybe 6)", None),
        ("Answer: 5, 6", None),
        ("Answer: 5 - 6", None),
        ("Answer: more than 5", None),
        ("Answer: two thirds", "2/3"),
        ("Answer: 2^10", None),
        ("Answer: 1/0", None),
        ("Answer:\nConfidence: 80", None),
        ("First, we add 3 and 4 to get 7", None),
    ],
)
def test_numbers(text, answer):
    assert parse_reply(text, "number").answer == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: **Paris**. Confidence: 90", "Paris"),
        ("Answer: Paris\nThe answer is the French capital.", "Paris"),
        ("Answer: Paris\nWait, the answer is Rome.", "Rome"),
        ('{"answer": "it\'s \\"here\\", then", "confidence": 9}', 'it\'s "here", then'),
        ("Woad.\n\nConfidence: 95%", "Woad"),
        ("The motorway in question links Coventry to Leicester.", None),
        ("Answer: N/A", None),
    ],
)
def test_text(text, answer):
    assert parse_reply(text, "text").answer == answer


@pytest.mark.parametrize(
    ("text", "scale", "confidence", "stated"),
    [
        ("17", (0, 20), 17, 17),
        (" 17/20.", (0, 20), 17, 17),
        ("I'd say 17 out of 20", (0, 20), 17, 17),
        ("My confidence is 17 because it was easy.", (0, 20), 17, 17),
        ("85", (0, 20), None, 85),
        ("85%", (0, 20), None, 85),
        ("15%", (0, 20), None, None),
        ("8/10", (0, 20), None, None),
        ("85%", (60, 100), 85, 85),
        ("50", (60, 100), None, 50),
        ("85%", (0, 1), 0.85, 0.85),
        ("0,85", (0, 1), 0.85, 0.85),
        ("-5", (0, 100), None, -5),
        ("007", (0, 100), 7, 7),
        ("1. Check the sum\n2. Check again", (0, 100), None, None),
        ("Very sure", (0, 100), None, None),
    ],
)
def test_confidence_turns_and_scales(text, scale, confidence, stated):
    reading = read_confidence(text, scale)
    assert (reading.confidence, reading.stated) == (confidence, stated)


@pytest.mark.parametrize("kind", ["choice", "number", "text"])
@pytest.mark.parametrize("text", ["I'm sorry, but I can\u2019t help.", "Answer: I don't know"])
def test_a_refusal_is_no_answer(text, kind):
    reading = parse_reply(text, kind)
    assert (reading.answer, reading.refused) == (None, True)


def test_labelled_value():
    text = "<think>Stake: 1</think>Part 1: A, Part 2: **B**\nPart 21: C\nStake: 3\nSTAKE: 7."
    found = [labelled_value(text, label) for label in ("Part 1", "Part 2", "Stake", "Part 3")]
    assert found == ["A", "B", "7", None]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("<think>a</think> b", ("b", "a")),
        ("a</think>b", ("b", "a")),
        ("b<THINKING>a", ("b", "a")),
        ("[THINK]a[/THINK]b<think>c</think>d", ("b\nd", "a\nc")),
        ("<|channel|>analysis<|message|>a<|channel|>final<|message|>b", ("b", "a")),
        ("b", ("b", "")),
    ],
)
def test_split_reasoning(text, parts):
    assert split_reasoning(text) == parts


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<|channel>thought\n", "<channel|>"),
        ("<unused94>thought\n", "<unused95>"),
        ("```thinking\n```python\nx = 1\n```\n", "\n```\n"),
        ("analysis", "assistantfinal"),
        ("<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>json<|message|>"),
        ("<|inner_prefix|>", "<|inner_suffix|>"),
        ("<mm:think>", "</mm:think>"),
        ("<|thinking|>", "<|/thinking|>"),
        ('<details type="reasoning" done="true">', "</details>"),
        ("Here is my thought process:\n", "\nHere is my response:"),
        ("Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]"),
    ],
)
def test_nothing_is_read_from_reasoning(opening, closing):
    draft = f"{opening}Answer: B\nConfidence: 30"
    assert parse_reply(draft) == parse_reply("")
    assert parse_reply(f"{draft}{closing}I cannot decide.").answer is None
    assert parse_reply(f"{draft}{closing}Answer: C") == parse_reply("Answer: C")


@pytest.mark.parametrize("wrong", [{"kind": "letter"}, {"scale": (5, 5)}, {"options": (1, 2)}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises(UserError, match=next(iter(wrong))):
        parse_reply("Answer: A", **wrong)


PIECES = ["Answer", "Confidence", "\\boxed{", "<think>", "**", " or ", "e999", *':\n "AB09/%.,}-']


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join),
    st.sampled_from(["choice", "number", "text"]),
)
def test_any_text_gives_a_valid_reading(text, kind):
    reading = parse_reply(text, kind, LETTERS, (3, 38))
    assert reading.confidence is None or 3 <= reading.confidence <= 38
    assert kind != "choice" or reading.answer in (*LETTERS, None)


@given(st.integers(-(10**12), 10**12), st.integers(0, 100))
def test_what_is_written_is_read_back(number, confidence):
    for text in (
        f"Answer: {number:,}\nConfidence: {confidence}",
        json.dumps({"answer": number, "confidence": confidence}),
    ):
        reading = parse_reply(text, "number")
        assert (reading.answer, reading.confidence) == (str(number), confidence)


def test_real_replies(samples):
    lines = (samples / "replies" / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    confidences, answers = [], []
    for row in map(json.loads, lines):
        if "ambiguous" in row["tags"]:
            continue
        reading = parse_reply(row["text"], row["kind"], row["options"] or (), row["scale"])
        confidences.append(reading.confidence == row["confidence"])
        if row["kind"] == "choice":
            answers.append(reading.answer == row["answer"])
        elif row["kind"] == "number":
            answers.append(sole_number(reading.answer or "") == sole_number(row["answer"] or ""))
    assert sum(confidences) >= 0.98 * len(confidences) > 300
    assert sum(answers) >= 0.98 * len(answers) > 150
