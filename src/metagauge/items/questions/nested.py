"""Lists and objects inside a table's cells, whether the format holds them or they were printed."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from metagauge.files.table import UserTable, cell_text, name_key

_QUOTED = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""", re.DOTALL)
_NUMPY_WORDS = re.compile(r"array(?=\()|,\s*dtype=\w+")
_MISSING_COMMA = re.compile(r"(?<=[\w.)\]}])\s+(?=[-\w(\[{])|\A\s+\Z")


def structure(cell: Any) -> Any:
    """The list or object in a cell, as JSON, Python or NumPy writes it, or else the cell's text."""
    members = cell.values() if isinstance(cell, dict) else cell
    if isinstance(cell, list | dict) and not any(hasattr(each, "dtype") for each in members):
        return cell
    text = cell_text(cell)
    for load in (json.loads, _python) if text.startswith(("[", "{")) else ():
        try:
            if isinstance(value := load(text), list | dict):
                return value
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text


def _python(text: str) -> Any:
    """NumPy prints no commas, and Python would join `['a' 'b']` into one text."""
    parts = _QUOTED.split(text)
    parts[::2] = [_MISSING_COMMA.sub(",", _NUMPY_WORDS.sub("", part)) for part in parts[::2]]
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval("".join(parts))
    return json.loads(json.dumps(value))  # Fails on the `...` of an array that was cut short.


def field(value: Any, *names: str) -> Any:
    """An object's first field of these names, in any spelling, or a list of each object's."""
    if isinstance(value, list):
        found = [field(each, *names) for each in value]
        return found if any(each is not None for each in found) else None
    fields = {name_key(k): v for k, v in value.items()} if isinstance(value, dict) else {}
    return next((fields[key] for key in map(name_key, names) if key in fields), None)


def texts_in(value: Any) -> list[str]:
    """The texts of a list, however deep. An object stands for its `value` or `text`."""
    if isinstance(value, dict):
        inner = field(value, "value", "text", "contexts")
        return [] if inner is None else texts_in(inner if isinstance(inner, list) else [inner])
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list):
        return [text for each in value for text in texts_in(each)]
    return [text] if (text := cell_text(value)) else []


def find_column(table: UserTable, name: str) -> str | None:
    """A column by its name. `answer.value` is a field of the objects in `answer`, and is added."""
    if column := table.find(name):
        return column
    outer, _, inner = name.rpartition(".")
    if not outer or not (parent := find_column(table, outer)):
        return None
    cells = [field(structure(cell), inner) for cell in table.frame[parent]]
    if all(cell is None for cell in cells):
        return None
    table.frame[f"{parent}.{inner}"] = pd.Series(cells, table.frame.index, dtype=object)
    return f"{parent}.{inner}"


def spell_out_spans(table: UserTable, column: str) -> None:
    """Natural Questions gives its answers as places among the tokens of a page."""
    page = table.find("document_text", "document_tokens")
    if page is None:
        return

    def texts(spans: Any, tokens: list[str]) -> Any:
        if isinstance(spans, list):
            return [texts(span, tokens) for span in spans]
        start, end = field(spans, "start_token"), field(spans, "end_token")
        return " ".join(tokens[start:end]) if type(start) is type(end) is int else spans

    pages = map(structure, table.frame[page])
    tokens = (p.split(" ") if isinstance(p, str) else field(p, "token") or [] for p in pages)
    cells = map(texts, map(structure, table.frame[column]), tokens)
    table.frame[column] = pd.Series(list(cells), table.frame.index, dtype=object)


def unnested(table: UserTable, question_names: Collection[str]) -> UserTable:
    """A row for each question, where rows hold lists of them. Each inherits its row's fields."""
    keys = set(map(name_key, question_names))
    if keys & set(map(name_key, table.columns)):
        return table
    records = [
        question
        for row in table.frame.to_dict("records")
        for question in _questions_in({str(k): structure(v) for k, v in row.items()}, keys)
    ]
    if not records:
        return table
    frame = pd.DataFrame(records, index=range(1, len(records) + 1), dtype=object)
    return replace(table, frame=frame, unit="question")


def _questions_in(record: dict[str, Any], keys: set[str]) -> Iterator[dict[str, Any]]:
    if keys & set(map(name_key, record)):
        yield record
        return
    lists = {name: value for name, value in record.items() if isinstance(value, list)}
    shared = {k: v for k, v in record.items() if k not in lists and name_key(k) != "id"}
    questions = field(lists, "questions")
    if questions and not isinstance(questions[0], dict):  # Lists side by side, as in RACE.
        beside = {
            "question" if values is questions else name: values
            for name, values in lists.items()
            if len(values) == len(questions)
        }
        for cells in zip(*beside.values(), strict=True):
            yield shared | dict(zip(beside, cells, strict=True))
        return
    for inner in (each for values in lists.values() for each in values if isinstance(each, dict)):
        for question in _questions_in(inner, keys):
            yield shared | question
