"""From one calibration score to the other, step by step, and what chance does to the gap."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from metagauge.core.catalogue import explained
from metagauge.core.estimate import Estimate
from metagauge.core.wording import figure
from metagauge.plotting import style as look
from metagauge.plotting.fonts import LINE, line_count, wrapped
from metagauge.plotting.marks import CHANCE, dot, name_lines, remark, say_undefined
from metagauge.plotting.pages import line_pages, paged, usable_height
from metagauge.plotting.style import FigureResult, Look, NothingToDrawError, Style
from metagauge.sources.atlas import CREDIT
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.probe.profiles import configured, forms_remark
from metagauge.studies.probe.published import ATLAS, CHANCE_METRICS, DRAWS
from metagauge.studies.probe.reconstruction import (
    CONFIDENCES,
    CORRECT,
    FLASH,
    PUBLISHED_GAP,
    PUBLISHED_T4,
)
from metagauge.studies.probe.report import CATALOGUE
from metagauge.studies.probe.scores import T4_PARTS

Scores = Mapping[str, Estimate]
RECONSTRUCTION = ("reconstructed", FLASH)
STEPS = {
    "t1_cc": ("Confidence\ncalibration score", "#444444"),
    "up_to_100": ("The other score\nstarts from 100", "#C8C8C8"),
    "brier_loss": ("Lost: confidence\nmisses the outcome", look.PURPLE),
    "flat_penalty": ("Lost: confidences\nhardly vary", look.ORANGE),
    "narrow_penalty": ("Lost: confidences\nspan a narrow range", "#F5D999"),
    "t4_cr": ("Calibration\nrange score", look.GREEN),
}
"""Each step in words, and its colour."""
_FIRST_SCORE = dot("D", look.BLACK, mfc="white", ms=3.5)
_BIN_POINTS, _MODEL_INCHES, _MOST_BESIDE = 4, 0.22, 6


def flash_decomposition(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = inputs.metrics.select(("t1_cc", *T4_PARTS))
    asked = {(r.origin, r.model) for r in rows.select("t4_cr") if r.estimate.note != "not asked"}
    scores = {
        (origin, model): rows.select(origin=origin, model=model).by("metric")
        for origin, model in (RECONSTRUCTION, *configured(inputs))
        if (origin, model) in asked
    }
    if not scores:
        raise NothingToDrawError("the task of calibration range was not asked.")
    data = [steps(own).assign(origin=o, model=model) for (o, model), own in scores.items()]
    flash = scores.pop(RECONSTRUCTION, None)
    models = {model: own for (_, model), own in scores.items()}
    draws = inputs.tables.get(DRAWS) if flash else None
    names = [wrapped(style.label(model), 1.1) for model in models]
    for_models = len(names) * max(_MODEL_INCHES, LINE * line_count(*names) + 0.03) + 0.3
    panels = _first_page(style, draws is not None, for_models * bool(names)) if flash else {}

    caption, key = [], dict[str, Look]()
    if flash:
        _waterfall(panels["steps"], data[0])
        data.append(_confidences(panels["twelve"]))
        caption.append(_flash_caption(_rounded(data[0]).set_axis(data[0]["step"])))
    if draws is not None:
        chance = inputs.metrics.select(CHANCE_METRICS, ATLAS).by("metric")
        data.append(_chance(panels["chance"], draws["gap"].dropna()))
        caption.append(_chance_caption(chance, draws["gap"]))
    if models:
        lists = [(panels["models"], list(models))] if "models" in panels else []
        if lists:
            name_lines([panels["models"]], names)
        else:
            pages = line_pages(style, {"": list(models)}, [""], _MODEL_INCHES)
            lists = [(page.panels[0], page.keys) for page in pages]
        for number, (axes, keys) in enumerate(lists):
            _models(axes, [models[model] for model in keys], style)
            panels[f"models {number}"] = axes
        parts = ("t4_cr", "narrow_penalty", "flat_penalty", "brier_loss")
        key = {_lower(STEPS["t1_cc"][0]): _FIRST_SCORE}
        key |= {_lower(STEPS[step][0]): dot("s", STEPS[step][1], ms=5) for step in parts}
        caption.append(
            "The measured models had this project's items. Their bars stop at 0, and lines are"
            f" 95% intervals.{forms_remark(inputs, style)}"
        )
    caption.append(
        f"{explained(('t1_cc', 't4_cr', 'brier'), CATALOGUE)} The two scores are different"
        " functions, so the steps are only arithmetic. The penalties' constants are ours."
    )
    table = pd.concat(data, ignore_index=True)
    first = ["origin", "model", "step"]
    table = table[[*first, *table.columns.drop(first)]]
    title = "Why do one model's two calibration scores differ?"
    if flash:
        title = "Being sure of every answer, right or wrong, can pull two calibration scores apart"
    return paged(panels.values(), title, table, " ".join(caption), key)


def steps(scores: Scores) -> pd.DataFrame:
    """Where each bar starts and ends, from one subject's scores."""
    t1, t4, base, flat, narrow = (scores[name].value for name in ("t1_cc", *T4_PARTS[:4]))
    levels = [0, t1, 100, base, base - flat, base - flat - narrow]
    frame = pd.DataFrame(
        {"step": list(STEPS), "start": [*levels[:-1], 0], "end": [*levels[1:], t4]}
    )
    bounds = {n: (e.ci_low, e.ci_high) for n, e in scores.items() if n in STEPS}
    ends = pd.DataFrame(bounds, index=["ci_low", "ci_high"]).T
    return frame.assign(change=frame["end"] - frame["start"]).join(ends, on="step")


def _rounded(bars: pd.DataFrame) -> "pd.Series[float]":
    """The steps between the rounded levels, which add up as rounded steps might not."""
    return bars["end"].round() - bars["start"].round()


def _lower(label: str) -> str:
    return label.replace("\n", " ").lower()


def _first_page(style: Style, with_chance: bool, for_models: float) -> dict[str, Axes]:
    """The measured models join it if they are few, and else continue on the next page."""
    rows = {"steps": 2.0, "twelve": 0.8} | ({"chance": 0.8} if with_chance else {})
    if style.wide:
        mosaic = [["steps", name] for name in list(rows)[1:]]
        heights = [1.9 / len(mosaic)] * len(mosaic)
    else:
        mosaic, heights = [[name] for name in rows], list(rows.values())
    spent = sum(heights) + 0.58 * len(heights)
    if 0 < for_models <= min(usable_height(style) - spent - 0.7, 0.3 * _MOST_BESIDE):
        mosaic.append(["models"] * len(mosaic[0]))
        heights.append(for_models - 0.25)
    page = style.figure(sum(heights) + 0.58 * len(heights))
    return page.subplot_mosaic(mosaic, height_ratios=heights)  # type: ignore[arg-type]


def _waterfall(axes: Axes, bars: pd.DataFrame) -> None:
    places = np.arange(len(bars))
    name_lines([axes], [*(label for label, _ in STEPS.values()), ""])
    fitted = round(bars["end"].iloc[-1]) == PUBLISHED_T4
    how = f"to fit the published {PUBLISHED_T4}" if fitted else "with other constants"
    axes.set(
        title=f"{FLASH}, reconstructed\n{how}", xlim=(0, 104), xlabel="Points", xticks=(0, 50, 100)
    )
    axes.barh(places, bars["change"], 0.62, bars["start"], color=[c for _, c in STEPS.values()])
    axes.vlines(bars["end"][:-1], places[:-1] - 0.31, places[1:] + 0.31, look.GREY, lw=0.5)
    steps = zip(bars["start"], bars["end"], _rounded(bars), strict=True)
    for place, (start, end, step) in enumerate(steps):
        if start == 0:
            axes.text(end - 2, place, f"{end:.0f}", color="white", ha="right", va="center")
        else:
            change = f"{'+' * (step > 0)}{figure(step, 'count')}"
            axes.text(min(start, end) - 2, place, change, ha="right", va="center")
    first, last, level = bars["end"].iloc[0], bars["end"].iloc[-1], len(bars) - 0.35
    axes.vlines([first, last], [0, len(bars) - 1], level + 0.2, look.BLACK, ":", lw=0.7, zorder=0.5)
    arrow = {"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0, "lw": 0.9}
    axes.annotate("", (first, level), (last, level), arrowprops=arrow)
    gap = f"{figure(round(first) - round(last), 'count')}-point gap"
    axes.text((first + last) / 2, level + 0.2, gap, ha="center", va="top", size="large")


def _confidences(axes: Axes) -> pd.DataFrame:
    places, right = np.arange(len(CONFIDENCES)), sum(CORRECT)
    axes.bar(places, CONFIDENCES, 0.85, color=[look.RIGHT if c else look.WRONG for c in CORRECT])
    for place, confidence in enumerate(CONFIDENCES):
        remark(axes, place, confidence - 4, str(confidence), color="white", rotation=90, va="top")
    groups = [(right - 1) / 2, (right + len(places) - 1) / 2]
    axes.set_xticks(groups, [f"{right} right answers", f"{len(places) - right} wrong"])
    axes.tick_params(axis="x", length=0)
    title = "The cause: twelve confidences,\nalmost all the same"
    axes.set(title=title, ylabel="Confidence", ylim=(0, 100), xlim=(-0.6, len(places) - 0.4))
    answers = {"step": "answer", "confidence": CONFIDENCES, "correct": CORRECT}
    return pd.DataFrame(answers).assign(origin=RECONSTRUCTION[0], model=FLASH)


def _models(axes: Axes, models: Sequence[Scores], style: Style) -> None:
    """A bar from 0 to 100 for each: the score that is left, and what was lost."""
    axes.set(xlim=(0, 112 if style.wide else 132), xticks=(0, 50, 100), xlabel="Points")
    axes.set_title("The measured models")
    axes.spines["bottom"].set_bounds(0, 100)
    for place, scores in enumerate(models):
        first, last = scores["t1_cc"], scores["t4_cr"]
        if not last.defined:
            say_undefined(axes, 50, place, last.note)
            continue
        bars = steps(scores)[2:]
        starts, ends = (bars[side].clip(lower=0) for side in ("start", "end"))
        axes.barh(place, ends - starts, 0.7, starts, color=[STEPS[s][1] for s in bars["step"]])
        lows, highs = (first.ci_low, last.ci_low), (first.ci_high, last.ci_high)
        axes.hlines((place - 0.14, place + 0.18), lows, highs, look.BLACK, linewidth=0.6)
        axes.plot(first.value, place - 0.14, **_FIRST_SCORE)
        if first.defined:
            gap = f"gap {figure(round(first.value - last.value), 'count')}"
            remark(axes, 102, place, gap, ha="left", color="black")
        else:
            say_undefined(axes, 102, place, first.note if style.wide else "", ha="left")


def _chance(axes: Axes, gaps: "pd.Series[float]") -> pd.DataFrame:
    edges = np.arange(-100, 101, _BIN_POINTS)
    counts, _ = np.histogram(gaps, edges)
    shares = counts / max(1, counts.sum())
    axes.stairs(shares, edges, fill=True, color="0.72")
    axes.axvline(0, **CHANCE | {"zorder": 2})
    for side in (-PUBLISHED_GAP, PUBLISHED_GAP):
        axes.axvline(side, color=look.BLACK)
    mark = f"{gaps.abs().ge(PUBLISHED_GAP).sum()} of\n{len(gaps):,}\nreach\n±{PUBLISHED_GAP}"
    place: Look = {"transform": axes.get_xaxis_transform(), "va": "top", "ha": "left"}
    remark(axes, PUBLISHED_GAP + 3, 0.98, mark, color="black", **place)
    axes.set(
        title="Gaps by chance alone\n(published replies, other items)",
        xlabel="Gap (points)",
        ylabel="Draws",
        xlim=(min(-60, gaps.min() - _BIN_POINTS), 85),
        xticks=(-PUBLISHED_GAP, 0, PUBLISHED_GAP),
    )
    axes.locator_params(axis="y", nbins=3, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    bins = {"step": "chance_gap", "start": edges[:-1], "end": edges[1:], "share": shares}
    return pd.DataFrame(bins).assign(origin="published", model=FLASH)


def _flash_caption(change: "pd.Series[float]") -> str:
    penalties = change["flat_penalty"] + change["narrow_penalty"]
    return (
        f"{FLASH} scores {change['t1_cc']:.0f} on confidence calibration, as published (Oliveira,"
        f" arXiv 2605.09844), and {change['t4_cr']:.0f} on calibration range in our reconstruction."
        " This is no replication: the paper's trials and constants are not public, and our default"
        f" constants were fitted to its {PUBLISHED_T4}, taking the 95 to go with a wrong answer."
        f" In whole points, {-change['brier_loss']:.0f} are lost to the Brier score and"
        f" {abs(penalties):.0f} to two penalties."
    )


def _chance_caption(found: Scores, gaps: "pd.Series[float]") -> str:
    value, gap = {name: each.value for name, each in found.items()}, found["chance_gap"]
    return (
        f"The histogram shows the gap in {found['chance_no_error_rate'].n:,} random draws of 24 and"
        f" 12 of the model's {value['replies']:,.0f} replies to the MMLU benchmark, which are other"
        f" items than the paper's. {value['chance_no_error_rate']:.1%} of draws have no error, and"
        f" so no first score. Of the rest, 95% lie from {figure(gap.ci_low, 'count')} to"
        f" {figure(gap.ci_high, 'count')}, with {gaps.ge(PUBLISHED_GAP).sum()} at {PUBLISHED_GAP}"
        f" or more and {gaps.le(-PUBLISHED_GAP).sum()} as far below 0. {CREDIT}"
    )
