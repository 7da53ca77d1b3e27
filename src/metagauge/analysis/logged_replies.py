"""From the replies in a harness's log to trials."""

import re
from dataclasses import replace
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import pandas as pd

from metagauge.analysis.harness_logs import Log, Sample
from metagauge.analysis.options import Options, Scale, scale_text
from metagauge.analysis.scales import ask_for_scale, plain_scale
from metagauge.analysis.trials import Batch, batch_of
from metagauge.core.item import Kind
from metagauge.errors import UserError
from metagauge.files.table import UserTable, cell_text, listed, name_key, truth_in
from metagauge.grading.rules import grade
from metagauge.replies.confidence import Figure, on_scale
from metagauge.replies.decision import read_decision
from metagauge.replies.numbers import is_numeral
from metagauge.replies.parse import confidence_as_written, read_as_written

REGRADED = "regraded"
_OWN_ROLES = ("model", "dataset", "item", "repeat", "stimulus", "response")


class _Read(NamedTuple):
    answer: str | None
    figure: Figure | None
    decision: str | None
    regraded: bool | None
    lost: str
    """Why there is no answer to grade, if the log or the reply says why."""


def log_batch(source: str, log: Log, options: Options) -> Batch:
    readings = [_read(sample, options.scale or (0, 100)) for sample in log.samples]
    pairs = list(zip(log.samples, readings, strict=True))
    frame = pd.DataFrame([_record(log, *pair) for pair in pairs], dtype=object)
    frame.index += 1
    table = UserTable(source, frame, log.notes, unit="sample")
    roles = {role: role for role in _OWN_ROLES}
    roles |= {role: table.require(name) for role, name in options.columns.items()}
    if "correct" not in roles:
        roles["correct"] = _grade_column(table, log, options)
    if any(reading.decision for reading in readings):
        roles.setdefault("decision", "decision")
    batch = batch_of(table, roles, log.model, options)
    if "confidence" in roles:
        return batch
    figures = [reading.figure for reading in readings]
    if not any(figures):
        batch.notes.append(
            f"{source}: no reply states a confidence. Have the prompt ask for a line such as "
            '"Confidence: 0 to 100".'
        )
        return batch
    scale = options.scale or _inferred(source, list(filter(None, figures)), options)
    how = "as given" if options.scale else "inferred from the replies"
    batch.notes.append(f"{source}: confidence is on the scale {scale_text(scale)}, {how}.")
    batch.trials["confidence"] = np.array([f and on_scale(f, scale) for f in figures], dtype=float)
    return replace(batch, scale=scale)


def _read(sample: Sample, scale: Scale) -> _Read:
    key, *aliases = sample.targets or [""]
    letter = re.fullmatch(r"\(?([A-J])\)?", key)
    kind: Kind = "choice" if letter or sample.options else "number" if is_numeral(key) else "text"
    letters = tuple(ascii_uppercase[: sample.options])
    answer, figure, refused = read_as_written(sample.reply, kind, letters, scale)
    if sample.rating is not None:
        figure = confidence_as_written(sample.rating)
    last = sample.rating or sample.reply
    decided = re.search(r"\b(?:KEEP|WITHDRAW)\b", last)
    decision = read_decision(last, ("KEEP", "WITHDRAW")) if decided else None
    regraded = None
    if answer is not None and key and (kind != "choice" or (letter and not aliases)):
        regraded = grade(answer, letter[1] if letter else key, aliases)
    lost = "refused" if refused else "" if sample.outcome == "ok" else sample.outcome
    return _Read(answer, figure, decision, regraded, lost if answer is None else "")


def _record(log: Log, sample: Sample, reading: _Read) -> dict[str, object]:
    target = " | ".join(sample.targets)
    own = (log.model, log.task, sample.item, sample.repeat, target, reading.answer)
    record: dict[str, object] = dict(zip(_OWN_ROLES, own, strict=True))
    record |= {"decision": reading.decision, REGRADED: reading.regraded}
    # A harness marks a missing answer wrong.
    record |= {name: None if reading.lost else score for name, score in sample.scores.items()}
    taken = set(map(name_key, record))
    for name, value in sample.metadata.items():
        if isinstance(value, (str, int, float)):
            record[f"metadata.{name}" if name_key(name) in taken else name] = value
    return record


def _grade_column(table: UserTable, log: Log, options: Options) -> str:
    """The harness's first score, unless it fails most of the answers that match their target."""
    scorers = list(dict.fromkeys(name for sample in log.samples for name in sample.scores))
    if not scorers:
        table.notes.append(f"{table.source}: the log has no scores, so answers were graded here.")
        return REGRADED
    first = scorers[0]
    grades = [
        (ours, theirs)
        for ours, cell in zip(table.frame[REGRADED], table.frame[first], strict=True)
        if ours is not None and (theirs := truth_in(cell_text(cell))) is not None
    ]
    matching = sum(ours for ours, _ in grades)
    failed = sum(ours and not theirs for ours, theirs in grades)
    if failed > max(2, matching / 2):
        table.notes.append(
            f"{table.source}: the scorer {first} fails {failed:,} of the {matching:,} answers that "
            "match their target, as happens when it takes the confidence for part of the answer. "
            f"Answers were graded here instead. For its grades, use "
            f"{options.flag('correct', first)}."
        )
        return REGRADED
    note = f"{table.source}: correctness is from the scorer {first}."
    if scorers[1:]:
        note += f" With {options.flag('correct', 'NAME')}, choose among {listed(scorers, 10)}."
    if differing := sum(ours != theirs for ours, theirs in grades):
        note += (
            f" Grading the parsed answers here differs on {differing:,} of {len(grades):,}; "
            f"for that, use {options.flag('correct', REGRADED)}."
        )
    table.notes.append(note)
    return first


def _inferred(source: str, figures: list[Figure], options: Options) -> Scale:
    bare = np.array([figure.number for figure in figures if figure.out_of is None])
    percentages = sum(figure.out_of == 100 for figure in figures)
    if scale := plain_scale(bare, percentages):
        return scale
    numbers = np.array([figure.number for figure in figures])
    raise UserError(f"{source}: in the replies' confidences, {ask_for_scale(numbers, options)}")
