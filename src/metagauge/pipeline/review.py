"""The file of unmatched answers for the user to grade, and what a run says about it.

No rule declares the file, since Snakemake deletes what rules declare and users fill in this one.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.errors import UserError

UNMATCHED = "results/unmatched_answers{suffix}.csv"
CHECKSUM = "data/processed/unmatched_answers.json"
"""Of the file that a run last wrote. Only a file that still has it is ever replaced."""

Record = Mapping[str, Any]
"""A `GradingRecord`, as JSON gave it back."""


def review(config: Config) -> list[str]:
    """Write the answers that no file lists yet, and return what the user should be told."""
    statuses = (layout.record(layout.USAGE, model=m, study=s) for m, s in config.branches)
    records = [status.get("grading", {}) for status in statuses]
    named = [Path(name) for name in config.general.grades]
    rows = _merged(records)
    folder = layout.path(UNMATCHED).parent
    files = sorted(folder.glob(Path(UNMATCHED.format(suffix="*")).name))
    if not (rows or named or files):
        return []
    from metagauge.grading.user_grades import grade_rows  # imports pandas

    unnamed = [file for file in files if file.resolve() not in map(Path.resolve, named)]
    ours = next(filter(_untouched, unnamed), None)
    used = {name for record in records for name in record.get("user_graded", ())}
    notes: list[str] = []
    holders: dict[Path, set[str]] = {}
    for file in [*named, *(file for file in unnamed if file != ours)]:
        with suppress(UserError):  # the trials' jobs report a named file's faults
            listed = list(grade_rows(file))
            holders[file] = rows.keys() & {name for r in listed for name in (r.id, r.listed_as)}
            graded = [row for row in listed if row.grade]
            unused = [row for row in graded if not used & {row.id, row.listed_as}]
            if graded and file not in named:
                notes.append(f"{file} holds grades that are not in use. Name it under `grades`.")
            elif unused:
                notes.append(
                    f"{len(unused)} of the grades in {file} fit no free-text answer of this run."
                    f" The first is {unused[0].place}."
                )
    new = {name: row for name, row in rows.items() if not any(name in h for h in holders.values())}
    try:
        written = _write(new, ours)
    except OSError as error:
        return [*notes, f"The unmatched answers cannot be written to {folder}: {error.strerror}."]
    places = [file for file, held in holders.items() if held] + written
    return _summary(records, len(rows), " and ".join(map(str, places))) + notes


def _summary(records: list[Record], answers: int, place: str) -> list[str]:
    def trials(kind: str) -> int:
        return sum(record.get("trials", {}).get(kind, 0) for record in records)

    notes = []
    fill_in = f"fill in the column `grade` of {place} and name the file under `grades`"
    if alone := trials("rules_alone"):
        notes.append(
            f"{counted(answers, 'free-text answer')}, in {counted(alone, 'trial')}, matched no key"
            " and rest on the rules alone, which count a paraphrase as wrong."
            f" Set a `judge`, or {fill_in}."
        )
    if judged := trials("judged"):
        notes.append(f"The judge graded {counted(judged, 'trial')}. To overrule it, {fill_in}.")
    if unusable := trials("unusable"):
        notes.append(
            f"The judge gave no usable verdict on {counted(unusable, 'trial')}, left ungraded."
            f" Set another `judge`, or {fill_in}."
        )
    return notes


def _merged(records: list[Record]) -> dict[str, dict[str, Any]]:
    """A row for each distinct answer, whichever models gave it, the most confident first."""
    rows: dict[str, dict[str, Any]] = {}
    for record in records:
        for name, row in record.get("unmatched", {}).items():
            known = rows.get(name, {"confidence": -1, "trials": 0})
            rows[name] = row | {
                "confidence": max(row["confidence"], known["confidence"]),
                "trials": row["trials"] + known["trials"],
            }
    return dict(sorted(rows.items(), key=lambda pair: (-pair[1]["confidence"], pair[0])))


def _write(rows: dict[str, dict[str, Any]], ours: Path | None) -> list[Path]:
    import pandas as pd

    from metagauge.files.spreadsheet import csv_text

    if ours:
        ours.unlink()
    if not rows:
        return []
    frame = pd.DataFrame([row | {"id": name, "grade": ""} for name, row in rows.items()])
    frame["confidence"] = frame["confidence"].where(frame["confidence"] >= 0)
    judge = ["judge"] * bool(frame["judge"].any())
    frame = frame[["question", "key", "answer", "grade", *judge, "confidence", "trials", "id"]]
    content = csv_text(frame).encode("utf-8-sig", errors="replace")  # Excel needs the mark
    names = (layout.output(UNMATCHED, suffix=f"_{n}" if n > 1 else "") for n in count(1))
    file = next(name for name in names if not name.exists())
    layout.output(CHECKSUM).write_text(json.dumps({file.name: sha256(content).hexdigest()}))
    file.write_bytes(content)
    return [file]


def _untouched(file: Path) -> bool:
    try:
        return layout.record(CHECKSUM).get(file.name) == sha256(file.read_bytes()).hexdigest()
    except (OSError, ValueError):
        return False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
