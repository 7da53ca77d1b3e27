# items -> ask (through the store) -> trials -> metrics -> figures, tables, report

import re
import sys
from functools import partial

from snakemake.utils import min_version

from metagauge.errors import user_errors_shown
from metagauge.pipeline import layout
from metagauge.pipeline.closing import Closing
from metagauge.pipeline.locks import clear_stale_locks
from metagauge.pipeline.wiring import Wiring, check_config_files
from metagauge.studies.contract import all_studies

min_version("9.13")

with user_errors_shown():
    check_config_files(workflow.overwrite_configfiles)

if layout.CONFIG.exists():

    configfile: layout.CONFIG


with user_errors_shown():
    wiring = Wiring(config, workflow.overwrite_configfiles)

closing = Closing(wiring.config)
if workflow.is_main_process:
    clear_stale_locks()
for resource in wiring.turns():
    workflow.register_resource(resource, 1)


report: "workflow/report/workflow.rst"


wildcard_constraints:
    model="|".join(map(re.escape, wiring.config.models)),
    study="|".join(wiring.config.studies),
    source="[a-z0-9]+",


# Not in targets.smk, because Snakemake forgets a default target that an included file sets.
rule all:
    default_target: True
    input:
        layout.REPORT,
        wiring.paths(layout.MODEL_REPORT),
        wiring.all_figure_files(),
        wiring.all_table_files(),


include: "workflow/rules/targets.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/items.smk"
include: "workflow/rules/query.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/validation.smk"


onsuccess:
    lines, complete = closing.after_success()
    print(lines, file=sys.stderr)
    if not complete:
        sys.exit(1)


onerror:
    print(closing.after_failure(), file=sys.stderr)
