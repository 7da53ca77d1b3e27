"""Metrics against model size, by family: the headline figure, and one for each study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from metagauge.config.mistakes import suggestion
from metagauge.core.catalogue import Metric
from metagauge.core.caveat import MARK, PREFIX
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import MetricTable
from metagauge.core.slice import Slice
from metagauge.core.study_report import Measure, StudyReport
from metagauge.core.wording import listed
from metagauge.errors import UserError
from metagauge.measures.approximation import summary_metrics, unless_approximate
from metagauge.plotting.marks import CHANCE, IDEAL, dot, fit, points
from metagauge.plotting.pages import paged, panel_pages
from metagauge.plotting.style import MARKERS, PALETTE, FigureResult, Look, NothingToDrawError, Style

Sizes = Mapping[tuple[str, str], tuple[str, float]]
"""By origin and model, its family and its number of parameters."""
Series = tuple[str, str]
"""An origin and a family. A line never joins two origins."""

HEADLINE_TITLE = "Does metacognition grow with model size?"
_FEWEST_PANELS, _MOST_PANELS = 4, 6
_BEST = {"percent": 1.0, "points": 100.0}


class Panel(NamedTuple):
    study: str
    measure: Measure


def comparable(
    metrics: MetricTable, reports: Mapping[str, StudyReport], sizes: Sizes
) -> MetricTable:
    """The rows of models of known size that may share an axis."""
    return MetricTable(
        row
        for row in metrics
        if (row.origin, row.model) in sizes
        and not (row.origin == "published" and row.metric in reports[row.study].unlike_published)
    )


def all_panels(metrics: MetricTable, reports: Mapping[str, StudyReport]) -> list[Panel]:
    """Those that the studies offer, and that have rows."""
    panels = []
    for study, report in reports.items():
        for metric, where in (*report.headline, *report.scaling):
            if rows := metrics.select(metric, where, study=study):
                names = summary_metrics([metric], rows)
                panels += [Panel(study, Measure(name, where)) for name in names]
    return list(dict.fromkeys(panels))


def with_a_curve(panels: Sequence[Panel], metrics: MetricTable, sizes: Sizes) -> list[Panel]:
    """Those in which some family has two sizes, since no other can show growth."""

    def has_curve(panel: Panel) -> bool:
        rows = metrics.select(*panel.measure, study=panel.study)
        places = {(row.origin, *sizes[row.origin, row.model]) for row in rows}
        return len({place[:2] for place in places}) < len(places)

    return list(filter(has_curve, panels))


def headline_panels(offered: Sequence[Panel], reports: Mapping[str, StudyReport]) -> list[Panel]:
    """The studies' headline measures, taken in turns, and with few studies some of the others."""
    by_study = [
        [Panel(study, measure) for measure in report.headline or report.scaling[:1]]
        for study, report in reports.items()
    ]
    chosen = [p for turn in zip_longest(*by_study) for p in turn if p in offered][:_MOST_PANELS]
    others = [panel for panel in offered if panel not in chosen]
    chosen += others[: max(0, _FEWEST_PANELS - len(chosen))]
    return [panel for panel in offered if panel in chosen]


def named_panel(text: str, metrics: MetricTable, offered: Sequence[Panel]) -> Panel:
    """From `study.metric`, or `study.metric slice`. Without a slice it is the study's usual one."""
    name, _, where = text.strip().partition(" ")
    study, _, metric = name.partition(".")
    known = {f"{row.study}.{row.metric}" for row in metrics}
    if name not in known:
        raise UserError(f"figures.scaling: there is no metric `{name}`. {suggestion(name, known)}")
    slices = [row.slice for row in metrics if (row.study, row.metric) == (study, metric)]
    usual = [p.measure.where for p in offered if (p.study, p.measure.metric) == (study, metric)]
    wanted = Slice.parse(where.strip()) if where else [*usual, min(slices, key=len)][0]
    if wanted not in slices:
        others = suggestion(where, dict.fromkeys(map(str, slices)))
        raise UserError(f"figures.scaling: `{name}` has no slice `{where}`. {others}")
    return Panel(study, Measure(metric, wanted))


def scaling_curves(
    metrics: MetricTable,
    reports: Mapping[str, StudyReport],
    sizes: Sizes,
    style: Style,
    panels: Sequence[Panel],
    title: str = HEADLINE_TITLE,
) -> FigureResult:
    """`metrics` holds the models of known size."""
    if not sizes:
        raise NothingToDrawError("no model has both `family` and `parameters` in the config.")
    if not panels:
        raise NothingToDrawError("the models of known size have no results that belong here.")
    shown = [_rows(metrics, panel, sizes) for panel in panels]
    data = pd.concat(shown, ignore_index=True)
    families = Counter((origin, family) for (origin, _), (family, _) in sizes.items())
    # Ours in the config's order and lone models last, so that adding one recolours no curve.
    series = sorted(families, key=lambda s: (families[s] == 1, s if s[0] == "published" else ()))
    looks = {pair: _look(pair[0], place) for place, pair in enumerate(series)}
    drawn = set(zip(data["origin"], data["family"], strict=True))
    mixed = len(set(data["origin"])) > 1
    key = {
        f"{family} ({origin})" if mixed and origin != "queried" else family: look
        for (origin, family), look in looks.items()
        if (origin, family) in drawn
    }
    several = len({panel.study for panel in panels}) > 1
    described = [reports[study].metric(measure.metric) for study, measure in panels]
    titles = [
        _title(metric, reports[study], measure.where, several)
        for metric, (study, measure) in zip(described, panels, strict=True)
    ]
    all_axes = panel_pages(
        style,
        titles,
        1.25 if len(panels) <= _MOST_PANELS and style.room >= 3 else 0.8,
        least=1.42,
        labels=("Parameters", ""),
        alike=(True, False),
    )
    for axes, rows, metric in zip(all_axes, shown, described, strict=True):
        _size_axis(axes, data["parameters"])
        key |= _value_axis(axes, rows, metric)
        for (origin, family), look in looks.items():
            own = rows[rows["origin"].eq(origin) & rows["family"].eq(family)]
            if len(own):
                _curve(axes, own, look)
    caption = _caption(data, described, style)
    lone = [pair for pair in series if families[pair] == 1 and pair not in drawn]
    left_out = [family for origin, family in lone if origin != "published"]
    if left_out and title == HEADLINE_TITLE:
        caption += f" Not drawn, with one size and none of these measures: {listed(left_out)}."
    for (study, measure), metric in zip(panels, described, strict=True):
        why = reports[study].unlike_published.get(measure.metric)
        if why and "published" in set(data["origin"]):
            caption += f" {metric.name} has no published points: {why}, which is another quantity."
    return paged(all_axes, title, data, caption, key)


def _rows(metrics: MetricTable, panel: Panel, sizes: Sizes) -> pd.DataFrame:
    rows = list(metrics.select(*panel.measure, study=panel.study))
    frame = MetricTable(r._replace(estimate=unless_approximate(r.estimate)) for r in rows).frame()
    own = (sizes[row.origin, row.model] for row in rows)
    frame["family"], frame["parameters"] = zip(*own, strict=True)
    return frame.sort_values("parameters", kind="stable")


def _title(metric: Metric, report: StudyReport, where: Slice, with_study: bool) -> str:
    about = ", ".join(filter(None, (report.short * with_study, report.in_words(where))))
    return f"{metric.name}\n({about})" if about else metric.name


def _look(origin: str, place: int) -> Look:
    look = dot(MARKERS[place % len(MARKERS)], PALETTE[place % len(PALETTE)], linestyle="-")
    return look | {"markerfacecolor": "white", "linewidth": 0.7} if origin == "published" else look


def _size_axis(axes: Axes, sizes: "pd.Series[float]") -> None:
    smallest, largest = sizes.min() / 1.7, sizes.max() * 1.7
    axes.set(xscale="log", xlim=(smallest, largest))
    steps = (1,) if largest / smallest > 60 else (1, 3) if largest / smallest > 8 else (1, 2, 5)
    axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=6))
    axes.xaxis.set_major_formatter(lambda count, _: _abbreviated(count))
    axes.xaxis.set_minor_locator(NullLocator())


def _value_axis(axes: Axes, rows: pd.DataFrame, metric: Metric) -> dict[str, Look]:
    """Draws chance or, without one, the ideal. Returns its entry in the legend."""
    best = {"lower": 0.0, "higher": _BEST.get(metric.unit, 1.0)}.get(metric.better or "")
    level, name, look = metric.chance, "chance", CHANCE
    if level is None:
        level, name, look = best, "ideal", IDEAL
    fit(axes, "y", rows, *([] if level is None else [level]))
    if metric.unit == "percent":
        axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")
    unit = metric.unit if metric.unit in ("points", "bits") else ""
    direction = f"{metric.better} is better" if metric.better else ""
    axes.set_ylabel(", ".join(filter(None, (unit, direction))), size="small", labelpad=2)
    if level is None:
        return {}
    axes.axhline(level, **look)
    return {name: look}


def _curve(axes: Axes, rows: pd.DataFrame, look: Look) -> None:
    points(axes, rows["parameters"], rows, **look)
    warned = rows[rows["note"].str.contains(PREFIX, regex=False) & rows["value"].notna()]
    for place in zip(warned["parameters"], warned["value"], strict=True):
        axes.annotate(MARK, place, (2.5, 1), textcoords="offset points", size="small")


def _abbreviated(count: float) -> str:
    for unit, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")):
        if count >= unit:
            return f"{count / unit:g}{letter}"
    return f"{count:g}"


def _caption(data: pd.DataFrame, metrics: Sequence[Metric], style: Style) -> str:
    parts = ["Bars are 95% intervals. A line joins the models of one family, and is no fit."]
    published = data[data["origin"].eq("published")]
    if len(published):
        parts.append(
            "Open markers are published data on other items and prompts: compare trends only."
        )
    parts += [metric.explanation for metric in metrics]
    if bare := [metric.name for metric in metrics if metric.chance is None and not metric.better]:
        parts.append(f"No level is chance or ideal for {listed(map(str.lower, bare))}.")
    noted = published[published["value"].notna() & published["note"].ne("")]
    pairs = zip(noted["note"], map(style.label, noted["model"]), strict=True)
    by_remark = grouped(dict.fromkeys(pairs))
    parts += [f"{', '.join(models)}: {note}." for note, models in by_remark.items()]
    return " ".join(dict.fromkeys(filter(None, parts)))
