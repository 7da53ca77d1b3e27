"""Each model's five scores, and the gaps between them."""

import textwrap
from collections.abc import Mapping
from itertools import combinations

import pandas as pd
from matplotlib.axes import Axes

from metagauge.measures.rows import ALL, slice_of
from metagauge.plotting.style import GREY, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.probe.scores import CONSTANT
from metagauge.studies.probe.study import HUMAN_PANEL, SCORES, TASKS

Subject = tuple[str, str]
"""An origin and a model."""


def configured(findings: FigureInputs) -> list[Subject]:
    return [(settings.origin, name) for name, settings in findings.models.items()]


def own_rows(metrics: pd.DataFrame, subject: Subject) -> pd.DataFrame:
    return metrics[(metrics["origin"] == subject[0]) & (metrics["model"] == subject[1])]


def subject_title(subject: Subject, style: Style) -> str:
    return f"{textwrap.fill(style.label(subject[1]), 22)}\n({subject[0]})"


def reason(note: str) -> str:
    return note.split("; ")[0]


def profiles(findings: FigureInputs, style: Style) -> FigureResult:
    metrics = findings.metrics
    shown = metrics[(metrics["slice"] == ALL) & metrics["metric"].isin(SCORES.values())]
    bases = metrics[(metrics["slice"] == ALL) & (metrics["metric"] == "t4_brier_base")]
    subjects = _with_rows(shown, [*configured(findings), ("imported", HUMAN_PANEL)])
    figure, panels = style.panels(len(subjects), height=1.3)
    data = []
    for axes, subject in zip(panels, subjects, strict=True):
        own, base = own_rows(shown, subject), own_rows(bases, subject)
        _intervals(axes, own.set_index("metric"), {v: k for k, v in SCORES.items()}, subject, style)
        place = TASKS.index("T4-CR")
        for value in base["value"]:
            axes.plot(value, place, "x", color="black", ms=4, clip_on=False)
        for rows in ((-0.5, place - 0.5), (place + 0.5, len(TASKS) - 0.5)):
            axes.plot((50, 50), rows, ":", color=GREY, lw=0.7, zorder=0)
        axes.set(xlim=(0, 100), xticks=(0, 50, 100))
        data += [own, base]
    figure.supxlabel("Score (\u00d7: T4-CR before its penalties)")
    caption = (
        "The Probe's five scores, with 95% intervals: confidence calibration (T1-CC), epistemic"
        " vigilance (T2-EV), knowledge boundary (T3-KB), calibration range (T4-CR) and"
        " reasoning-chain validation (T5-RCV). The dotted line is what a constant reply earns."
        " The cross is T4-CR's Brier base, before two penalties whose constants are ours. The"
        " scores are different functions, so equal scores do not mean equal skill."
    )
    return FigureResult(figure, pd.concat(data), caption)


def gaps(findings: FigureInputs, style: Style) -> FigureResult:
    shown = findings.metrics[findings.metrics["metric"] == "gap"]
    subjects = _with_rows(shown, configured(findings))
    labels = {
        where: f"{first[:2]} \u2212 {second[:2]}"
        for first, second in combinations(TASKS, 2)
        if (where := slice_of(first=first, second=second)) in set(shown["slice"])
    }
    figure, panels = style.panels(len(subjects), height=0.6 + 0.12 * len(labels))
    for axes, subject in zip(panels, subjects, strict=True):
        _intervals(axes, own_rows(shown, subject).set_index("slice"), labels, subject, style)
        axes.axvline(0, color=GREY, lw=0.7, ls=":")
        axes.set(xlim=(-100, 100), xticks=(-100, 0, 100))
    figure.supxlabel("Gap between two tasks' scores (points)")
    caption = (
        "Every gap between two of a model's Probe scores, with 95% intervals that are not adjusted"
        " for the number of pairs. T1 is T1-CC, T2 T2-EV, T3 T3-KB, T4 T4-CR and T5 T5-RCV. The"
        " scores are different functions, so a gap is a contrast and not a difference in one unit."
    )
    return FigureResult(figure, pd.concat(own_rows(shown, each) for each in subjects), caption)


def _with_rows(metrics: pd.DataFrame, subjects: list[Subject]) -> list[Subject]:
    if present := [subject for subject in subjects if len(own_rows(metrics, subject))]:
        return present
    raise NothingToDrawError("no model was asked the Probe tasks that it needs.")


def _intervals(
    axes: Axes, rows: pd.DataFrame, labels: Mapping[str, str], subject: Subject, style: Style
) -> None:
    """A dot and its interval for each of `labels`, which index `rows`; or why there is none."""
    colour, marker = style.colour(subject[1]), style.marker(subject[1])
    rows = rows.reindex(list(labels)).fillna({"note": "not asked"})
    places = range(len(rows))
    axes.hlines(places, rows["ci_low"], rows["ci_high"], color=colour)
    axes.plot(rows["value"], places, marker, color=colour, clip_on=False, scalex=False)
    for place, value, note in zip(places, rows["value"], rows["note"], strict=True):
        if pd.isna(value):
            axes.text(
                *(0.5, place, reason(note)),
                transform=axes.get_yaxis_transform(),
                size=5.5,
                color=GREY,
                ha="center",
                va="center",
                bbox={"color": "white", "pad": 0.5},
                in_layout=False,
            )
        elif CONSTANT in note:
            axes.text(value + 6, place, "constant", size=5.5, color=GREY, va="center")
    axes.set_yticks(places, list(labels.values()))
    axes.set(ylim=(len(rows) - 0.5, -0.5), title=subject_title(subject, style))
