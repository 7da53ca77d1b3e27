"""What the study makes."""

from functools import partial

from metagauge.core.lazy import lazy_in
from metagauge.core.study import FigureSpec, Study
from metagauge.studies.signals.names import WORDS
from metagauge.studies.signals.responses import RESPONSES
from metagauge.studies.signals.settings import Settings

lazy = lazy_in(__package__)
STUDY = Study(
    title="Confidence Signals",
    settings=Settings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics:model_rows"),
    responses=RESPONSES,
    model_files={
        f"router-{name}.json": partial(lazy("profiles:profile_json"), name) for name in WORDS
    },
    panel_rows=lazy("panel:panel_rows"),
    figures={
        "signals_compared": FigureSpec(lazy("figure:signals_compared")),
        "signal_differences": FigureSpec(
            lazy("differences.figure:signal_differences"), per_model=False
        ),
    },
    tables={"signal_differences": lazy("differences.table:signal_differences")},
    report=lazy("report:report"),
    methods=lazy("methods:methods"),
)
