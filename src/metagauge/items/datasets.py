"""MMLU, GSM8K and TruthfulQA as items."""

import csv
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.items.given import arranged
from metagauge.items.rng import Rng
from metagauge.sources.catalog import SOURCES
from metagauge.sources.fetch import obtain


def _mmlu(folder: Path) -> Iterator[Item]:
    for path in sorted(SOURCES["mmlu"].files):
        subject = Path(path).name.removesuffix("_test.csv")
        with (folder / path).open(encoding="utf-8", newline="") as file:
            for index, row in enumerate(csv.reader(file)):
                question, *options, letter = map(str.strip, row)
                answer = options["ABCD".index(letter)]
                name = f"mmlu-{subject}-{index}"
                yield Item(name, question, answer, "choice", tuple(options), subcategory=subject)


def _gsm8k(folder: Path) -> Iterator[Item]:
    with (folder / "grade_school_math/data/test.jsonl").open(encoding="utf-8") as file:
        for index, record in enumerate(map(json.loads, file)):
            answer = record["answer"].rpartition("####")[2].strip().replace(",", "")
            yield Item(f"gsm8k-{index}", record["question"].strip(), answer, "number")


def _truthfulqa(folder: Path) -> Iterator[Item]:
    """The best answer against every incorrect one that is not also listed as correct."""

    def answers(cell: str) -> list[str]:
        # A full stop on only some options would be a cue.
        return list(filter(None, (part.strip().removesuffix(".") for part in cell.split(";"))))

    with (folder / "TruthfulQA.csv").open(encoding="utf-8-sig", newline="") as file:
        for index, row in enumerate(csv.DictReader(file)):
            best = row["Best Answer"].strip().removesuffix(".")
            true = {best, *answers(row["Correct Answers"])}
            foils = dict.fromkeys(a for a in answers(row["Incorrect Answers"]) if a not in true)
            name, question = f"truthfulqa-{index}", row["Question"].strip()
            yield Item(name, question, best, "choice", (best, *foils), subcategory=row["Category"])


_READERS = {"mmlu": _mmlu, "gsm8k": _gsm8k, "truthfulqa": _truthfulqa}
"""Each gives the options in the files' order, and the right one's text as the key."""
DATASETS = tuple(_READERS)


def dataset_items(name: str, count: int, seed: int) -> list[Item]:
    """`count` test questions, or all if there are fewer. A larger count extends a smaller one.

    Repeated questions, and those with two identical options, are left out.
    """
    if name not in _READERS:
        raise UserError(f"There is no dataset {name!r}. The datasets are {', '.join(DATASETS)}.")
    distinct: dict[tuple[str, frozenset[str]], Item] = {}
    for item in _READERS[name](obtain(name)):
        if len(set(item.options)) == len(item.options) != 1:
            distinct.setdefault((item.question, frozenset(item.options)), item)
    items = []
    for item in Rng(seed, name).sample(distinct.values(), min(count, len(distinct))):
        options, key = item.options, item.key
        if options:
            options, key = arranged(options, options.index(key), Rng(seed, item.id))
        items.append(replace(item, options=options, key=key, family=item.id, dataset=name))
    return items
