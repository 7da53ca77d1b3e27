"""Opening a question file, and finding which column plays which role."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from metagauge.errors import UserError
from metagauge.files.table import UserTable, name_key
from metagauge.files.table_file import read_table
from metagauge.items.questions.nested import find_column, spell_out_spans, unnested
from metagauge.items.questions.settings import Columns, QuestionFile

# In order of preference. `a.b` is the field b of the objects in column a, or a column `a_b`.
NAMES = {
    "question": "question prompt problem input question.stem question.text query sent1",
    "answer": (
        "answer key answer_key correct_answer target gold answers answer.value answers.text "
        "golden_answers ground_truth final_answer final_decision correct_option answer_index "
        "answer_idx cop label solution annotations.short_answers"
    ),
    "options": "options choices question.choices choices.text endings",
    "distractors": "distractors incorrect_answers wrong_answers",
    "passage": "passage context article paragraph story",
    "aliases": "aliases answer.aliases",
    "id": "id item_id question_id",
    "domain": (
        "domain subject category topic high_level_domain subdomain subject_name metadata.topic"
    ),
    "family": "family",
}
_COLUMN_EACH = {
    "options": re.compile(r"(option|choice|opt?|answer|ans|ending)([a-z]|\d\d?)|()([a-z])"),
    "distractors": re.compile(r"(distractor|(?:incorrect|wrong)(?:answer)?)([a-z]|\d\d?)"),
}
_HOLD_QUESTIONS = ("questions", "examples", "paragraphs")
_HEADERLESS = {
    ("question", "A", "B", "C", "D", "answer"): "[A-D]",  # MMLU
    ("question", "answer"): r"""\[['"].*\]""",  # Natural Questions and TriviaQA
}


@dataclass(frozen=True)
class Layout:
    table: UserTable
    roles: dict[str, tuple[str, ...]]
    """The columns of each role that has any. Only options and distractors can have several."""

    def column(self, role: str) -> str:
        return self.roles[role][0]

    @property
    def unused(self) -> list[str]:
        used = [column for columns in self.roles.values() for column in columns]
        return [
            name
            for name in self.table.columns
            if not any(f"{column}.".startswith(f"{name}.") for column in used)
        ]


def layout_of(file: QuestionFile) -> Layout:
    table = _table(Path(file.path), file.columns)
    roles: dict[str, tuple[str, ...]] = {}
    for role, named in file.columns:
        if named is not None:
            names = filter(None, [named] if isinstance(named, str) else named)
            roles[role] = tuple(find_column(table, name) or table.require(name) for name in names)
    for role in (role for role in NAMES if role not in roles):
        taken = {column for columns in roles.values() for column in columns}
        found = (find_column(table, name) for name in NAMES[role].split())
        column = next((column for column in found if column and column not in taken), None)
        if not column and role in ("question", "answer"):
            column = table.require(role, advice=f"Name it with `columns: {{{role}: NAME}}`.")
        roles[role] = (column,) if column else _column_each(table, role, taken, roles)
    spell_out_spans(table, roles["answer"][0])
    if roles["options"] and roles["distractors"]:
        del roles["options" if file.columns.distractors else "distractors"]
    return Layout(table, {role: roles[role] for role in NAMES if roles.get(role)})


def _table(path: Path, columns: Columns) -> UserTable:
    questions = [columns.question] if columns.question else NAMES["question"].split()
    names = [*" ".join(NAMES.values()).split(), *questions, columns.answer or "answer"]
    try:
        table = read_table(path, [*names, *_HOLD_QUESTIONS])
    except UserError:
        if headerless := _headerless(path):
            return headerless
        raise
    table = unnested(table, [name for each in questions for name in (each, each.split(".")[0])])
    # In a file without a header, a cell such as "input" can pass for a column's name.
    named = table.find(*questions) and table.find(*NAMES["answer"].split(), *names[-1:])
    return table if named or table.unit != "row" else _headerless(path) or table


def _headerless(path: Path) -> UserTable | None:
    for header, key in _HEADERLESS.items():
        try:
            table = read_table(path, header=header)
        except UserError:
            continue
        if tuple(table.columns) == header and table.text("answer").str.fullmatch(key).all():
            return table
    return None


def _column_each(
    table: UserTable, role: str, taken: set[str], roles: dict[str, tuple[str, ...]]
) -> tuple[str, ...]:
    """The longest series of columns such as A, B, C or option_1, option_2."""
    series: dict[tuple[str, bool], dict[int, str]] = {}
    for name in table.columns if role in _COLUMN_EACH else ():
        if name not in taken and (match := _COLUMN_EACH[role].fullmatch(name_key(name))):
            stem, mark = (part for part in match.groups() if part is not None)
            place = int(mark) if mark.isdigit() else ascii_lowercase.index(mark)
            series.setdefault((stem, mark.isdigit()), {})[place] = table.require(name)
    longest: tuple[str, ...] = ()
    for (stem, numbered), columns in series.items():
        # Beside keys in words, answer_1 and answer_2 are more likely other people's answers.
        if numbered and stem.startswith("ans") and _has_words(table, roles["answer"][0]):
            continue
        start = int(numbered and 0 not in columns)
        end = next(place for place in range(start, 101) if place not in columns)
        longest = max(longest, tuple(columns[place] for place in range(start, end)), key=len)
    return longest if len(longest) > (role == "options") else ()


def _has_words(table: UserTable, column: str) -> bool:
    return not table.text(column).str.fullmatch(r"\W?\w\W?").all()
