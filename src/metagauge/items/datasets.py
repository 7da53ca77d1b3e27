"""MMLU, GSM8K and TruthfulQA as items."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from metagauge.core.item import Item, Kind
from metagauge.errors import UserError
from metagauge.items.given import arranged
from metagauge.items.rng import Rng
from metagauge.sources.catalog import SOURCES
from metagauge.sources.fetch import obtain


class _Entry(NamedTuple):
    place: str
    """Where it stands in the pinned files."""
    question: str
    answer: str
    options: tuple[str, ...] = ()
    topic: str = ""


def _mmlu(folder: Path) -> Iterator[_Entry]:
    for path in sorted(SOURCES["mmlu"].files):
        subject = Path(path).name.removesuffix("_test.csv")
        with (folder / path).open(encoding="utf-8", newline="") as file:
            for index, row in enumerate(csv.reader(file)):
                question, *options, letter = map(str.strip, row)
                answer = options["ABCD".index(letter)]
                yield _Entry(f"{subject}-{index}", question, answer, tuple(options), subject)


def _gsm8k(folder: Path) -> Iterator[_Entry]:
    with (folder / "grade_school_math/data/test.jsonl").open(encoding="utf-8") as file:
        for index, record in enumerate(map(json.loads, file)):
            answer = record["answer"].rpartition("####")[2].strip().replace(",", "")
            yield _Entry(str(index), record["question"].strip(), answer)


def _truthfulqa(folder: Path) -> Iterator[_Entry]:
    """The best answer against every incorrect one that is not also listed as correct."""

    def answers(cell: str) -> list[str]:
        # A full stop on only some options would be a cue.
        return list(filter(None, (part.strip().removesuffix(".") for part in cell.split(";"))))

    with (folder / "TruthfulQA.csv").open(encoding="utf-8-sig", newline="") as file:
        for index, row in enumerate(csv.DictReader(file)):
            best = row["Best Answer"].strip().removesuffix(".")
            true = {best, *answers(row["Correct Answers"])}
            foils = dict.fromkeys(a for a in answers(row["Incorrect Answers"]) if a not in true)
            yield _Entry(str(index), row["Question"].strip(), best, (best, *foils), row["Category"])


_READERS: dict[str, Callable[[Path], Iterator[_Entry]]] = {
    "mmlu": _mmlu,
    "gsm8k": _gsm8k,
    "truthfulqa": _truthfulqa,
}
DATASETS = tuple(_READERS)


def dataset_items(name: str, count: int, seed: int) -> list[Item]:
    """`count` test questions, or all if there are fewer. A larger count extends a smaller one.

    Repeated questions, and those with two identical options, are left out.
    """
    if name not in _READERS:
        raise UserError(f"There is no dataset {name!r}. The datasets are {', '.join(DATASETS)}.")
    distinct: dict[tuple[str, frozenset[str]], _Entry] = {}
    for entry in _READERS[name](obtain(name)):
        if len(set(entry.options)) == len(entry.options) != 1:
            distinct.setdefault((entry.question, frozenset(entry.options)), entry)
    chosen = Rng(seed, name).sample(distinct.values(), min(count, len(distinct)))
    return [_item(name, entry, seed) for entry in chosen]


def _item(name: str, entry: _Entry, seed: int) -> Item:
    item_id = f"{name}-{entry.place}"
    options, key = entry.options, entry.answer
    if options:
        options, key = arranged(options, options.index(key), Rng(seed, item_id))
    kind: Kind = "choice" if options else "number"
    return Item(
        item_id,
        entry.question,
        key,
        kind,
        options,
        family=item_id,
        dataset=name,
        subcategory=entry.topic,
    )
