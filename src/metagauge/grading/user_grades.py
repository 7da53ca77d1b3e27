"""The user's own grades, from a table as a spreadsheet saves it."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from metagauge.errors import UserError
from metagauge.files.table import cell_text, is_missing, name_key, truth_in
from metagauge.files.table_file import read_table
from metagauge.grading.judge import Verdict

_GRADE = ("grade", "correct", "verdict")


class GradeRow(NamedTuple):
    place: str
    id: str
    """From the row's question and answer, which a spreadsheet may have rewritten."""
    listed_as: str
    """The id that the row was written with, if it has one."""
    grade: Verdict | None


def answer_id(question: str, answer: str) -> str:
    """Starts with a letter, so that no spreadsheet takes it for a number."""
    texts = [" ".join(cell_text(text).lstrip("'").split()) for text in (question, answer)]
    return "a" + hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]


def read_grades(paths: Iterable[str | Path]) -> dict[str, GradeRow]:
    """The rows with a grade, under each id by which an answer may find them."""
    rows = [row for path in paths for row in grade_rows(Path(path))]
    intact = {row.id for row in rows if row.id == row.listed_as}
    grades: dict[str, GradeRow] = {}
    for row in rows:
        # A row that was copied and given another answer leaves its id to the original.
        for name in {row.id, row.listed_as} - {""} - (intact - {row.id}) if row.grade else ():
            first = grades.setdefault(name, row)
            if first.grade != row.grade:
                raise UserError(
                    f"{row.place}: this answer is graded {row.grade}, but {first.grade} in"
                    f" {first.place}. Keep one grade."
                )
    return grades


def grade_rows(path: Path) -> Iterator[GradeRow]:
    table = read_table(path, ("id", "question", "answer", *_GRADE))
    column = table.require(*_GRADE)
    ids = table.find("id")
    find = table.find if ids else table.require
    named = (ids, find("question"), find("answer"), column)
    cells = [table.text(name).tolist() if name else [""] * len(table.frame) for name in named]
    for row, listed_as, question, answer, written in zip(table.frame.index, *cells, strict=True):
        grade = _verdict(written)
        if grade is None and not is_missing(written):
            advice = "Write right, wrong or not attempted, or leave the cell empty."
            raise table.fault(row, column, f"{written[:60]!r} is no grade. {advice}")
        own = answer_id(question, answer) if question and answer else listed_as.lower()
        if grade and not own:
            raise table.fault(row, column, "a grade needs an id, or a question and an answer.")
        yield GradeRow(f"{table.source}, {table.unit} {row}", own, listed_as.lower(), grade)


def _verdict(written: str) -> Verdict | None:
    if name_key(written) == "notattempted":
        return "not attempted"
    truth = truth_in(written)
    return None if truth is None else "right" if truth else "wrong"
