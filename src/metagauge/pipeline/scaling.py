"""Draw `scaling_curves`, the one figure that spans the studies."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core.layout import FIGURES
from metagauge.core.study import all_studies
from metagauge.pipeline.figures import shown, style_of
from metagauge.pipeline.metrics import read_metrics
from metagauge.pipeline.published import read_published
from metagauge.plotting.saving import save_figure
from metagauge.report.scaling import scaling_curves


def draw_scaling(config: Config, metrics: Iterable[str], published: Iterable[str]) -> None:
    reanalyses = [read_published(folder, tables=False) for folder in published]
    table = pd.concat([read_metrics(metrics), *(r.metrics for r in reanalyses)], ignore_index=True)
    sizes = {("published", model): size for r in reanalyses for model, size in r.sizes.items()}
    for name in config.general.figures.models or config.models:
        model = config.models[name]
        if model.family and model.parameters:
            sizes[model.origin, name] = (model.family, model.parameters)
    panels = [(study, *pair) for study in config.studies for pair in all_studies()[study].scaling]
    style = style_of(config)
    draw = partial(scaling_curves, shown(config, table), panels, sizes, style)
    save_figure(draw, Path(FIGURES, "scaling_curves"), config.general.figures.formats, style)
