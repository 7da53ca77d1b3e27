"""The rows that a figure may draw on: the configured models' or the published ones, never both."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes

from metagauge.core.catalogue import explained
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable, Row
from metagauge.core.slice import ALL, SHARED, Slice
from metagauge.core.wording import quoted
from metagauge.plotting.marks import CHANCE, THRESHOLD, dot
from metagauge.plotting.pages import paged
from metagauge.plotting.style import (
    BLUE,
    GREY,
    ORANGE,
    PURPLE,
    FigureResult,
    Look,
    NothingToDrawError,
    Style,
)
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.battery.metrics.panel import PANEL
from metagauge.studies.battery.metrics.profiles import (
    BLANKET_KEEP,
    BLANKET_WITHDRAWAL,
    PROFILES,
    SELECTIVE_DELTA,
)
from metagauge.studies.battery.published_data import CREDIT
from metagauge.studies.battery.study import PUBLISHED_FAMILIES
from metagauge.studies.hard_form import HARD_SUFFIX, with_form

PROFILE_LOOKS = {"A": (ORANGE, "s"), "B": (PURPLE, "v"), "C": (BLUE, "o"), "none": (GREY, "D")}
DELTA_LABEL = "Withdraw delta (points)"
PROFILE_WORDS = {name: words.split(": ")[-1] for name, words in PROFILES.items()}
DELTA_KEY = {"chance": CHANCE, f"{SELECTIVE_DELTA:g} points: selective": THRESHOLD}
PROFILES_EXPLAINED = (
    f"By the paper's rule, a model shows blanket confidence if it keeps {BLANKET_KEEP:.0%} of its"
    " answers or more and is not selective, and blanket withdrawal if it keeps"
    f" {BLANKET_WITHDRAWAL:.0%} or fewer. It is"
    f" otherwise selective if its withdraw delta is at least {SELECTIVE_DELTA:g} points."
)
DELTA_EXPLAINED = "After each answer the model may keep or withdraw it."
FIVE_TRACKS = "the five tracks other than the prospective one"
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
                marked = mixed and model.origin != "queried"
                family = f"{model.family} ({model.origin})" if marked else model.family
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

    def label(self, model: str) -> str:
        """In full, and with its form where that is the hard one."""
        return self.style.label(model) + HARD_SUFFIX * self.origin_of[model].endswith(HARD_SUFFIX)

    def heading(self, origin: str, text: str) -> str:
        """Names the group of models, where the figure has several."""
        group = origin.replace("queried", "real models").capitalize()
        return f"{group}: {text}" if self.origins[1:] else text

    def profiles(self, models: Sequence[str], where: Slice = ALL) -> "pd.Series[str]":
        """Empty text where a model has none."""
        places = self.metrics.select("profile", where).along("model", models)["value"]
        return places.map(dict(enumerate(PROFILES))).fillna("")

    def profile_key(self, *more: str) -> dict[str, Look]:
        """For a scatter by profile: those that the models have, and any `more`."""
        shown, looks = {*more, *self.profiles(self.models(), SHARED)}, PROFILE_LOOKS.items()
        return {PROFILE_WORDS[p]: dot(m, c) for p, (c, m) in looks if p in shown} | DELTA_KEY

    def drawn(
        self,
        panels: Iterable[Axes],
        title: str,
        data: Sequence[pd.DataFrame],
        caption: str,
        key: Mapping[str, Look],
    ) -> FigureResult:
        rows = pd.concat(data, ignore_index=True)
        rows = rows[rows["origin"].ne("")]
        rows = rows.assign(origin=rows["origin"].str.removesuffix(HARD_SUFFIX))
        parts = [
            DELTA_EXPLAINED,
            explained(["withdraw_delta"]),
            caption,
            *[CREDIT] * self.published,
        ]
        if all(origin.endswith(HARD_SUFFIX) for origin in self.origins):
            parts.append("The items are those of the hard form.")
        return paged(panels, title, rows, " ".join(parts), key)


def _forms_as_origins(metrics: MetricTable, origin_of: Mapping[str, str]) -> Iterator[Row]:
    all_hard = all(origin.endswith(HARD_SUFFIX) for origin in origin_of.values())
    for row in metrics:
        factors = dict(row.slice)
        hard = factors.pop("test_form", None) == "hard" or all_hard
        origin = origin_of.get(row.model, row.origin + HARD_SUFFIX * hard)
        yield row._replace(origin=origin, slice=Slice(factors))


def stated(name: str, found: Estimate) -> str:
    """A statistic across models with its interval, or why there is none."""
    if not found.defined:
        return f"{name} undefined: {found.remarks[0] if found.remarks else ''}"
    return f"{name} {quoted(found, 'ratio')}, {found.n}\N{NO-BREAK SPACE}models"
