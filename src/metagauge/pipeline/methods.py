"""Write `methods.md` and `references.bib`."""

import pandas as pd
import pyarrow.parquet as pq

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.levels import pilot_record
from metagauge.pipeline.metrics import all_metrics
from metagauge.pipeline.results import read_results
from metagauge.report.methods.document import methods_and_references
from metagauge.report.methods.inputs import TRIAL_COLUMNS, MethodsInputs


def write_methods(config: Config) -> None:
    files = (f for folder in config.paths(layout.TRIALS) for f in sorted(folder.glob("*.parquet")))
    parts = [pq.ParquetFile(file).read(TRIAL_COLUMNS).to_pandas() for file in files]
    pilots = {name: pilot_record(model) for name, model in config.models.items()}
    run = MethodsInputs(
        read_results(config, all_metrics(config)),
        pd.concat(parts, ignore_index=True),
        {
            (m, s): layout.record(layout.USAGE, model=m, study=s)["asked"]
            for m, s in config.branches
        },
        {name: pilot for name, pilot in pilots.items() if "scores" in pilot},
    )
    for name, text in zip(layout.PAPER, methods_and_references(run), strict=True):
        layout.output(name).write_text(text, encoding="utf-8", errors="replace", newline="")
