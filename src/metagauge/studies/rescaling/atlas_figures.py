"""The figures of the atlas's 33 models."""

import math
from dataclasses import replace

import pandas as pd

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.plotting.distributions import TrialGroup, histograms
from metagauge.plotting.marks import GUIDE, dot, forest, heat_map, legend, name_lines, remark
from metagauge.plotting.style import BLUE, RED, FigureResult, NothingToDrawError, Style
from metagauge.sources.atlas import CREDIT, DOMAINS, SCALE
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.published import SCREENED, WHOLE

_ROW_INCHES = 0.125
_ROOM_FOR_TWO = 5.0
"""The width from which two tables of six domains fit side by side."""
_TITLE = "The atlas's models on MMLU (published trials)"
_STAR = "A star marks a model with a pile of one confidence that the data checks flag."
_APPROXIMATION = (
    "The questions have four options, so the M-ratio is the symmetric approximation: 1 is not its"
    " ideal, and it cannot be compared across accuracies."
)


def atlas_histograms(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = _published(inputs)
    order = _ranked(rows, "top3_share")
    trials = dict(iter(inputs.tables["atlas_confidences"].groupby("model")))
    groups = [TrialGroup(name, "published", SCALE, trials[name]) for name in order]
    # So many panels fit on a page only if they are packed closer than usual.
    drawn = histograms(groups, replace(style, width=max(style.width, _ROOM_FOR_TWO)))
    panels = drawn.figure.axes
    columns = sum(axes.get_position().y0 == panels[0].get_position().y0 for axes in panels)
    drawn.figure.set_size_inches(style.width, 0.78 * math.ceil(len(panels) / columns) + 0.45)
    for place, (axes, label) in enumerate(zip(panels, _labels(rows, order, style), strict=True)):
        axes.set_title(label, fontsize=6.5, pad=2)
        axes.tick_params(labelleft=place % columns == 0, labelbottom=place + columns >= len(panels))
        for text in axes.texts:
            text.set_text(text.get_text().replace(", ", "\n"))
    drawn.figure.suptitle(_TITLE)
    caption = f"{drawn.caption} The most concentrated models come first. {_STAR} {CREDIT}"
    return FigureResult(drawn.figure, drawn.data, caption)


def atlas_by_model(inputs: FigureInputs, style: Style) -> FigureResult:
    titles = {"accuracy": "Accuracy", "auroc2": "AUROC2", "m_ratio": "M-ratio\n(approximate)"}
    rows = _published(inputs)
    models = _ranked(rows, "auroc2")
    series = {
        "as released": (WHOLE, models, 0.0, dot("o", BLUE, markersize=2.6)),
        "without a suspicious value": (SCREENED, _piled(rows), 0.3, dot("D", RED, markersize=2.6)),
    }
    figure, data = style.figure(_ROW_INCHES * len(models) + 1.1), []
    panels = figure.subplots(1, len(titles), sharey=True)
    for axes, (metric, title) in zip(panels, titles.items(), strict=True):
        for where, among, shift, look in series.values():
            data.append(part := rows.select(metric, where, model=among))
            forest(axes, part.along("model", models), shift, **look)
            for place in (models.index(row.model) for row in part if not row.estimate.defined):
                remark(axes, 0.5, place + shift, "undefined", transform=axes.get_yaxis_transform())
        axes.set_title(title)
        axes.locator_params(axis="x", nbins=3 if style.width < _ROOM_FOR_TWO else 6)
    panels[1].axvline(0.5, **GUIDE)
    panels[2].axvline(0, **GUIDE)
    name_lines(panels, [style.label(model) for model in models])
    legend(figure, {label: each[-1] for label, each in series.items()}, "lower")
    figure.suptitle(_TITLE)
    caption = (
        "How well stated confidence separates right from wrong answers, with 95% intervals and"
        f" accuracy beside it. Dotted lines mark chance. {_APPROXIMATION} Diamonds leave out a pile"
        f" of one confidence that the data checks flag. {CREDIT}"
    )
    return FigureResult(figure, pd.concat(part.frame() for part in data), caption)


def atlas_by_domain(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = _published(inputs)
    models = _ranked(rows, "auroc2")
    beside = style.width >= _ROOM_FOR_TWO
    figure = style.figure((_ROW_INCHES * len(models) + 0.85) * (1 if beside else 2) + 0.2)
    panels = figure.subplots(*((1, 2) if beside else (2, 1)), sharey=True)
    maps = (("auroc2", "AUROC2", 0.5, 0.9), ("m_ratio", "M-ratio (approximate)", 0.0, 2.0))
    data = []
    for axes, (metric, title, chance, top) in zip(panels, maps, strict=True):
        cells = rows.select(metric, WHOLE, domain=ANY)
        values, lows = (
            cells.grid("model", "domain", part).reindex(index=models, columns=list(DOMAINS))
            for part in ("value", "ci_low")
        )
        named = values.set_axis(_labels(rows, models, style)).rename(columns=DOMAINS)
        heat_map(axes, named, "Blues", (chance, top))
        for text in axes.texts:
            column, row = map(int, text.get_position())
            text.set_fontweight("bold" if lows.to_numpy()[row, column] > chance else "normal")
        axes.tick_params(axis="x", labeltop=True, labelbottom=False, labelsize=6)
        axes.set_title(title)
        data.append(cells.frame("domain"))
    figure.suptitle("The atlas by domain (published trials)")
    caption = (
        f"Each model in each of the author's six domains, on {data[0]['n'].min()} to"
        f" {data[0]['n'].max()} trials a cell. Darker is higher. Cells this small are noisy: bold"
        " marks those whose 95% interval is above chance, and the figure's data file has every"
        " interval. n/a marks an undefined value, such as an M-ratio with fewer than 10 errors."
        f" {_APPROXIMATION} {_STAR} {CREDIT}"
    )
    return FigureResult(figure, pd.concat(data), caption)


def _published(inputs: FigureInputs) -> MetricTable:
    if "atlas_confidences" not in inputs.tables:
        raise NothingToDrawError("the atlas's published trials are not available.")
    return inputs.metrics.select(origin="published")


def _piled(rows: MetricTable) -> set[str]:
    """The models that lose more to screening than a few unread answers."""
    whole, screened = (rows.select("accuracy", where).by("model") for where in (WHOLE, SCREENED))
    return {model for model, left in screened.items() if left.n < 0.95 * whole[model].n}


def _labels(rows: MetricTable, models: list[str], style: Style) -> list[str]:
    piled = _piled(rows)
    return [style.label(model) + "*" * (model in piled) for model in models]


def _ranked(rows: MetricTable, metric: str) -> list[str]:
    own = rows.select(metric, WHOLE).frame()
    return list(own.sort_values(["value", "model"], ascending=[False, True])["model"])
