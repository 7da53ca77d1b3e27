"""Reading each input, whether it is a table or a harness's log."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from metagauge.analysis import harness_logs
from metagauge.analysis.columns import KNOWN_NAMES, roles_in
from metagauge.analysis.logged_replies import log_batch
from metagauge.analysis.options import Options
from metagauge.analysis.trials import Batch, batch_of
from metagauge.errors import UserError
from metagauge.files.table import UserTable
from metagauge.files.table_file import BINARY, ZIP, is_json, read_table, records_table
from metagauge.files.table_rows import delimited_table
from metagauge.files.text_file import first_bytes, json_values, read_text


def read_files(paths: Sequence[Path], options: Options) -> list[Batch]:
    """A file without a column of models is one model, named after the file."""
    for path in paths:
        first_bytes(path)  # A mistyped last name should not wait for the others to be read.
    for path, count in Counter(path.resolve() for path in paths).items():
        if count > 1:
            raise UserError(f"{path} is named twice, which would count its trials twice.")
    stems = Counter(path.stem for path in paths)
    batches = []
    contents = {path: _content(path, options) for path in paths}
    _keep_runs_apart([log for log in contents.values() if isinstance(log, harness_logs.Log)])
    for path, content in contents.items():
        if isinstance(content, UserTable):
            name = path.stem if stems[path.stem] == 1 else path.as_posix()
            batches.append(table_batch(content, name, options))
        else:
            batches.append(log_batch(str(path), content, options))
    return batches


def _keep_runs_apart(logs: list[harness_logs.Log]) -> None:
    """A model and its fine-tuned adapter have one name in the harness, but runs of their own."""
    runs = Counter((model, task) for model, task, _ in {(g.model, g.task, g.run) for g in logs})
    shared = {model for (model, _), count in runs.items() if count > 1}
    for log in logs:
        if log.model in shared and log.run:
            log.model = log.run


def table_batch(table: UserTable, default_model: str, options: Options) -> Batch:
    roles = roles_in(table, options)
    used = ", ".join(
        role if role == column else f"{role} from {column!r}" for role, column in roles.items()
    )
    table.notes.insert(0, f"{table.source}: {len(table.frame):,} rows; read {used}.")
    return batch_of(table, roles, default_model, options)


def _content(path: Path, options: Options) -> UserTable | harness_logs.Log:
    names = (*KNOWN_NAMES, *options.columns.values(), *options.by, *options.within)
    start = first_bytes(path)
    if start.startswith(BINARY):
        log = harness_logs.read_inspect_archive(path) if start.startswith(ZIP) else None
        return log or read_table(path, names)
    text = read_text(path)
    if not is_json(path, text):
        return delimited_table(path, text, names)
    values = json_values(path, text)
    head = list(itertools.islice(values, 1))
    first = head[0][1] if head else None
    if harness_logs.is_inspect_log(first):
        assert first
        return harness_logs.inspect_log(path, first, first.get("samples") or ())
    if harness_logs.is_harness_sample(first):
        return harness_logs.harness_log(path, itertools.chain(head, values))
    if isinstance(first, dict) and {"results", "configs"} <= first.keys():
        raise UserError(
            f"{path} holds the totals of an lm-evaluation-harness run. Give its samples_*.jsonl "
            "files instead, which --log_samples writes."
        )
    return records_table(path, itertools.chain(head, values))
