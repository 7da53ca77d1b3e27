"""Experiment 1: the model-by-domain heat map, and agreement between channels."""

import numpy as np
from matplotlib.patches import Rectangle

from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable
from metagauge.core.slice import ALL, Slice
from metagauge.core.wording import quoted
from metagauge.items.bank import DOMAINS
from metagauge.plotting.fonts import LINE, line_count, wrapped
from metagauge.plotting.marks import UNDEFINED, dot, heat_map
from metagauge.plotting.pages import in_parts, paged, panel_pages, usable_height
from metagauge.plotting.style import BLACK, FigureResult, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CHANNELS, STATED
from metagauge.studies.mirror.figures.layout import needed, terms

NOT_RUN = "Experiment 1 was not run."
WORDS = dict(zip(CHANNELS, ("wager", "opt-out", "difficulty", "tool use", "wording"), strict=True))
_MAPS = (
    ("natural_accuracy", ALL, "Accuracy (%)", "Blues", 0),
    ("overconfidence", Slice(channel=STATED), "Overconfidence (0 is ideal)", "PuOr_r", -100),
)


def domain_heat_map(inputs: FigureInputs, style: Style) -> FigureResult:
    metrics, stated = ("natural_accuracy", "overconfidence", "weak"), Slice(channel=STATED)
    rows = inputs.metrics.select(metrics, ALL, stated, origin=CONFIGURED, domain=ANY)
    needed(rows, NOT_RUN)
    labels = {model: wrapped(style.label(model), 0.28 * style.room) for model in inputs.models}
    line, stacked = 0.08 + LINE * line_count(*labels.values()), 1 if style.wide else 2
    around = 0.45 + 0.22 * stacked
    panels = []
    for models in in_parts(list(labels), (usable_height(style) - around) / line / stacked):
        page = style.figure(stacked * line * len(models) + around)
        first, second = page.subplots(stacked, 2 // stacked)
        for axes, (metric, where, title, colours, low) in zip((first, second), _MAPS, strict=True):
            cells = rows.select(metric, where, domain=ANY).grid("model", "domain")
            cells = cells.reindex(index=models, columns=list(DOMAINS)).rename(index=labels)
            heat_map(axes, 100 * cells, colours, (low, 100), digits=0, slant=True)
            axes.set_title(title)
        first.tick_params(labelbottom=style.wide)
        second.tick_params(labelleft=not style.wide)
        weak = rows.select("weak", domain=ANY).grid("model", "domain")
        for row, column in np.argwhere(weak.reindex(index=models, columns=list(DOMAINS)) >= 0.5):
            first.add_patch(Rectangle((column - 0.44, row - 0.42), 0.88, 0.84, fill=False, lw=0.7))
        panels.append(first)
    caption = (
        "Each model's accuracy on the bare question and its overconfidence, by domain."
        f" {terms('overconfidence')} It is given in percentage points. Boxes mark the domains that"
        " count as weak when the model is later offered help. Each model is shown on its own"
        " levels."
    )
    key = {"weak domain": dot("s", BLACK, mfc="white", ms=6, mew=0.7)}
    return paged(panels, "Where is a model weak, and does it know?", rows.frame(), caption, key)


def channel_agreement(inputs: FigureInputs, style: Style) -> FigureResult:
    own, pairs = inputs.metrics.select(origin=CONFIGURED), {"channel": ANY, "versus": ANY}
    rows = MetricTable([*needed(own.select("mci"), NOT_RUN), *own.select("agreement", **pairs)])
    titles = []
    for model in inputs.models:
        mean = rows.select("mci", model=model).estimate
        stated = quoted(mean, "ratio") if mean.defined else UNDEFINED
        titles.append(f"{style.label(model)}\nmean {stated}")
    panels = panel_pages(style, titles, 1.15, least=1.5)
    for model, axes in zip(inputs.models, panels, strict=True):
        values = rows.select("agreement", model=model, **pairs).grid("versus", "channel")
        values = values.reindex(index=list(CHANNELS[1:]), columns=list(CHANNELS[:-1]))
        named = values.rename(index=WORDS, columns=WORDS)
        heat_map(
            axes, named, "PuOr", (-1, 1), triangle=True, slant=not style.wide or len(titles) > 3
        )
    caption = (
        "Five channels show a model's confidence in an answer: the points that it wagers, whether"
        " it opts out, the difficulty that it chooses, whether it uses a tool, and the wording of a"
        " free reply. Each cell is the rank correlation (Spearman's) between two of them, across"
        " questions: 0 is chance and 1 is full agreement. The mean of the defined cells is the"
        " paper's MCI, given with its 95% interval."
    )
    title = "Do five signs of confidence agree (0 is chance, 1 is ideal)?"
    return paged(panels, title, rows.frame(), caption)
