"""The rows that a figure may draw on: the configured models' or the published ones, never both."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable, Row
from metagauge.core.slice import ALL, Slice
from metagauge.plotting.style import (
    BLUE,
    GREY,
    ORANGE,
    PURPLE,
    FigureResult,
    NothingToDrawError,
    Style,
)
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.battery.metrics.panel import PANEL
from metagauge.studies.battery.metrics.profiles import PROFILES
from metagauge.studies.battery.published_data import CREDIT
from metagauge.studies.battery.study import PUBLISHED_FAMILIES
from metagauge.studies.hard_form import HARD_SUFFIX, with_form

PROFILE_LOOKS = {"A": (ORANGE, "s"), "B": (PURPLE, "v"), "C": (BLUE, "o"), "none": (GREY, "D")}
DELTA_LABEL = "Withdraw delta (points)"
_LONGEST_LABEL = 24


@dataclass(frozen=True)
class View:
    metrics: MetricTable
    style: Style
    origin_of: Mapping[str, str]
    """By model, in the order shown. The hard form counts as an origin of its own."""
    families: Mapping[str, Sequence[str]]
    """Each from small to large."""
    published: bool

    @classmethod
    def of(cls, inputs: FigureInputs, style: Style, published: bool) -> "View":
        metrics = inputs.metrics.select(origin="published" if published else CONFIGURED)
        families: dict[str, list[str]] = {}
        if published:
            if not metrics:
                raise NothingToDrawError("the Battery's published data is missing.")
            origin_of = {row.model: row.origin for row in metrics if row.model != PANEL}
            families = {family: list(members) for family, members in PUBLISHED_FAMILIES.items()}
            return cls(metrics, style, origin_of, families, published)
        origin_of = {name: with_form(model.origin, model) for name, model in inputs.models.items()}
        mixed = len({model.origin for model in inputs.models.values()}) > 1
        metrics = MetricTable(_forms_as_origins(metrics, origin_of))
        for name, model in sorted(inputs.models.items(), key=lambda m: m[1].parameters or 0):
            if model.family and model.parameters:
                family = f"{model.family} ({model.origin})" if mixed else model.family
                families.setdefault(with_form(family, model), []).append(name)
        if not any(row.estimate.defined for row in metrics.select("accuracy", track=ANY)):
            raise NothingToDrawError("no model has a graded answer.")
        return cls(metrics, style, origin_of, families, published)

    @property
    def origins(self) -> list[str]:
        return list(dict.fromkeys(self.origin_of.values()))

    def models(self, origin: str | None = None) -> list[str]:
        return [name for name, own in self.origin_of.items() if origin in (None, own)]

    def name(self, model: str) -> str:
        """Cut in the middle if it is long, since sizes and versions come at the end."""
        label = self.style.label(model)
        return label if len(label) <= _LONGEST_LABEL else f"{label[:11]}…{label[-12:]}"

    def label(self, model: str, gap: str = " ") -> str:
        """The name, with its origin where the figure has several."""
        return self.name(model) + (f"{gap}({self.origin_of[model]})" if self.origins[1:] else "")

    def profiles(self, models: Sequence[str], where: Slice = ALL) -> "pd.Series[str]":
        """Empty text where a model has none."""
        places = self.metrics.select("profile", where).along("model", models)["value"]
        return places.map(dict(enumerate(PROFILES))).fillna("")

    def wrapped(self, text: str, share: float = 1.0) -> str:
        """To fit that share of the figure's width."""
        return textwrap.fill(text, int(self.style.width * share * 16))

    def drawn(
        self, figure: Figure, title: str, data: Sequence[pd.DataFrame], caption: str
    ) -> FigureResult:
        origins = " and ".join(self.origins)
        figure.suptitle(self.wrapped(f"{title} ({origins})", 0.95))
        rows = pd.concat(data, ignore_index=True).query("origin != ''")
        rows = rows.assign(origin=rows["origin"].str.removesuffix(HARD_SUFFIX))
        return FigureResult(
            figure, rows, f"{caption} {CREDIT if self.published else f'Origin: {origins}.'}"
        )


def _forms_as_origins(metrics: MetricTable, origin_of: Mapping[str, str]) -> Iterator[Row]:
    all_hard = all(origin.endswith(HARD_SUFFIX) for origin in origin_of.values())
    for row in metrics:
        factors = dict(row.slice)
        hard = factors.pop("test_form", None) == "hard" or all_hard
        origin = origin_of.get(row.model, row.origin + HARD_SUFFIX * hard)
        yield row._replace(origin=origin, slice=Slice(factors))


def reach(rows: pd.DataFrame, factor: float = 1.0) -> Floats:
    """The intervals, as matplotlib's error bars want them."""
    value, low, high = rows[["value", "ci_low", "ci_high"]].to_numpy(dtype=float).T
    return np.asarray(factor * np.clip([value - low, high - value], 0, None))


def stated(symbol: str, found: Estimate) -> str:
    """A statistic across models with its interval, or why there is none."""
    if not found.defined:
        return f"{symbol} undefined: {found.note}"
    parts = (f"[{found.ci_low:.2f}, {found.ci_high:.2f}],", f"n = {found.n}")
    unbroken = (part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
    return f"{symbol} = {found.value:.2f} {' '.join(unbroken)}"
