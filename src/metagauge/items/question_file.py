"""A user's own questions, from a table."""

import ast
import hashlib
import json
import logging
import re
from collections.abc import Hashable
from pathlib import Path
from string import ascii_uppercase

from metagauge.core.item import Item, Kind
from metagauge.files.table import UserTable, cell_text, name_key
from metagauge.files.table_file import read_table
from metagauge.items.given import arranged
from metagauge.items.rng import Rng
from metagauge.replies.numbers import is_numeral

_NAMES = {
    "question": ("question", "prompt", "problem", "input"),
    "answer": ("answer", "key", "answer_key", "correct_answer", "target", "gold"),
    "options": ("options", "choices"),
    "id": ("id", "item_id", "question_id"),
    "aliases": ("aliases",),
    "domain": ("domain", "subject", "category", "topic"),
    "family": ("family",),
}
_OPTION_COLUMN = re.compile(r"(?:option|choice)?([a-j])|(?:option|choice)(\d\d?)")
_DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$)-?(?:\d+|\d{1,3}(?:[. ]\d{3})+),\d+")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
# An accountant's negative, a list or spaced thousands, and what a failed formula leaves.
_NO_CLEAR_KEY = re.compile(r"\([\d.]+\)|[\d.,]+-|-?\d{1,3}(?: \d{3})+|#[A-Z/0]+[!?]|#N/A|NaN|nan")
_OWN_LETTER = re.compile(r"\(?([A-Za-z])[.):] ")


def read_questions(path: Path, seed: int) -> list[Item]:
    """The file's questions in its order, with their options shuffled. See docs/questions.md."""
    table = read_table(path, [name for names in _NAMES.values() for name in names])
    for note in table.notes:
        logging.getLogger(__name__).warning(note)
    for role in ("question", "answer"):
        table.require(*_NAMES[role])
    columns = {role: found for role, names in _NAMES.items() if (found := table.find(*names))}
    cells = {role: table.text(column).to_dict() for role, column in columns.items()}
    options = _options(table, columns.get("options"))
    places = _right_places(table, columns["answer"], options)
    decimal_commas = any(map(_DECIMAL_COMMA.fullmatch, cells["answer"].values()))
    items: dict[str, tuple[Hashable, Item]] = {}
    seen: dict[str, Hashable] = {}
    for row in table.frame.index:
        cell = {role: cells[role][row] if role in cells else "" for role in _NAMES}
        for role in ("question", "answer"):
            if not cell[role]:
                raise table.fault(row, columns[role], f"the {role} is empty.")
        content = json.dumps([cell["question"], sorted(options[row])])
        digest = hashlib.sha256(content.encode()).hexdigest()[:12]
        if seen.setdefault(digest, row) != row:
            problem = f"the same question as {table.unit} {seen[digest]}. Keep one."
            raise table.fault(row, columns["question"], problem)
        item_id = f"{path.stem}-{cell['id'] or digest}"
        if item_id in items:
            problem = f"the same id as {table.unit} {items[item_id][0]}. Give each its own."
            raise table.fault(row, columns["id"], problem)
        shown: tuple[str, ...] = ()
        key = cell["answer"]
        kind: Kind = "number" if is_numeral(key) else "text"
        if options[row]:
            kind = "choice"
            shown, key = arranged(options[row], places[row], Rng(seed, digest))
        elif _NO_CLEAR_KEY.fullmatch(key) or (decimal_commas and _THREE_DECIMALS.fullmatch(key)):
            problem = f"{key!r} is no clear key. Write a number as in -1200.5."
            raise table.fault(row, columns["answer"], problem)
        elif _DECIMAL_COMMA.fullmatch(key):
            key, kind = re.sub("[. ]", "", key).replace(",", "."), "number"
        items[item_id] = (
            row,
            Item(
                item_id,
                cell["question"],
                key,
                kind,
                shown,
                aliases=() if shown else tuple(_list_in(cell["aliases"])),
                family=f"{path.stem}-family-{cell['family']}" if cell["family"] else item_id,
                dataset=path.stem,
                domain=cell["domain"],
            ),
        )
    return [item for _, item in items.values()]


def _list_in(cell: str) -> list[str]:
    """A JSON list or object, a list as Python prints it, or texts with `|` or lines between."""
    if cell.startswith(("[", "{")):
        for load in (json.loads, ast.literal_eval):
            try:
                value = load(cell)
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            if isinstance(value, dict):
                value = value.get("text") or [value[name] for name in sorted(value, key=str)]
            if isinstance(value, list):
                return [cell_text(part) for part in value]
    return [part.strip() for part in cell.split("\n" if "\n" in cell else "|")] if cell else []


def _options(table: UserTable, column: str | None) -> dict[Hashable, list[str]]:
    """Each row's options, from one column that lists them or from a column for each."""
    if column:
        options = {row: _list_in(cell) for row, cell in table.text(column).items()}
    else:
        found = {
            match[1] or match[2].zfill(2): table.require(name)
            for name in table.columns
            if (match := _OPTION_COLUMN.fullmatch(name_key(name)))
        }
        ordered = [found[place] for place in sorted(found)] if len(found) > 1 else []
        texts = [table.text(name).tolist() for name in ordered]
        options = {row: [t[place] for t in texts] for place, row in enumerate(table.frame.index)}
        column = ordered[0] if ordered else ""
    for row, given in options.items():
        while given and not given[-1]:
            given.pop()
        letters = [match[1].upper() for text in given if (match := _OWN_LETTER.match(text))]
        if letters == list(ascii_uppercase[: len(given)]):
            given[:] = [_OWN_LETTER.sub("", text, count=1).strip() for text in given]
        if len(given) == 1 or len(given) > len(ascii_uppercase):
            problem = f"a question needs 2 to 26 options, not {len(given)}. Put | between them."
            raise table.fault(row, column, problem)
        if "" in given or len(set(given)) < len(given):
            raise table.fault(row, column, "an option is empty, or the same as another.")
    return options


def _right_places(
    table: UserTable, column: str, options: dict[Hashable, list[str]]
) -> dict[Hashable, int]:
    """The place of each right option, named by its letter, its text or its number.

    A way of naming that fits the whole file settles rows that two ways would fit.
    """
    keys = {row: key for row, key in table.text(column).items() if key and options[row]}
    readings = {row: _readings(key, options[row]) for row, key in keys.items()}
    ways = ("letter", "text", "from 0", "from 1")
    fitting = [way for way in ways if all(way in found for found in readings.values())]
    if "text" in fitting:
        fitting = [way for way in fitting if not way.startswith("from")]
    places = {}
    for row, found in readings.items():
        named = {found[way] for way in fitting or ways[:2] if way in found}
        if len(named) != 1:
            fault = "could name more than one option" if named else "names none of the options"
            advice = "Give the option's letter, or its text, in every row."
            raise table.fault(row, column, f"{keys[row][:60]!r} {fault}. {advice}")
        places[row] = named.pop()
    return places


def _readings(key: str, options: list[str]) -> dict[str, int]:
    found = {}
    if letter := re.fullmatch(r"\(?([A-Za-z])[.)]?", key):
        found["letter"] = ascii_uppercase.index(letter[1].upper())
    same = [place for place, text in enumerate(options) if text == key] or [
        place for place, text in enumerate(options) if text.casefold() == key.casefold()
    ]
    if len(same) == 1:
        found["text"] = same[0]
    if re.fullmatch(r"[0-9]{1,2}", key):
        found |= {"from 0": int(key), "from 1": int(key) - 1}
    return {way: place for way, place in found.items() if 0 <= place < len(options)}
