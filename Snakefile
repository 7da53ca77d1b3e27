# items -> ask (through the store) -> trials -> metrics -> figures, tables, report

import gc
import re
import sys
from functools import partial

from snakemake.utils import min_version

from metagauge.errors import user_errors_shown
from metagauge.core import layout
from metagauge.pipeline.preflight import preflight
from metagauge.pipeline.run_summary import VERDICTS, RunSummary
from metagauge.pipeline.stale import remove_stale_for_workflow
from metagauge.pipeline.stamp import outdate_python_run
from metagauge.workflow.fingerprint import contents
from metagauge.pipeline.lifeline import hold_lifeline
from metagauge.pipeline.locks import clear_stale_locks
from metagauge.workflow.rule_inputs import METRICS, RuleInputs, check_config_files
from metagauge.workflow.terminal import Terminal
from metagauge.workflow.workers import drop_rate_limit, work
from metagauge.core.study import STUDIES

min_version("9.13")

# Planning makes many objects that live on, and searching them for garbage would slow every run.
gc.freeze()
gc.set_threshold(50_000)

with user_errors_shown():
    check_config_files(workflow.overwrite_configfiles)

if layout.CONFIG.exists():

    configfile: layout.CONFIG


with user_errors_shown():
    inputs = RuleInputs(config, workflow.overwrite_configfiles)

summary = RunSummary(inputs.config)
terminal = Terminal(workflow, summary)
if workflow.is_main_process:
    terminal.watch()
    clear_stale_locks()
    if "--immediate-submit" not in sys.argv:  # such a run ends before its jobs
        hold_lifeline()
    outdate_python_run()
for resource, limit in inputs.turn_limits().items():
    workflow.register_resource(resource, limit)


report: "workflow/report/workflow.rst"


wildcard_constraints:
    model="|".join(map(re.escape, inputs.config.models)),
    study="|".join(map(re.escape, inputs.config.studies)),
    source=r"\w+",


# Not in targets.smk, because Snakemake forgets a default target that an included file sets.
rule all:
    default_target: True
    input:
        layout.REPORT,
        VERDICTS,
        layout.PAPER,
        inputs.paths(layout.MODEL_REPORT),
        inputs.all_figure_files(),
        inputs.all_table_files(),


include: "workflow/rules/targets.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/items.smk"
include: "workflow/rules/query.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/metrics.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/validation.smk"


onstart:
    with user_errors_shown():
        preflight(inputs.config)
        for notice in inputs.config.notices():
            print(notice, file=sys.stderr)
    remove_stale_for_workflow(inputs.config)
    drop_rate_limit(workflow.scheduler)


onsuccess:
    lines, complete = summary.after_success(terminal.has_report())
    print(lines, file=sys.stderr)
    if not complete:
        sys.exit(1)


onerror:
    print(summary.after_failure(), file=sys.stderr)
