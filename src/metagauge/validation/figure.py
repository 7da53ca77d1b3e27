"""The figure of the `validation` target."""

import pandas as pd

from metagauge.core.catalogue import GENERAL, explained
from metagauge.plotting.marks import IDEAL, fit, points
from metagauge.plotting.pages import paged, panel_pages
from metagauge.plotting.style import MARKERS, PALETTE, FigureResult, Style

_NAMES = {name: GENERAL[name].title for name in ("m_ratio", "auroc2", "ece", "meta_i")}
_PANELS = (
    ("recovery", "m_ratio", "Recovery", "estimate minus truth", 0.0),
    ("recovery", "auroc2", "Recovery", "estimate minus truth", 0.0),
    ("half_width", "m_ratio", "Precision", "half-width of interval", 0.0),
    ("half_width", "auroc2", "Precision", "half-width of interval", 0.0),
    *(("coverage", metric, "Coverage", "share that holds truth", 0.95) for metric in _NAMES),
    *(("false_positives", m, "False positives", "share with p ≤ 0.05", 0.05) for m in _NAMES),
)
_SPANS = {"coverage": (0.8, 1.0), "false_positives": (0.0, 0.15)}
_RARELY_DEFINED = 0.25

_CAPTION = (
    "Simulated observers with known truth, in up to {runs} data sets a point. Recovery is the error"
    " of the median estimate, precision the median half-width of the 95% interval, and coverage how"
    " often that interval holds the truth. False positives are how often the paired permutation"
    " test rejects a true null, for one observer asked twice and for two scales with different"
    " ties. Bars are 95% intervals. Points are left out where the metric is defined in fewer than a"
    " quarter of the data sets. "
)


def draw(table: pd.DataFrame, style: Style) -> FigureResult:
    """From the table that `simulate` returns."""
    runs, sizes = int(table["n"].max()), sorted(table["trials"].unique())
    enough = table[table["n"] >= _RARELY_DEFINED * runs].reset_index(drop=True)
    shown = [enough[(enough["check"] == p[0]) & (enough["metric"] == p[1])] for p in _PANELS]
    data = pd.concat(shown, ignore_index=True)
    observers = list(data["observer"].unique())

    titles = [f"{title}: {_NAMES[metric]}" for _, metric, title, *_ in _PANELS]
    panels = panel_pages(style, titles, 1.0, least=1.5, labels=("Trials", ""), alike=(True, False))
    key = {name: {"color": PALETTE[n], "marker": MARKERS[n]} for n, name in enumerate(observers)}
    for axes, rows, (check, *_, label, target) in zip(panels, shown, _PANELS, strict=True):
        found = rows[["value", "ci_low", "ci_high"]]
        found = found.sub(rows["truth"], axis=0) if check == "recovery" else found
        fit(axes, "y", found, target, *_SPANS.get(check, ()))
        axes.axhline(target, **IDEAL)
        for place, (observer, own) in enumerate(rows.groupby("observer", sort=False)):
            x = [sizes.index(n) + 0.13 * (place - 1) for n in own["trials"]]
            points(axes, x, found.loc[own.index], **key[observer])
        axes.set_ylabel(label, size="small")
        axes.set_xticks(range(len(sizes)), [f"{n:,}" for n in sizes])
        axes.set_xlim(-0.5, len(sizes) - 0.5)
    caption = _CAPTION.format(runs=runs) + explained(_NAMES)
    legend = {name.replace("_", " "): look for name, look in key.items()} | {"ideal": IDEAL}
    return paged(panels, "Do the statistics recover a known truth?", data, caption, legend)
