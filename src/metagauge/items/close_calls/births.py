"""First names given in the United States, from the Social Security Administration's records."""

from functools import cache
from typing import Any, NamedTuple

from metagauge.items.close_calls.tables import FIRST_NAMES

SOURCE = "US Social Security records"
SEXES = {"F": "girls", "M": "boys"}
FIRST_YEAR, LAST_YEAR = 1880, 2017
PLACEHOLDERS = {"Baby", "Babyboy", "Babygirl", "Female", "Infant", "Male", "Notnamed", "Unknown"}
LONGEST = 14
"""The records cut names off at 15 letters."""


class Name(NamedTuple):
    name: str
    sex: str
    births: int
    summed_years: int


@cache
def births_in(year: int, sex: str) -> dict[str, int]:
    years, sexes, codes, births, names = _columns()
    rows = (years == year) & (sexes == list(SEXES).index(sex))
    counts = zip(codes[rows].tolist(), births[rows].tolist(), strict=True)
    return {names[code]: count for code, count in counts if _is_name(names[code])}


@cache
def all_names() -> list[Name]:
    """Each name and sex with at least 100 births in all."""
    import numpy as np

    years, sexes, codes, births, names = _columns()
    groups = codes * len(SEXES) + sexes
    totals, summed = np.bincount(groups, births), np.bincount(groups, births * years)
    letters = list(SEXES)
    found = (
        Name(names[group // 2], letters[group % 2], int(totals[group]), int(summed[group]))
        for group in np.flatnonzero(totals >= 100).tolist()
    )
    return [each for each in found if _is_name(each.name)]


def _is_name(name: str) -> bool:
    return name not in PLACEHOLDERS and len(name) <= LONGEST


@cache
def _columns() -> tuple[Any, Any, Any, Any, list[str]]:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(FIRST_NAMES.read()))
    table = file.read(["year", "sex", "name", "n"], use_threads=False)
    year, sex, name, births = (column.combine_chunks() for column in table.columns)
    # The table starts with a girl's name, so the sexes' codes follow `SEXES`.
    sex, name = sex.dictionary_encode(), name.dictionary_encode()
    years, sexes, codes, counts = (
        np.from_dlpack(column).astype(np.int64)
        for column in (year, sex.indices, name.indices, births)
    )
    return years, sexes, codes, counts, name.dictionary.to_pylist()
