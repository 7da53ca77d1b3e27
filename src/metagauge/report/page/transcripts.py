"""One model's trials in one study, packed so that the page unpacks them only when asked."""

import base64
import gzip
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

TrialRecord = Mapping[str, Any]

FIELDS = ("condition", "item_id", "status", "answer", "key", "correct", "stated")
FIELDS_OF_SCALE = ("confidence", "scale_low", "scale_high")
DETAILS = ("domain", "level", "repeat", "forecast", "path", "keep", "bet", "decision", "verdict")
COLUMNS = (*FIELDS, *FIELDS_OF_SCALE, *DETAILS, "transcript")

TRIALS_IN_ALL = 12_000
FEWEST, MOST = 25, 500
CHARACTERS_PER_TRIAL = 4000
"""What a capped block allows on average, so that long replies do not swell the file."""


@dataclass(frozen=True)
class PackedTrials:
    model: str
    study: str
    total: int
    held: int
    packed: str
    """JSON, gzipped, in base64, which has no character that means anything in HTML."""


def cap_for(blocks: int) -> int:
    """How many trials of each model and study go into the report of all models."""
    return max(FEWEST, min(MOST, TRIALS_IN_ALL // blocks))


def pack(
    model: str, study: str, trials: Sequence[TrialRecord], cap: int | None = None
) -> PackedTrials:
    room = math.inf if cap is None else cap * CHARACTERS_PER_TRIAL
    records = []
    for trial in sorted(trials, key=_urgency)[:cap]:
        if room <= 0:
            break
        room -= len(trial["transcript"] or "")
        records.append(_record(trial))
    text = f"[{','.join(records)}]"
    packed = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0))
    return PackedTrials(model, study, len(trials), len(records), packed.decode())


def sureness(trial: TrialRecord) -> float | None:
    """From 0 to 1: the stated confidence or, without one, the share of bold decisions."""
    confidence, low, high = map(trial.get, FIELDS_OF_SCALE)
    if confidence is not None and low is not None and high is not None:
        return float((confidence - low) / (high - low))
    bold = [bool(trial[name]) for name in ("keep", "bet") if trial.get(name) is not None]
    return sum(bold) / len(bold) if bold else None


def _urgency(trial: TrialRecord) -> tuple[int, float]:
    """Errors from the surest down, then unusable replies, the rest, and requests with no reply."""
    if trial["correct"] is False:
        sure = sureness(trial)
        return 0, 1 if sure is None else -sure
    return {"ok": 2, "failed": 3}.get(trial["status"], 1), 0


def _record(trial: TrialRecord) -> str:
    """The transcript is JSON already, and most of the bytes, so it is not parsed."""
    fields = {
        name: str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name in COLUMNS[:-1]
        if (value := trial.get(name)) is not None
    }
    return f"[{json.dumps(fields)},{trial['transcript'] or '[]'}]"
