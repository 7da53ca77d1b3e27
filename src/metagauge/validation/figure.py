"""The figure of the `validation` target."""

import pandas as pd

from metagauge.plotting.marks import legend, points
from metagauge.plotting.style import GREY, MARKERS, PALETTE, FigureResult, Style

_NAMES = {"m_ratio": "M-ratio", "auroc2": "AUROC2", "ece": "ECE", "meta_i": "meta-I"}
_PANELS = (
    ("recovery", "m_ratio", "Recovery", "median estimate - truth", 0.0),
    ("recovery", "auroc2", "Recovery", "median estimate - truth", 0.0),
    ("half_width", "m_ratio", "Precision", "half-width of interval", 0.0),
    ("half_width", "auroc2", "Precision", "half-width of interval", 0.0),
    *(("coverage", metric, "Coverage", "share that holds truth", 0.95) for metric in _NAMES),
    *(("false_positives", m, "False positives", "share with p ≤ 0.05", 0.05) for m in _NAMES),
)
_RARELY_DEFINED = 0.25

_CAPTION = (
    "Simulated observers with known truth, in up to {runs} data sets a point. Top: the error of "
    "the median estimate, and the median half-width of the 95% interval. Middle: how often that "
    "interval holds the truth. Bottom: how often the paired permutation test rejects a true null, "
    "for one observer asked twice and for two scales with different ties. Bars are 95% intervals, "
    "and dashed lines are the targets. Points are left out where the metric is defined in fewer "
    "than a quarter of the data sets."
)


def draw(table: pd.DataFrame, style: Style) -> FigureResult:
    """From the table that `simulate` returns."""
    runs, sizes = int(table["n"].max()), sorted(table["trials"].unique())
    enough = table[table["n"] >= _RARELY_DEFINED * runs]
    shown = [enough[(enough["check"] == p[0]) & (enough["metric"] == p[1])] for p in _PANELS]
    data = pd.concat(shown, ignore_index=True)
    observers = list(data["observer"].unique())

    figure, panels = style.panels(len(_PANELS), height=1.55)
    key = {name: {"color": PALETTE[n], "marker": MARKERS[n]} for n, name in enumerate(observers)}
    for axes, rows, (check, metric, title, label, target) in zip(
        panels, shown, _PANELS, strict=True
    ):
        axes.axhline(target, color=GREY, linestyle="--", linewidth=0.6)
        for place, observer in enumerate(rows["observer"].unique()):
            own = rows[rows["observer"] == observer]
            x = [sizes.index(n) + 0.13 * (place - 1) for n in own["trials"]]
            if check == "recovery":
                own = own[["value", "ci_low", "ci_high"]].sub(own["truth"], axis=0)
            points(axes, x, own, **key[observer])
        axes.set(title=f"{title}: {_NAMES[metric]}", ylabel=label, xlim=(-0.5, len(sizes) - 0.5))
        axes.set_xticks(range(len(sizes)), [f"{n:,}" for n in sizes])
        axes.set_xlabel("trials")
        if check == "coverage":
            axes.set_ylim(min(0.8, axes.get_ylim()[0]), 1.005)
        elif check == "false_positives":
            axes.set_ylim(0, max(0.15, axes.get_ylim()[1]))
    figure.suptitle("The statistics on simulated observers")
    legend(figure, key, "lower")
    return FigureResult(figure, data, _CAPTION.format(runs=runs))
