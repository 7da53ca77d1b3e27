"""The figures of the atlas's 33 models."""

from dataclasses import replace

import numpy as np
import pandas as pd

from metagauge.core.catalogue import GENERAL, explained
from metagauge.core.metric_table import ANY, MetricTable
from metagauge.plotting.distributions import TrialGroup, histograms
from metagauge.plotting.marks import CHANCE, as_shares, dot, fit, forest, heat_map
from metagauge.plotting.pages import in_parts, line_pages, paged, usable_height
from metagauge.plotting.style import BLUE, ORANGE, FigureResult, NothingToDrawError, Style
from metagauge.sources.atlas import CREDIT, DOMAINS, SCALE
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.published import SCREENED, WHOLE

_ROW_INCHES = 0.125
_MMLU = "The questions are from MMLU, a benchmark of four-option exam questions."
_STAR = "A star marks a model with a pile of one confidence that the data checks flag."
_TITLES = {"accuracy": "Accuracy", "auroc2": GENERAL["auroc2"].name, "meta_i": "Meta-I (bits)"}


def atlas_histograms(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = _published(inputs)
    order = _ranked(rows, "top3_share")
    trials = dict(iter(inputs.tables["atlas_confidences"].groupby("model")))
    groups = [TrialGroup(name, "published", SCALE, trials[name]) for name in order]
    drawn = histograms(groups, replace(style, labels=_labels(rows, order, style)))
    more = f"The most concentrated models come first. {_MMLU} {_STAR} {CREDIT}"
    return replace(drawn, caption=f"{drawn.caption} {more}")


def atlas_by_model(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = _published(inputs)
    series = {
        "as released": (WHOLE, ANY, 0.0, dot("o", BLUE, markersize=2.6)),
        "without a suspicious value": (SCREENED, _piled(rows), 0.3, dot("D", ORANGE, ms=2.6)),
    }
    pages = line_pages(style, {"": _ranked(rows, "auroc2")}, list(_TITLES.values()))
    for panels, models in pages:
        for axes, metric in zip(panels, _TITLES, strict=True):
            chance = GENERAL[metric].chance
            if chance is None:
                as_shares(axes, "x")
                axes.set_xlim(left=0.18)
            else:
                fit(axes, "x", rows.select(metric, WHOLE).frame(), chance)
                axes.locator_params(axis="x", nbins=4 if style.wide else 2)
            axes.axvline(0.25 if chance is None else chance, **CHANCE)
            for where, among, shift, look in series.values():
                own = rows.select(metric, where, model=among).along("model", models)
                forest(axes, own, shift, **look)
    data = [rows.select(_TITLES, where, model=among) for where, among, *_ in series.values()]
    caption = (
        f"Each model's accuracy, and two measures of its stated confidence, with 95% intervals."
        f" {explained(['auroc2', 'meta_i'])} Diamonds leave out a pile of one confidence that the"
        f" data checks flag. {_MMLU} {CREDIT}"
    )
    title, table = "Does confidence tell right answers from wrong ones?", [d.frame() for d in data]
    key = {label: each[-1] for label, each in series.items()} | {"chance": CHANCE}
    return paged((page.panels[0] for page in pages), title, pd.concat(table), caption, key)


def atlas_by_domain(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = _published(inputs)
    ranked = _ranked(rows, "auroc2")
    labels = _labels(rows, ranked, style)
    maps = [("auroc2", 0.5, 0.9), ("meta_i", 0.0, 0.2)]
    panels = []
    for together in [maps] if style.wide else [[each] for each in maps]:
        for models in in_parts(ranked, (usable_height(style) - 0.6) / _ROW_INCHES):
            page = style.figure(_ROW_INCHES * len(models) + 0.6)
            for place, (metric, chance, top) in enumerate(together):
                panels.append(axes := page.add_subplot(1, len(together), place + 1))
                values, lows = (
                    rows.select(metric, WHOLE, domain=ANY)
                    .grid("model", "domain", part)
                    .reindex(index=models, columns=list(DOMAINS))
                    for part in ("value", "ci_low")
                )
                named = values.rename(index=labels, columns=DOMAINS | {"humanities": "Humanities"})
                heat_map(axes, named, "Blues", (chance, top), slant=True)
                row, column = np.nonzero(lows.le(chance).to_numpy())
                axes.plot(column + 0.38, row, "o", color="black", mfc="white", ms=2, mew=0.4)
                axes.set_title(_TITLES[metric])
                if place:
                    axes.set_yticks([])
    data = rows.select([metric for metric, *_ in maps], WHOLE, domain=ANY).frame("domain")
    caption = (
        f"Each model in each of the author's six domains, on {data['n'].min()} to"
        f" {data['n'].max()} trials a cell. White is chance, and darker is better. Cells this small"
        " are noisy: a ring marks those whose 95% interval reaches chance."
        f" {explained(['auroc2', 'meta_i'])} {_MMLU} {_STAR} {CREDIT}"
    )
    key = {"could be chance": dot("o", "black", mfc="white", ms=2.5, mew=0.5)}
    return paged(panels, "In which domains is confidence informative?", data, caption, key)


def _published(inputs: FigureInputs) -> MetricTable:
    if "atlas_confidences" not in inputs.tables:
        raise NothingToDrawError("the atlas's published trials are not available.")
    return inputs.metrics.select(origin="published")


def _piled(rows: MetricTable) -> set[str]:
    """The models that lose more to screening than a few unread answers."""
    whole, screened = (rows.select("accuracy", where).by("model") for where in (WHOLE, SCREENED))
    return {model for model, left in screened.items() if left.n < 0.95 * whole[model].n}


def _labels(rows: MetricTable, models: list[str], style: Style) -> dict[str, str]:
    piled = _piled(rows)
    return {model: style.label(model) + "*" * (model in piled) for model in models}


def _ranked(rows: MetricTable, metric: str) -> list[str]:
    own = rows.select(metric, WHOLE).frame()
    return list(own.sort_values(["value", "model"], ascending=[False, True])["model"])
