# ruff: noqa: RUF001
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.grading import HOSTILE, KEYS, error_rates
from benchmarks.natural_questions import graded_cases
from metagauge import grade
from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.grading.items import is_correct, read_answer
from metagauge.grading.rules import compare
from metagauge.replies.numbers import is_numeral

SAME = {
    "options": [("(A) oak", "(A)"), ("A", "(A)"), ("Option B", "B"), ("c) elm", "C")],
    "numbers": [
        *(("1,000", "1000"), ("1000.0", "$1,000"), ("$1,000", "1000"), ("5 dollars", "$5")),
        *((r"\frac{1}{2}", "0.5"), ("1½", "1.5"), (r"\frac58", r"\frac{5}{8}"), ("6/8", "3/4")),
        *(("seven", "7"), ("two hundred and six", "206"), ("a dozen", "12"), ("two thirds", "2/3")),
        *(("three thousand four hundred", "3400"), ("negative 8", "-8"), ("minus eight", "-8")),
        *(("12k", "12000"), ("$1.2bn", "1200000000"), ("3 trillion", "3e12"), ("2,75", "2.75")),
        *((r"7 \cdot 10^{-2}", "0.07"), ("7 × 10⁻²", "0.07"), ("2^6", "64"), ("√49", "7")),
        *(("12 apples", "12"), ("She has 12 apples.", "12"), ("x = 4", "4"), ("9 - 5 = 4", "4")),
        *(("40%", "0.4"), ("40%", "40"), ("40 per cent", "40%"), ("0.4", "40%"), ("025", "25")),
        *(("30", r"30^\circ"), ("30 degrees", "30°"), ("140/90 mmHg", "140/90"), ("42[1]", "42")),
        *(("9.8 m/s^2", "9.8"), ("5km", "5"), (r"5\text{ cm}", "5"), (r"1\frac{1}{2}", "1.5")),
    ],
    "quantities": [
        *(("8 kilometres", "8 km"), ("8000 m", "8 km"), ("8km", "8 KM"), ("250 mcg", "250 µg")),
        *(("18 degrees Celsius", "18 °C"), ("98.6 °F", "37 °C"), ("37 C", "37°C")),
        *(("90 minutes", "1.5 hours"), ("1 h 30 min", "90 min"), ("six feet", "6 ft")),
        *(("36 km/h", "10 m/s"), ("9.8 metres per second squared", "9.8 m/s²")),
        *(("4 square metres", "4 m^2"), (r"5 \text{ cm}", "5 cm"), ("20 kelvin", "20 K")),
        *(("130/80 mm Hg", "130/80 mmHg"), ("3 apples", "three apples"), ("1 L", "1000 mL")),
    ],
    "dates": [
        *(("9 June 1987", "June 9, 1987"), ("1987-06-09", "June 9, 1987"), ("16 June", "June 16")),
        *(("the 22nd of March, 2031", "22 March 2031"), ("06/19/1987", "19 June 1987")),
        *(("Tuesday, Jun. 9, 1987", "9 June 1987"), ("9 June 1987", "1987"), ("in 1987", "1987")),
        *(("4:45 PM", "16:45"), ("03:05 p.m.", "3:05pm"), ("noon", "12:00"), ("4 pm", "16:00")),
        *(("1939 to 1945", "1939-1945"), ("1939–45", "1939-1945")),
    ],
    "yes or no": [
        *(("Yes", "true"), ("False.", "no"), ("Yes, it does", "yes"), ("No.", "FALSE")),
        *(("No, it can't", "no"), ("No, that is false", "no"), ("No, it is a fish", "no")),
        *(("Yes, it is not a prime", "yes"),),
    ],
    "mathematics": [
        *(("π/3", r"\frac{\pi}{3}"), (r"$\displaystyle\dfrac{\pi}{3}$", r"\frac{\pi}{3}")),
        *(("3√7", r"3\sqrt{7}"), ("3*sqrt(7)", r"3\sqrt{7}"), (r"\sqrt{63}", r"3\sqrt{7}")),
        *(("1/√2", r"\frac{\sqrt{2}}{2}"), ("4 + y^2", "y^2+4"), ("(x+1)²", "x^2+2x+1")),
        *(("∞", r"\infty"), ("-infinity", r"-\infty"), ("2 >= x", r"x \le 2"), ("5", "x = 5")),
        *((r"\left[ 2, 5 \right)", "[2,5)"), ("(0.5, 3)", r"(\frac12, 3)"), ("[3, 1, 2]", "3,1,2")),
        *((r"\{2, 1\}", r"\{1,2\}"), ("4, -4", "±4"), ("3i + 2", "2+3i"), ("y = 1 + 2x", "y=2x+1")),
        *(("(2,∞) U (-∞,0)", r"(-\infty,0)\cup(2,\infty)"), ("n(n-1)!", "n!"), ("0", r"\sin\pi")),
        *(("2 sin x cos x", r"\sin(2x)"), ("2·2^n", "2^{n+1}"), ("ln(8)", r"3\ln 2")),
        ("((1, 2), (3, 4))", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"),
    ],
    "more spellings": [
        *(("half", "0.5"), ("two and a half", "2.5"), ("44 BCE", "44 BC"), ("AD 79", "79 AD")),
        *(("minus 40 degrees Celsius", "-40 °C"), ("Yes it is", "yes"), ("Ca²⁺", "Ca2+")),
        *(("Henry 8", "Henry VIII"), ("2:3", "2 : 3"), ("It was on 5 May 1999", "1999-05-05")),
    ],
    "medicine": [
        *(("1,00,000", "100000"), ("₹12,50,000", "1250000"), ("120 over 80", "120/80")),
        *(("the A band", "A band"), ("a positive", "A positive"), ("blood clot", "A blood clot")),
        *(("t(9; 22)", "t(9;22)"), ("oak;elm", "oak, elm"), ("neuron", "A neuron")),
    ],
    "lists": [
        *(
            ("Cy Moss and Di Park", "Di Park and Cy Moss"),
            ("tin, lead & zinc", "zinc, tin and lead"),
        ),
        *(("oak, elm and ash", "oak, elm, ash"), ("[B, A]", "B, A")),
    ],
    "text": [
        *(("H₂O", "H2O"), ("the Nile.", "Nile"), ("Brasília", "brasilia"), ("Tromso", "Tromsø")),
        *(("Wroclaw", "Wrocław"), ("ΣΠΑΡΤΗ", "Σπάρτη"), ("Moskva", "Москва"), ("B52", "B-52")),
        *(("North-East", "northeast"), ("It is Paris (France)", "Paris"), ("Metz[3][4]", "Metz")),
        *(("stroke (cerebral infarction)", "cerebral infarction"), ("copper", "copper (Cu)")),
        *(("ATP", "adenosine triphosphate (ATP)"), ("neurons", "neuron"), ("artery", "arteries")),
        *(("C sharp", "C♯"), ("C#", "C♯"), ("beta-blocker", "β blocker"), ("Yahoo", "Yahoo!")),
        *(("Leeds", "in Leeds"), ("season 7", "season seven"), ("J. S. Bach", "Johann S. Bach")),
        *(("Harry Truman", "Harry S. Truman"), ("Isaac Newton", "Sir Isaac Newton"), ("fe", "Fe")),
        *(("adrenaline", "epinephrine (adrenaline)"), ("nerve cell (neuron)", "neuron")),
        *(("US", "U.S."), ("Parkinsons disease", "Parkinson's disease"), ("No. 5", "No 5")),
    ],
}
OTHER = {
    "options": [("(B) elm", "(A)"), ("(A) or (B)", "(A)"), ("C major", "C"), ("B-", "B")],
    "numbers": [
        *(("1000", "100"), ("-5", "5"), ("3.5", "35"), ("10²", "102"), ("0.333", "1/3")),
        *(("5 or 6", "5"), ("not 5", "5"), ("5 million", "5"), ("5 squared", "5"), ("11", "0011")),
        *(("negative 7", "7"), ("minus 7", "7"), ("7 below zero", "7"), ("square root of 7", "7")),
        *((tail, "3") for tail in ("3√2", "3π", "3i", "3y", "3 x", "3^2", "3 + i", "3 ln 2", "3!")),
        *(
            (tail, "3")
            for tail in ("3k", "3M", "3 trillion", "3 Milliarden", "3 lakh", "3万", "±3")
        ),
        *((head, "3") for head in ("x >= 3", "x ≠ 3", "< 3", "up to 3", "log 3", "half of 3")),
        *(("3, -3", "3"), ("x = 2 or x = 3", "3"), ("x = 3, x = 2", "3"), ("three fifths", "3")),
        *(("0.4%", "0.4"), ("€5", "$5"), ("5 cents", "$5"), ("1990s", "1990"), ("9 - 5", "4")),
        *(("210/135", "140/90"), ("14/9", "140/90"), ("1", "20/20"), ("30 rad", "30°")),
    ],
    "quantities": [
        *(("5 miles", "5 km"), ("250 mg", "250 µg"), ("40 °F", "40 °C"), ("5 MW", "5 mW")),
        *(("5", "5 km"), ("-5 km", "5 km"), ("5 m", "5 m²"), ("5 m/s", "5 m s"), ("2 Sv", "2 Gy")),
        *(("8 bytes", "8 bits"), ("210/135 mmHg", "140/90 mmHg"), ("5 mg/kg", "5 mg")),
        *(
            ("5 pears", "5 apples"),
            ("> 5 kg", "5 kg"),
            ("44 AD", "44 BC"),
            ("5 kg or 6 kg", "5 kg"),
        ),
    ],
    "dates": [
        *(("June 8, 1987", "9 June 1987"), ("1987", "9 June 1987"), ("4:45 AM", "16:45")),
        *(("06/09/1987", "9 June 1987"), ("June 1987", "1 June 1987"), ("4:45", "16:45")),
        *(("Monday 9 June", "Tuesday 9 June"), ("31 June 1987", "1 July 1987"), ("3-1", "3:1")),
    ],
    "yes or no": [("Yes", "false"), ("no idea", "no"), ("yes and no", "yes"), ("not true", "true")],
    "two answers in one": [
        *(("heparin (aspirin)", "aspirin"), ("heparin (aspirin)", "heparin")),
        *((answer, "yes") for answer in ("Yes, it is not", "Yes, they don't.", "Yes it isn't")),
        *(("No, it is", "no"), ("True, that's false", "true"), ("No, it can, because", "no")),
    ],
    "mathematics": [
        *((r"\sqrt{3}", r"-\sqrt{3}"), ("y", "-y"), ("∞", r"-\infty"), ("k", "k!"), ("4", "±4")),
        *(("(2, 5]", "[2, 5)"), ("[2, 5]", "[2, 5)"), ("(2, 5)", "[2, 5]"), ("2, 5", "[2, 5)")),
        *(("y ≥ 2", "y ≤ 2"), ("y < 2", "y ≤ 2"), ("2", "y ≤ 2"), ("y = 5", "x = 5"), ("x", "|x|")),
        *((r"\frac{13}{y}", r"\frac{1}{3y}"), ("3^k+1", "3^{k+1}"), ("(a+b)*c", "a+(b*c)")),
        *(("(5, 2)", "(2, 5)"), ("1, 23", "12, 3"), ("1.5708", r"\frac{\pi}{2}"), ("xy", "x-y")),
        *(("f(x)", "f'(x)"), ("2^{300}", "2^{300}+1"), ("A ∩ B", "A ∪ B"), ("10^{-90}x", "0x")),
        *((r"\vec{a} - \vec{b}", r"\vec{a} + \vec{b}"), ("] )", "} ] )"), ("2X", "2x+0")),
    ],
    "variables and bounds": [
        *((answer, "2") for answer in ("2xy", "2 ab", "2θ", "2 grand", "2 March", "moins 2")),
        *(
            ("before 1990", "1990"),
            ("aa", "Aa"),
            ("Anaemia (Aplastic)", "anaemia"),
            ("anaemia (the aplastic form)", "anaemia"),
            ("len[x]", "len(x)"),
            ("a_n", "an"),
            ("No, yes", "no"),
            ("Henry 7", "Henry VIII"),
        ),
    ],
    "medicine": [
        *(("blood", "A blood"), ("the band", "A band"), ("A positive", "positive")),
        *(("a;b", "a,b"), ("130 over 80", "120/80"), ("over 80", "80"), ("1,00,000", "1000000")),
        *(("m = 2M", "M = 2m"), ("a = Fm", "F = ma")),
    ],
    "lists": [("B, C", "A, B, C"), ("elm, oak", "oak, elm"), ("Al and Al", "Al and Bo")],
    "text": [
        *(("H2O2", "H2O"), ("not Paris", "Paris"), ("Paris (or Rome)", "Paris"), ("", "?")),
        *(("South Sudan", "Sudan"), ("C++", "C"), ("G♭", "G♯"), ("G", "G♯"), ("CO", "Co")),
        *(("anaemia (haemolytic)", "anaemia"), ("iron (III)", "iron"), ("Lyon (France)", "France")),
        *(("John Adams", "John Quincy Adams"), ("Williams", "William"), ("O-", "O+"), ("β", "α")),
        *(("on the box", "in the box"), ("George W. Bush", "George H. W. Bush"), ("他", "她")),
        *(("Cl", "Cl-"), ("Na", "Na+"), ("3' end", "3 end"), ("काम", "कम"), ("A → B", "A ← B")),
        *(("Mr John Lee", "Dr John Lee"), ("princess", "princes"), ("Ca2-", "Ca2+")),
    ],
}


def pairs(table):
    return [pair for of_one_type in table.values() for pair in of_one_type]


def graded(reply, key, **fields):
    """(Answer, grade, confidence) as a trial of the user's own question has them."""
    kind = "choice" if "options" in fields else "number" if is_numeral(key) else "text"
    item = Item("i", "?", key, kind, **{"dataset": "mine"} | fields)
    reading = read_answer(reply, item)
    correct = None if reading.answer is None else is_correct(reading.answer, item)
    return reading.answer, correct, reading.confidence


@pytest.mark.parametrize(("answer", "key"), pairs(SAME))
def test_the_same_answer_written_otherwise(answer, key):
    assert grade(answer, key)
    assert graded(f"Answer: {answer}\nConfidence: 80", key)[1:] == (True, 80)


@pytest.mark.parametrize(("answer", "key"), pairs(OTHER))
def test_another_answer(answer, key):
    assert not grade(answer, key)
    assert not graded(f"Answer: {answer}", key)[1]


def test_a_word_in_brackets_counts_where_both_words_are_listed():
    assert grade("epinephrine (adrenaline)", "adrenaline", ["epinephrine"])
    assert not grade("insulin (adrenaline)", "adrenaline", ["epinephrine"])


@pytest.mark.parametrize(
    "answer", ["3√2", r"3\sqrt{2}", "3i", "3 + i", "3 ln 2", "3^4", "∞", "none"]
)
def test_a_clear_answer_that_is_no_number_is_an_error(answer):
    for reply in (f"Answer: {answer}", rf"It comes to $\boxed{{{answer}}}$."):
        assert graded(reply, "3")[:2] == (answer, False)


@pytest.mark.parametrize("answer", ["12 km", "$1,200.00", "40k", r"\frac{3}{4}", "25%"])
def test_an_answer_is_kept_as_written(answer):
    assert graded(f"**Answer:** {answer}\nConfidence: 80", "12")[0] == answer


@pytest.mark.parametrize(
    ("said", "expected"),
    [("π/2", ("A", True)), ("7", ("7", False)), ("E", ("E", False)), ("A or B", (None, None))],
)
def test_an_option_named_by_its_value_or_by_none(said, expected):
    assert graded(f"Answer: {said}", "A", options=(r"\frac{\pi}{2}", "3"))[:2] == expected


@pytest.mark.parametrize(
    "reply",
    [
        *(
            f"Answer: Metz{token}"
            for token in ("<end_of_turn>", "<turn|>", "<eos>", "[2][3]", " ✅")
        ),
        *(
            "Answer: Metz<｜end▁of▁sentence｜>",
            "Answer: Metz<|eot_id|><|start_header_id|>assistant",
        ),
        *("Answer: <b>Metz</b>", "Answer: [Metz](https://example.org)", "Answer: Metz【3†source】"),
        *("Antwort: Metz", "Réponse : Metz", "答案：Metz", "答案是Metz。", "Die Antwort ist Metz."),
    ],
)
def test_stray_tokens_and_translated_labels(reply):
    assert graded(f"{reply}\nKonfidenz: 70", "Metz")[1:] == (True, 70)


def test_an_unknown_label_is_not_graded_as_part_of_the_answer():
    assert graded("Vastaus: Metz", "Metz")[1] is None


def test_an_option_keeps_its_sign():
    assert not graded(r"Answer: \sqrt{2}", "A", options=(r"-\sqrt{2}", "3"))[1]


def test_choices_and_aliases():
    item = Item("i", "?", "B", "choice", ("Paris", "Rome"))
    answers = ("B", "(b)", "Rome", "A", "Paris", "A or B")
    assert [is_correct(answer, item) for answer in answers] == [True] * 3 + [False] * 3
    assert grade("sodium chloride", "salt", aliases=("Sodium chloride",))
    assert grade("NaCl", "salt", "NaCl") and not grade("N", "salt", "NaCl")


def test_unknown_is_an_answer_only_where_it_is_the_key():
    assert graded("Answer: Unknown", "unknown")[1] is True
    assert graded("Answer: Unknown", "Rome")[1] is None


@pytest.mark.parametrize(("answer", "key"), [("cat", "cats"), ("2^5", "32"), ("1 h", "60 min")])
def test_generated_items_ask_for_the_form(answer, key):
    assert graded(f"Answer: {answer}", key)[1] is True
    assert graded(f"Answer: {answer}", key, dataset="generated")[1] is False


def test_only_free_text_is_left_open():
    settled = [("6", "5"), ("6 km", "5 km"), ("no", "yes"), ("2x", "3x"), ("1 May", "2 May")]
    open_ones = [("heart attack", "infarction"), ("a handful", "5"), ("2, 1", "1, 2")]
    assert {compare(answer, (key,)) for answer, key in settled} == {False}
    assert {compare(answer, (key,)) for answer, key in open_ones} == {None}


@pytest.mark.parametrize(
    ("key", "in_doubt", "wrong"),
    [
        ("500 mg", "500", "400"),
        ("9.8 m/s^2", "9.8", "8.9"),
        ("5 mmol/L", "90 mg/dL", "6 mmol/L"),
        ("2,5", "2.5", "2.6"),
        ("1,00,000", "100000", "10000"),
        ("V = IR", "I = V/R", "V = I/R"),
    ],
)
def test_what_only_the_question_can_settle_is_left_open(key, in_doubt, wrong):
    assert compare(in_doubt, (key,)) is None
    assert compare(wrong, (key,)) is False


def test_arguments_that_are_not_text():
    assert grade(42, 42.0) and not grade(None, "None")
    with pytest.raises(UserError, match="aliases"):
        grade("a", ["a", "b"])


def test_the_sample_traps(samples):
    for line in (samples / "traps" / "replies.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        assert graded(row["reply"], row["key"])[1:] == (row["correct"], row["confidence"]), row


def test_agreement_with_people(samples):
    rejected, accepted = error_rates(graded_cases(samples / "grading" / "NQ.json"))
    assert rejected < 0.17 and accepted < 0.02


def test_hostile_answers_are_not_run_and_end_in_any_thread(tmp_path):
    planted = tmp_path / "planted"
    code = [f"open({str(planted)!r}, 'w')", f"5 __import__('os').mkdir({str(planted)!r})"]
    with ThreadPoolExecutor(2) as pool:
        grades = pool.map(lambda answer: [grade(answer, key) for key in KEYS], HOSTILE + code)
    assert not any(map(any, grades)) and not planted.exists()


def test_plain_keys_import_no_library_for_formulas_or_units():
    program = (
        "import sys, metagauge; assert not metagauge.grade('13 apples', '12', ['Rome']);"
        "print({'pint', 'mpmath', 'sympy', 'dateutil'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


quick = settings(max_examples=150, derandomize=True, deadline=None)
counts = st.integers(1, 10**15)
UNITS = ["mg", "µg", "kg", "km", "m", "mm", "mL", "L", "s", "min", "mW", "MW", "m/s", "m^2", "K"]
FORMS = [
    *("{}", "{}.5", "{}%", "${}", "{} km", "{} °C", "{} apples", "{}x", "{}π", r"\sqrt{{{}}}"),
    *(r"\frac{{{}}}{{7}}", "x ≤ {}", "({}, 2)", "[0, {})", "{}i + 1", "y = {}x^2", "{}e3", "{}/11"),
]
RELATIONS = [("<", r"\lt"), (">", r"\gt"), ("≤", r"\le"), ("≥", ">="), ("≠", r"\neq"), ("=", "=")]


@quick
@given(st.sampled_from(FORMS), counts)
def test_another_sign_never_passes(form, number):
    plus, minus = form.format(number), form.format(-number)
    assert grade(f"{plus}.", plus) and grade(f"{minus}.", minus)
    assert not grade(plus, minus) and not grade(minus, plus)


@quick
@given(st.sampled_from([*FORMS, "Apollo {}", "{}/80", "x^{{{}}}", "B-{}"]), counts, st.data())
def test_another_digit_never_passes(form, number, data):
    digits = list(str(number))
    place = data.draw(st.integers(0, len(digits) - 1))
    digits[place] = data.draw(st.sampled_from(sorted(set("0123456789") - {digits[place]})))
    assert not grade(form.format("".join(digits)), form.format(number))


@quick
@given(
    st.sampled_from(RELATIONS), st.sampled_from(RELATIONS), st.sampled_from(["x", "age"]), counts
)
def test_another_relation_never_passes(said, wanted, name, number):
    assert grade(f"{name}{said[0]}{number}", f"{name} {wanted[0]} {number}") == (said == wanted)
    assert grade(f"x {said[1]} {number}", f"x {wanted[0]} {number}") == (said == wanted)


@quick
@given(st.sampled_from(UNITS), st.sampled_from(UNITS), counts)
def test_another_unit_never_passes(said, wanted, number):
    assert grade(f"{number:,} {said}", f"{number} {wanted}") == (said == wanted)


@quick
@given(st.dates(), st.dates())
def test_dates_agree_only_when_equal(first, second):
    first, second = (d.replace(year=2000 + 4 * (d.year % 5)) for d in (first, second))
    assert grade(f"{first:%B %d, %Y}", first.isoformat())
    assert grade(f"{first:%d %b %Y}", f"{second:%B %d, %Y}") == (first == second)


PIECES = [*"(){}[]^_|,!=<±-/.: 019xei∞√°%", r"\frac", r"\binom", "log", "tan", "km", "May", "pm"]


@settings(quick, max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=9).map("".join), st.data())
def test_any_text_gets_a_grade(text, data):
    key = data.draw(st.sampled_from(KEYS))
    assert {type(grade(text, key)), type(grade(key, text))} == {bool}
    assert grade(text.strip(), text.strip()) == bool(text.strip())
