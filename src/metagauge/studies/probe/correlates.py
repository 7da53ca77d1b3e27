"""Set scores against numbers from outside: models' benchmark results, or people's covariates."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from metagauge.core.metric_table import Row
from metagauge.core.slice import Slice
from metagauge.errors import UserError
from metagauge.files.table import UserTable, is_missing, listed, number_in
from metagauge.files.table_file import read_table
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correlation import Method, correlation, correlation_p
from metagauge.studies.probe.study import SCORES

CORRELATED = (*SCORES.values(), "composite")
_MEASURE, _VALUE = ("benchmark", "covariate"), ("score", "value")


@dataclass(frozen=True)
class Covariates:
    values: pd.DataFrame
    """A row for each subject, under its `subject_key`, and a column for each measure."""
    notes: tuple[str, ...]


def subject_key(name: str) -> str:
    """What two spellings of a name share. A spreadsheet turns participant 007 into 7."""
    name = plain(name)
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def plain(text: str) -> str:
    """Without the differences of case, spacing and encoding that typing brings, or a full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def read_measures(path: Path, subjects: tuple[str, ...]) -> Covariates:
    """A table with a column for each measure, or with one row for each subject and measure."""
    table = read_table(path, (*subjects, *_MEASURE, *_VALUE))
    subject = table.require(*subjects)
    names = table.text(subject).astype(str).map(subject_key)
    if measure := table.find(*_MEASURE):
        stated = table.numbers(table.require(*_VALUE))
        parts, skipped = [pd.DataFrame({"of": table.text(measure).astype(str), "x": stated})], []
    else:
        others = [column for column in table.columns if column != subject]
        skipped = [column for column in others if not _has_numbers(table, column)]
        parts = [pd.DataFrame({"of": c, "x": table.numbers(c)}) for c in others if c not in skipped]
    if not parts or not any(part["x"].notna().any() for part in parts):
        raise UserError(
            f"{table.source} has no column of numbers beside {subject!r}. Give ordered categories,"
            " such as degrees, as 1, 2, 3."
        )
    long = pd.concat(part.assign(name=names) for part in parts).dropna()
    for column, faulty, problem in (
        (subject, long["name"] == "", "it is empty, but the row has a number."),
        (measure or subject, long["of"] == "", "it is empty, but the row has a number."),
        (subject, long.duplicated(["name", "of"]), "an earlier row has the same name."),
    ):
        if faulty.any():
            raise table.fault(faulty.idxmax(), column, problem)
    notes = (f"not numbers, so left out: {listed(skipped)}" if skipped else "", *table.notes)
    return Covariates(long.pivot(index="name", columns="of", values="x"), notes)


def correlation_rows(
    scores: pd.DataFrame, measures: Covariates, key: str, method: Method, resampling: Resampling
) -> list[Row]:
    """Each of `scores`' columns against each measure. Its index names the subjects."""
    matched = measures.values.reindex(scores.index.map(subject_key))
    rows = []
    for measure in matched.columns:
        lacking = scores.index[matched[measure].isna().to_numpy()]
        notes = (f"no value for {listed(lacking)}" if len(lacking) else "", *measures.notes)
        for score in scores.columns:
            pair = scores[score].to_numpy(float), matched[measure].to_numpy(float)
            where = Slice({key: measure}, score=score)
            rows.append(Row(method, where, correlation(*pair, method).noted(*notes)))
            rows.append(Row(f"{method}_p", where, correlation_p(*pair, method, resampling)))
    return rows


def _has_numbers(table: UserTable, column: str) -> bool:
    texts = [text for text in table.text(column).cat.categories if not is_missing(text)]
    return any(number_in(text, decimal_comma=True) is not None for text in texts)
