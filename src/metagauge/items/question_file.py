"""A user's own questions, from a table. See docs/questions.md."""

import hashlib
import json
import logging
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from metagauge.core.item import Item, Kind
from metagauge.errors import UserError
from metagauge.files.table import cell_text, listed, name_key
from metagauge.items.given import arranged, refers_to_others
from metagauge.items.questions.columns import Layout, layout_of
from metagauge.items.questions.keys import ShortAnswers, UnclearKeyError
from metagauge.items.questions.nested import find_column, structure, texts_in
from metagauge.items.questions.options import Options, list_in, options_in, readings, ways_that_fit
from metagauge.items.questions.settings import QuestionFile
from metagauge.items.rng import Rng
from metagauge.replies.numbers import is_numeral

_LABEL_COLUMNS = ("answerkey", "label", "answeridx")
_INDEX_COLUMNS = ("label", "answeridx", "answerindex", "cop", "correctoption")


@dataclass(frozen=True)
class Reading:
    """A file's questions in its order, and how they were come by."""

    items: list[Item]
    layout: Layout
    notes: list[str]
    """What was left out."""


def read_questions(file: QuestionFile | Path, seed: int) -> list[Item]:
    reading = read_question_file(QuestionFile.model_validate(file), seed)
    for note in reading.notes:
        logging.getLogger(__name__).warning(note)
    return reading.items


def read_question_file(file: QuestionFile, seed: int) -> Reading:
    layout = layout_of(file)
    table, reader = layout.table, _Reader(file, layout, seed)
    items: list[Item] = []
    left_out: dict[str, list[int]] = {}
    faults: list[UserError] = []
    for row in table.frame.index:
        try:
            items.append(reader.item(row))
        except _RowError as error:
            faults.append(table.fault(row, layout.column(error.role), str(error)))
            if not (error.harmless or file.drop_invalid):
                advice = "To leave such rows out, set `drop_invalid: true`."
                raise UserError(f"{faults[-1]} {advice}") from None
            left_out.setdefault(error.harmless or "being invalid", []).append(row)
    if not items:
        raise faults[0]
    notes = [
        f"{table.source}: left out {len(rows):,} of {len(table.frame):,} questions for {why} "
        f"({table.unit} {listed(rows)})."
        for why, rows in left_out.items()
    ]
    return Reading(items, layout, [*table.notes, *notes])


class _RowError(Exception):
    """A fault of one row. Published benchmarks have a few of those that are `harmless`."""

    def __init__(self, role: str, problem: str, harmless: str = "") -> None:
        super().__init__(problem)
        self.role, self.harmless = role, harmless


class _Reader:
    def __init__(self, file: QuestionFile, layout: Layout, seed: int) -> None:
        self.file, self.layout, self.table, self.seed = file, layout, layout.table, seed
        self.cells = {
            role: [self.table.frame[column].to_dict() for column in columns]
            for role, columns in layout.roles.items()
        }
        rows = self.table.frame.index
        self.options = {row: self._options(row) for row in rows}
        choices = [row for row in rows if self.options[row].texts and "options" in self.cells]
        self.named = {row: readings(self._key_text(row), self.options[row]) for row in choices}
        column = name_key(layout.column("answer"))
        fitting = ways_that_fit(self.named.values(), column in _LABEL_COLUMNS)
        self.ways = [file.answer_is] if file.answer_is else fitting
        short = [row for row in rows if not self.options[row].texts]
        self.short = ShortAnswers.of(
            [(self._text("question", row), self._cell("answer", row)) for row in short],
            None if choices and file.answer_is != "text" else file.answer_is,
        )
        if not choices and not file.answer_is and not self.short.yes_or_no:
            self._check_for_lost_options(column)
        self.seen: dict[str, tuple[int, set[str]]] = {}
        self.ids: dict[str, int] = {}

    def item(self, row: int) -> Item:
        question, passage = self._text("question", row), self._text("passage", row)
        for role, text in (("question", question), ("answer", self._key_text(row))):
            if not text:
                raise _RowError(role, f"the {role} is empty.")
        shown = f"{passage}\n\n{question}" if passage and passage not in question else question
        options = self.options[row].texts
        digest = _digest([shown, sorted(options)])
        if options:
            item = self._choice(row, shown, Rng(self.seed, digest))
            answers = {item.options[item.letters.index(item.key)]}
        else:
            item = self._short_answer(row, question, shown)
            answers = {item.key, *item.aliases}
        name = self.file.dataset
        item_id = f"{name}-{self._text('id', row) or digest}"
        self._check_is_new(row, digest, item_id, answers)
        family = self._text("family", row) or (passage and _digest(passage))
        return replace(
            item,
            id=item_id,
            family=f"{name}-family-{family}" if family else item_id,
            dataset=name,
            domain=self._text("domain", row),
        )

    def _cell(self, role: str, row: int) -> Any:
        return self.cells[role][0][row] if role in self.cells else ""

    def _text(self, role: str, row: int) -> str:
        cell = self._cell(role, row)
        value = structure(cell)
        if isinstance(value, dict) and role == "question" and "stem" in value:
            return cell_text(value["stem"])
        if role not in ("question", "passage") or not isinstance(
            value, dict if role == "question" else list | dict
        ):
            return cell_text(cell)
        texts = texts_in(value)
        if value and not texts and not isinstance(cell, str):
            problem = f"it holds objects. Name their field, as in `columns: {{{role}: a.b}}`."
            raise self.table.fault(row, self.layout.column(role), problem)
        return "\n".join(texts) if texts or not value else cell_text(cell)

    def _key_text(self, row: int) -> str:
        cell = self._cell("answer", row)
        value, options = structure(cell), self.options[row].texts
        alone = isinstance(value, list) and len(value) == 1 and cell_text(cell) not in options
        return cell_text(value[0] if alone else cell)

    def _options(self, row: int) -> Options:
        if "options" in self.cells:
            options = options_in([column[row] for column in self.cells["options"]])
            outer, _, inner = self.layout.column("options").rpartition(".")
            if inner == "text" and (labels := find_column(self.table, f"{outer}.label")):
                return Options(options.texts, list_in(self.table.frame[labels][row]))
            return options
        cells = [column[row] for column in self.cells.get("distractors", ())]
        wrong = list_in(cells[0]) if len(cells) == 1 else texts_in(list(map(cell_text, cells)))
        # The right one must not always come first, even if they are never shuffled.
        texts = sorted([cell_text(self._cell("answer", row)), *wrong]) if wrong else []
        return Options(sorted(texts, key=lambda text: refers_to_others([text], len(texts))), [])

    def _choice(self, row: int, question: str, rng: Rng) -> Item:
        options, key = self.options[row].texts, self._key_text(row)
        role = "options" if "options" in self.cells else "distractors"
        if not 2 <= len(options) <= len(ascii_uppercase):
            problem = f"a question needs 2 to 26 options, not {len(options)}. Put | between them."
            raise _RowError(role, problem)
        if "" in options:
            raise _RowError(role, "an option is empty.", "having an empty option")
        place = self._place(row, key) if role == "options" else options.index(key)
        if options.count(options[place]) > 1:
            problem = "the right option is the same as another."
            raise _RowError(role, problem, "giving the right option twice")
        if self.file.shuffle and not refers_to_others(options, len(options)):
            shown, letter = arranged(options, place, rng)
            return Item("", question, letter, "choice", shown)
        return Item("", question, ascii_uppercase[place], "choice", tuple(options))

    def _place(self, row: int, key: str) -> int:
        found = self.named[row]
        ways = {way: found[way] for way in self.ways if way in found}
        if not ways:
            advice = "Give the option's letter, its text or its number, in one way in every row."
            raise _RowError("answer", f"{key[:60]!r} names none of the options. {advice}")
        if len(set(ways.values())) > 1:
            if (second := self._second_key(row)) is not None and second in ways.values():
                return second
            either = " or ".join(f"`answer_is: {way}`" for way in ways)
            problem = f"{key[:60]!r} could name more than one option. Say which, with {either}."
            raise self.table.fault(row, self.layout.column("answer"), problem)
        return ways.popitem()[1]

    def _second_key(self, row: int) -> int | None:
        """MedQA gives the right option's letter beside its text."""
        column = self.table.find("answer_idx", "answer_letter")
        key = cell_text(self.table.frame[column][row]) if column else ""
        return readings(key, self.options[row]).get("letter")

    def _short_answer(self, row: int, question: str, shown: str) -> Item:
        try:
            answers, accepted = self.short.key(question, self._cell("answer", row))
        except UnclearKeyError as error:
            problem = f"{self._key_text(row)[:60]!r} {error}"
            raise self.table.fault(row, self.layout.column("answer"), problem) from None
        if not answers:
            raise _RowError("answer", "it lists no answer as text.", "listing no answer")
        key, *aliases = dict.fromkeys(filter(None, answers + list_in(self._cell("aliases", row))))
        kind: Kind = "number" if is_numeral(key) else "text"
        details = dict(zip(("accepted_from", "accepted_to"), accepted or (), strict=False))
        return Item("", shown, key, kind, aliases=tuple(aliases), details=details)

    def _check_is_new(self, row: int, digest: str, item_id: str, answers: set[str]) -> None:
        unit = self.table.unit
        if digest in self.seen:
            first, known = self.seen[digest]
            problem = f"the same question as {unit} {first}, with another answer. Keep one."
            raise _RowError("question", problem, "repeating another" if known & answers else "")
        if self.ids.setdefault(item_id, row) != row:
            problem = f"the same id as {unit} {self.ids[item_id]}. Give each its own, or set "
            raise self.table.fault(
                row, self.layout.column("id"), problem + "`columns: {id: false}`."
            )
        self.seen[digest] = row, answers

    def _check_for_lost_options(self, column: str) -> None:
        """Small whole numbers would pass for answers where they are places or classes."""
        keys = self.table.text(self.layout.column("answer"))
        if "distractors" in self.cells or not keys.str.fullmatch(r"1?\d").all():
            return
        lists = [
            name
            for name in self.layout.unused
            if all(
                isinstance(value, list | dict) and len(value) >= max(2, int(key))
                for value, key in zip(
                    map(structure, self.table.frame[[name]].iloc[:, 0]), keys, strict=True
                )
            )
            and name_key(name) not in ("metadata", "tags")
        ]
        if lists or column in _INDEX_COLUMNS:
            raise UserError(
                f"{self.table.source}: the keys in {self.layout.column('answer')!r} look like the "
                "numbers of options, and no column has a usual name for those. Name it, as in "
                f"`columns: {{options: {lists[0] if lists else 'NAME'}}}`. If the numbers are the "
                "answers, set `answer_is: text`."
            )


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
