"""The items that one model is asked in one study, kept as Parquet."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.core.study import STUDIES

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("id", "question", "key", "kind")),
        *((name, pa.list_(pa.string())) for name in ("options", "aliases")),
        *((name, pa.string()) for name in ("family", "dataset", "domain", "subcategory")),
        ("level", pa.int64()),
        ("margin", pa.float64()),
        ("doubt", pa.string()),
        ("details", pa.string()),
    ]
)


def make_items(config: Config, model: str, study: str) -> list[Item]:
    return list(STUDIES[study].make_items(config.run(model, study)))


def write_items(config: Config, model: str, study: str) -> None:
    items = make_items(config, model, study)
    rows = (asdict(item) | {"details": json.dumps(dict(item.details))} for item in items)
    lines = "\n".join(map(json.dumps, rows)).encode()
    # By way of JSON, because building a table from Python objects imports pandas.
    read = partial(pyarrow.json.read_json, parse_options=pyarrow.json.ParseOptions(SCHEMA))
    table = read(pa.BufferReader(lines)) if items else SCHEMA.empty_table()
    pq.write_table(table, layout.output(layout.ITEMS, model=model, study=study), compression="zstd")


def read_items(model: str, study: str) -> list[Item]:
    path = layout.path(layout.ITEMS, model=model, study=study)
    return [_item(**row) for row in pq.ParquetFile(path).read().to_pylist()]


def _item(options: list[str], aliases: list[str], details: str, **rest: Any) -> Item:
    return Item(options=tuple(options), aliases=tuple(aliases), details=json.loads(details), **rest)
