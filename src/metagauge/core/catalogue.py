"""What each metric is, in words. Tables, captions and the report take their words from here."""

import csv
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

Unit = Literal["ratio", "percent", "points", "bits", "count", "money", "general"]
"""`percent` is for a fraction; `points` for what is already on a scale of a hundred."""


@dataclass(frozen=True)
class Metric:
    name: str
    definition: str = ""
    """One line, with no capital and no full stop."""
    unit: Unit = "ratio"
    chance: float | None = None
    """What a model that cannot tell its right answers from its wrong ones would score."""
    better: Literal["higher", "lower"] | None = None
    short: str = ""
    """The abbreviation that the field uses, if there is one."""

    @property
    def title(self) -> str:
        return self.short or self.name

    @property
    def explanation(self) -> str:
        """A sentence for a caption."""
        term = f"{self.name} ({self.short})" if self.short else self.name
        chance = f"; {self.chance:g} is chance" if self.chance else ""
        return f"{term}: {self.definition}{chance}." if self.definition else ""


def read_catalogue(path: Path) -> dict[str, Metric]:
    """A CSV file with the column `metric`, and one for each field of `Metric`."""
    catalogue = {}
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        given: dict[str, Any] = {k: float(v) if k == "chance" else v for k, v in row.items() if v}
        key = given.pop("metric")
        catalogue[key] = Metric(**given)
    return catalogue


GENERAL = read_catalogue(Path(__file__).with_name("catalogue.csv"))
_DERIVED = {
    "_difference": Metric("difference", "the first minus the second, on the items they share"),
    "_p": Metric("p-value", "how often a permutation gives a result as extreme", "general"),
    "_p_holm": Metric("Holm p-value", "the p-value after Holm's correction", "general"),
    "_p_bh": Metric(
        "BH p-value", "the p-value after Benjamini and Hochberg's correction", "general"
    ),
    "_lowest": Metric("lowest", "the least that it could be, whatever the unusable trials held"),
    "_highest": Metric("highest", "the most that it could be, whatever the unusable trials held"),
    "_slope": Metric("slope", "its change for each doubling of the number of parameters"),
    "_r_squared": Metric(
        "R squared", "the share of its variance that size accounts for", "percent"
    ),
}
"""Endings that any metric may take. A difference or a slope has the metric's own unit."""


def describe(metric: str, own: Mapping[str, Metric] | None = None) -> Metric:
    """From a study's `own` catalogue or the general one. One in neither has no definition."""
    known = {**GENERAL, **(own or {})}
    for ending, derived in _DERIVED.items() if metric not in known else ():
        if base := known.get(metric.removesuffix(ending)):
            unit = base.unit if derived.unit == "ratio" else derived.unit
            return replace(derived, name=f"{base.title}, {derived.name}", unit=unit)
    return known.get(metric) or Metric(metric.replace("_", " ").capitalize(), unit="general")


def explained(metrics: Iterable[str], own: Mapping[str, Metric] | None = None) -> str:
    """The sentences with which a caption defines these metrics."""
    return " ".join(filter(None, (describe(metric, own).explanation for metric in metrics)))
