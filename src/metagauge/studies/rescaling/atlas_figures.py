"""The figures of the atlas's 33 models."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from metagauge.plotting.distributions import Group, histograms
from metagauge.plotting.style import BLUE, GREY, RED, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.atlas import CREDIT, DOMAINS, SCALE
from metagauge.studies.rescaling.published import SCREENED, WHOLE, by_domain

_ROW_INCHES = 0.125
_ROOM_FOR_TWO = 5.0
"""The width from which two tables of six domains fit side by side."""
_HIGHEST_M_RATIO = 2.0
_TITLE = "The atlas's models on MMLU (published trials)"
_STAR = "A star marks a model with a pile of one confidence that the data checks flag."
_APPROXIMATION = (
    "The questions have four options, so the M-ratio is the symmetric approximation: 1 is not its"
    " ideal, and it cannot be compared across accuracies."
)


def atlas_histograms(findings: FigureInputs, style: Style) -> FigureResult:
    rows = _published(findings)
    order = _ranked(rows, "top3_share")
    trials = dict(iter(findings.tables["atlas_confidences"].groupby("model")))
    groups = [Group(name, "published", SCALE, trials[name]) for name in order]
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


def atlas_by_model(findings: FigureInputs, style: Style) -> FigureResult:
    titles = {"accuracy": "Accuracy", "auroc2": "AUROC2", "m_ratio": "M-ratio\n(approximate)"}
    rows = _published(findings)
    models = _ranked(rows, "auroc2")
    rows = rows[rows["metric"].isin(titles) & rows["slice"].isin([WHOLE, SCREENED])]
    rows = rows[rows["slice"].eq(WHOLE) | rows["model"].isin(_piled(rows))]

    figure = style.figure(_ROW_INCHES * len(models) + 1.1)
    panels = figure.subplots(1, len(titles), sharey=True)
    for axes, (metric, title) in zip(panels, titles.items(), strict=True):
        for where, label, look, shift in (
            (WHOLE, "as released", {"color": BLUE, "marker": "o"}, 0.0),
            (SCREENED, "without a suspicious value", {"color": RED, "marker": "D"}, 0.3),
        ):
            part = rows[rows["metric"].eq(metric) & rows["slice"].eq(where)]
            places = part["model"].map(models.index) + shift
            axes.hlines(places, part["ci_low"], part["ci_high"], color=look["color"], linewidth=0.7)
            axes.plot(part["value"], places, linestyle="", markersize=2.6, label=label, **look)
            for place in places[part["value"].isna()]:
                _say_undefined(axes, place)
        axes.set_title(title)
        axes.grid(axis="y", color="0.92", linewidth=0.5)
        axes.tick_params(axis="y", length=0)
        axes.locator_params(axis="x", nbins=3 if style.width < _ROOM_FOR_TWO else 6)
    panels[1].axvline(0.5, color=GREY, linestyle=":", linewidth=0.7)
    panels[2].axvline(0, color=GREY, linestyle=":", linewidth=0.7)
    panels[0].set_yticks(range(len(models)), [style.label(model) for model in models])
    panels[0].set_ylim(len(models) - 0.4, -0.6)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle(_TITLE)
    caption = (
        "How well stated confidence separates right from wrong answers, with 95% intervals and"
        f" accuracy beside it. Dotted lines mark chance. {_APPROXIMATION} Diamonds leave out a pile"
        f" of one confidence that the data checks flag. {CREDIT}"
    )
    return FigureResult(figure, rows, caption)


def atlas_by_domain(findings: FigureInputs, style: Style) -> FigureResult:
    rows = _published(findings)
    models = _ranked(rows, "auroc2")
    beside = style.width >= _ROOM_FOR_TWO
    figure = style.figure((_ROW_INCHES * len(models) + 0.85) * (1 if beside else 2) + 0.2)
    panels = figure.subplots(*((1, 2) if beside else (2, 1)), sharey=True)
    auroc2, m_ratio = by_domain(rows, "auroc2"), by_domain(rows, "m_ratio")
    _heat_map(panels[0], auroc2, models, 0.5, 0.9)
    _heat_map(panels[1], m_ratio, models, 0.0, _HIGHEST_M_RATIO)
    panels[0].set_title("AUROC2")
    panels[1].set_title("M-ratio (approximate)")
    panels[0].set_yticks(range(len(models)), _labels(rows, models, style))
    figure.suptitle("The atlas by domain (published trials)")
    caption = (
        f"Each model in each of the author's six domains, on {auroc2['n'].min()} to"
        f" {auroc2['n'].max()} trials a cell. Darker is higher. Cells this small are noisy: bold"
        " marks those whose 95% interval is above chance, and the figure's data file has every"
        " interval. A dash marks an undefined value, such as an M-ratio with fewer than 10 errors."
        f" {_APPROXIMATION} {_STAR} {CREDIT}"
    )
    return FigureResult(figure, pd.concat([auroc2, m_ratio]), caption)


def _heat_map(axes: Axes, rows: pd.DataFrame, models: list[str], chance: float, top: float) -> None:
    values, lows = (
        rows.pivot(index="model", columns="domain", values=column)
        .reindex(index=models, columns=list(DOMAINS))
        .to_numpy()
        for column in ("value", "ci_low")
    )
    shade = Normalize(chance, top, clip=True)
    axes.imshow(values, cmap=colormaps["Blues"], norm=shade, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(values):
        text = axes.text(
            column,
            row,
            "-" if np.isnan(value) else f"{value:.2f}",
            ha="center",
            va="center_baseline",
            fontsize=6,
            fontweight="bold" if lows[row, column] > chance else "normal",
            color="white" if value > chance + 0.6 * (top - chance) else "black",
        )
        text.set_in_layout(False)
    axes.set_xticks(range(len(DOMAINS)), list(DOMAINS.values()), fontsize=6)
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _say_undefined(axes: Axes, place: float) -> None:
    across = axes.get_yaxis_transform()
    axes.text(0.5, place, "undefined", transform=across, ha="center", va="center", color=GREY)


def _published(findings: FigureInputs) -> pd.DataFrame:
    if "atlas_confidences" not in findings.tables:
        raise NothingToDrawError("the atlas's published trials are not available.")
    return findings.metrics[findings.metrics["origin"].eq("published")]


def _piled(rows: pd.DataFrame) -> set[str]:
    """The models that lose more to screening than a few unread answers."""
    counted = rows[rows["metric"].eq("accuracy") & rows["slice"].isin([WHOLE, SCREENED])]
    sizes = counted.groupby("model")["n"].agg(["min", "max"])
    return set(sizes.index[sizes["min"] < 0.95 * sizes["max"]])


def _labels(rows: pd.DataFrame, models: list[str], style: Style) -> list[str]:
    piled = _piled(rows)
    return [style.label(model) + "*" * (model in piled) for model in models]


def _ranked(rows: pd.DataFrame, metric: str) -> list[str]:
    own = rows[rows["slice"].eq(WHOLE) & rows["metric"].eq(metric)]
    return list(own.sort_values(["value", "model"], ascending=[False, True])["model"])
