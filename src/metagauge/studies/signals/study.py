"""What the study makes."""

from metagauge.core.lazy import lazy_in
from metagauge.core.study import Study
from metagauge.studies.signals.settings import Settings

lazy = lazy_in(__package__)
STUDY = Study(
    title="Confidence Signals",
    settings=Settings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics:model_rows"),
)
