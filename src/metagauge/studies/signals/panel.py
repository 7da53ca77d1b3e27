"""The models side by side, each signal on the items where all of them have it."""

from collections.abc import Iterator

from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import SHARED, Slice
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.signals.differences.rows import difference_rows
from metagauge.studies.signals.metrics import measured
from metagauge.studies.signals.names import asked_signals
from metagauge.studies.signals.scores import signals_of
from metagauge.studies.signals.settings import Settings


def panel_rows(panel: CrossModelData[Settings]) -> list[Row]:
    return [*_shared_rows(panel), *difference_rows(panel)]


def _shared_rows(panel: CrossModelData[Settings]) -> Iterator[Row]:
    """A confidence that could not be read takes its trial from `stated` alone."""
    settings = panel.analysis.settings
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    main = panel.trials[panel.trials["condition"] == settings.wordings[0].name]
    for origin, names in panel.by_origin().items():
        if len(names) < 2:
            continue
        own = {name: main[main["model"] == name] for name in names}
        signals = {name: signals_of(part, settings.methods) for name, part in own.items()}
        for method in asked_signals(settings.methods):
            marked = main[main["model"].isin(names)].assign(status="unparsed")
            for name, part in own.items():
                marked.loc[part.index[signals[name][method].known], "status"] = "ok"
                marked.loc[part.index[part["status"].eq("failed")], "status"] = "failed"
            for name, common in panel.on_shared_items(names, marked).items():
                inside = own[name].index.isin(common.index)
                signal = signals[name][method].among(inside)
                found = measured(own[name][inside], signal, resampling, ("auroc2",))
                yield from rows_for(origin, name, rows_of(found, Slice(method=method) | SHARED))
