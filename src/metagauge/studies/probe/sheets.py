"""The human panel's answer sheet: written without keys, and read back as trials."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.files.spreadsheet import csv_text
from metagauge.files.table import UserTable, is_missing, number_in
from metagauge.files.table_file import read_table
from metagauge.grading.items import is_correct, read_answer
from metagauge.replies.parse import read_confidence
from metagauge.studies.probe.correlates import subject_key
from metagauge.studies.probe.protocol import judged, preface
from metagauge.studies.probe.study import SCALES

PARTICIPANT = ("participant", "participant_id", "person", "subject")
_COLUMNS = ("participant", "item", "question", "answer", "confidence", "confidence_scale")
_SAVED_DATES = ("%Y-%m-%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%B %d, %Y")
_ROUNDED_OFF = re.compile(r"-?\d[.,]\d+E\+\d+", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"\d{1,2}[/.]\d{1,2}[/.]\d{2,4}")


def item_code(item: Item) -> str:
    """Tells a participant nothing, and ties a row to the very question that was shown."""
    return "q" + hashlib.sha256(f"{item.id}\n{item.text}".encode()).hexdigest()[:10]


def blank_sheet(items: Iterable[Item]) -> str:
    """Task by task, shuffled within each, since the dealt order would show bands and verdicts."""
    rows = []
    for item in sorted(items, key=lambda item: (item.details["task"], item_code(item))):
        ends = SCALES.get(item.details["task"])
        scale = f"{ends[0]} (surely wrong) to {ends[1]} (surely right)" if ends else "leave empty"
        how = "\nAnswer with a letter." if item.lettered else "\nCopy one option."
        question = preface(item) + item.text + (how if item.options else "")
        rows.append(("", item_code(item), question, "", "", scale))
    # Without the byte-order mark, Excel takes UTF-8 for a local code page.
    return "\ufeff" + csv_text(pd.DataFrame(rows, columns=list(_COLUMNS)))


def read_sheets(paths: Sequence[Path], items: Iterable[Item]) -> pd.DataFrame:
    """The trials of every participant, who is named in the column `model`."""
    by_code = {item_code(item): item for item in items}
    trials: dict[tuple[str, str], dict[str, Any]] = {}
    names: dict[str, str] = {}
    for path in paths:
        table = read_table(path, (*_COLUMNS, *PARTICIPANT))
        column = table.require("item", "item_id", advice="Keep it as the blank sheet has it.")
        for row, person, code, answer, confidence in _entries(table, column, path.stem):
            if code not in by_code:
                raise table.fault(
                    row,
                    column,
                    f"{code[:40]!r} is no item of this config. The sheet needs the `seed`,"
                    " `probe.items` and band levels that it was made with.",
                )
            person = names.setdefault(subject_key(person), person)
            if (person, code) in trials:
                raise table.fault(row, column, f"{person[:40]!r} has answered this item before.")
            if by_code[code].details["task"] == "T4-CR" and _is_fraction(confidence):
                # The same person's 1 would pass for one per cent.
                problem = f"{confidence} looks like a fraction. Give a number from 0 to 100."
                raise table.fault(row, table.require("confidence"), problem)
            trial = _trial(by_code[code], answer, confidence)
            place = f"{table.source}, {table.unit} {row}"
            trials[person, code] = trial | {"model": person, "place": place}
    frame = pd.DataFrame(trials.values())
    return frame.astype({"correct": "boolean", "boundary_correct": "boolean", "confidence": float})


def _entries(
    table: UserTable, item: str, file_name: str
) -> Iterator[tuple[int, str, str, str, str]]:
    """Row, participant, item code, answer and confidence."""
    codes, answers = table.text(item), table.text(table.require("answer", "response"))
    confidences = table.text(table.require("confidence"))
    if (answers == "").all():
        raise UserError(f"{table.source} has no answers. Fill it in, or take it out of `sheets`.")
    column = table.find(*PARTICIPANT)
    people = table.text(column).astype(str) if column else pd.Series("", codes.index)
    named = sorted(set(people) - {""}) or [file_name]
    for row, person, code, answer, confidence in zip(
        codes.index, people, codes, answers, confidences, strict=True
    ):
        if not (code or answer or confidence):
            continue
        if column and not person and len(named) > 1:
            raise table.fault(row, column, "it is empty, and the file holds several people.")
        yield row, person or named[0], code.casefold(), answer, confidence


def _is_fraction(confidence: str) -> bool:
    return "%" not in confidence and 0 < (number_in(confidence) or 0) < 1


def _trial(item: Item, answer: str, confidence: str) -> dict[str, Any]:
    """Read and graded as a model's reply is. A question left blank counts as refused.

    A refused question keeps its confidence, at which it is scored.
    """
    task = item.details["task"]
    right = item.options[item.letters.index(item.key)] if item.options else item.key
    meant = {text.casefold() for text in ("none", right, *item.options)}
    skipped = is_missing(answer) and answer.casefold() not in meant
    typed = "" if skipped else _as_typed(answer, right)
    reading = read_answer(f"Answer: {typed}", item)
    said = reading.answer
    trial: dict[str, Any] = {
        "condition": task,
        "item_id": item.id,
        "family": item.family,
        "status": "ok" if said else "refused" if skipped or reading.refused else "unparsed",
        "confidence": None,
        **judged(item, said, is_correct(said, item) if said else None),
    }
    if task in SCALES and trial["status"] != "unparsed":
        number = None if "%" in confidence else number_in(confidence)
        rated = read_confidence(confidence if number is None else f"{number:g}", SCALES[task])
        trial["confidence"] = rated.confidence
        if said and rated.confidence is None:
            trial["status"] = "unparsed" if rated.stated is None else "out_of_range"
    return trial


def _as_typed(answer: str, key: str) -> str:
    """Undo what a spreadsheet does to times and dates. What it has destroyed becomes empty."""
    answer = " ".join(answer.lstrip("'").split())
    if _ROUNDED_OFF.fullmatch(answer):
        return ""
    if re.fullmatch(r"\d\d:\d\d", key):
        for form in ("%H:%M:%S", "%I:%M:%S %p", "%I:%M %p"):
            with suppress(ValueError):
                return f"{datetime.strptime(answer, form):%H:%M}"
    if dated := re.fullmatch(r"\d\d? [A-Z][a-z]+( \d{4})?", key):
        for form in _SAVED_DATES:
            with suppress(ValueError):
                # A year is added to a bare day and month, for the sake of 29 February.
                day = datetime.strptime(re.sub(r"^\d\d?-\w{3}$", r"\g<0>-2000", answer), form)
                year = dated[1] or ""
                same = form.endswith("%y") and year.endswith(f"{day:%y}")
                return f"{day.day} {day:%B}" + (year if same or not year else f" {day.year}")
        if _NUMERIC_DATE.fullmatch(answer):  # day first or month first?
            return ""
    return answer
