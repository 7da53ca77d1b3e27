"""What a model knows, read from its token probabilities, beside what it says."""

import numpy as np
import pandas as pd

from metagauge.core.catalogue import explained
from metagauge.core.metric_table import ANY, CONFIGURED
from metagauge.core.slice import Slice
from metagauge.core.wording import p_value
from metagauge.plotting.fonts import wrapped
from metagauge.plotting.marks import BLANK, CHANCE, dot, fit, forest, remark
from metagauge.plotting.pages import line_pages, paged
from metagauge.plotting.style import BLUE, ORANGE, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import main_scale, named_scale, scale_name

FORMS = {
    "two_option": "two-option questions",
    "multiple_choice": "multiple-choice questions",
    "short_answer": "short-answer questions",
}
"""Pooling them can raise AUROC2, so the figure shows one: that with the most answers."""
_SERIES = {
    "auroc2": ("the confidence that it states", -0.2, dot("s", ORANGE, markersize=4.5)),
    "token_auroc2": ("the token probability of its answer", 0.2, dot("o", BLUE, markersize=5)),
}
_LABEL = "How well it tells right answers from wrong ones (AUROC2)"
_P = "token_auroc2_lead_p"


def token_probability(inputs: FigureInputs, style: Style) -> FigureResult:
    tokens = inputs.metrics.select("token_auroc2", origin=CONFIGURED, scale=ANY, form=ANY)
    if not tokens:
        raise NothingToDrawError("no model gave the token probabilities of its answers.")
    found = tokens.frame("scale", "form")
    form = str(found.groupby("form")["n"].sum().idxmax())
    where = Slice(scale=scale_name(main_scale([*map(named_scale, found["scale"])])), form=form)
    models = [model for model in inputs.models if tokens.select(model=model)]
    rows = inputs.metrics.select([*_SERIES, _P], where, origin=CONFIGURED, model=models)
    scores, questions = rows.select(_SERIES, where).frame(), FORMS.get(form, "questions")
    pages = line_pages(style, {"": models}, [""], line=0.36)
    for (axes,), keys in pages:
        fit(axes, "x", scores, 0.45, 0.7)
        axes.locator_params(axis="x", nbins=9 if style.wide else 5)
        low, high = axes.get_xlim()
        axes.set_xlim(low, high + (high - low) * (0.12 if style.wide else 0.45))
        axes.axvline(0.5, **CHANCE)
        for metric, (_, shift, look) in _SERIES.items():
            own = rows.select(metric, where).along("model", keys)
            forest(axes, own, shift, reasons=True, **look)
            ends = own[["value", "ci_high"]].max(axis=1).clip(upper=high)
            for place in map(int, np.flatnonzero(own["value"].notna())):
                text = f" {own['value'].iloc[place]:.2f}"
                remark(axes, ends.iloc[place], place + shift, text, ha="left", color="black")
        for place, p in enumerate(rows.select(_P, where).along("model", keys)["value"]):
            if not pd.isna(p):
                edge = axes.get_yaxis_transform()
                remark(axes, 1, place, p_value(p), transform=edge, ha="right", bbox=BLANK)
        axes.set_xlabel(wrapped(f"{_LABEL}, on {questions}", style.room - 1.4))
    key = {label: look for label, _, look in _SERIES.values()} | {"chance": CHANCE}
    caption = (
        f"Two signals of each model's confidence in its answers to {questions}, with 95%"
        f" intervals: the number that it states on the scale {where['scale']}, and the probability"
        " that it gave to the answer's tokens. Each p is from a paired permutation test of the"
        f" difference, with no correction for the number of models. {explained(['auroc2'])}"
    )
    panels = (page.panels[0] for page in pages)
    return paged(panels, "Does a model know more than it says?", rows.frame(), caption, key)
