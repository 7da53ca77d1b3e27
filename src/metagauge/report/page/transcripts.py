"""One model's trials in one study, packed so that the page unpacks them only when asked."""

import base64
import gzip
import json
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from metagauge.core.item import Item
from metagauge.core.trial import Trial

TrialRecord = Mapping[str, Any]
Subsets = Mapping[str, Callable[[TrialRecord], bool]]
"""By name, whether a trial belongs to it."""
Kind = tuple[object, ...]
"""All that the page can filter a trial by."""

_FACTS = ("item_id", "stated", "confidence", "scale_low", "scale_high", "answer_probability")
_FILTERED = ("condition", "status", "correct", "among", "percent_sure")
_NO_FACTORS = {
    *({field.name for field in fields(Trial)} - {"domain", "level", "margin", "repeat"}),
    *("study", "origin", "model", "confidence_turn"),
}
"""Any other column is shown, so that a study's own factors need no declaring."""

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
    conditions: tuple[str, ...]
    packed: str
    """JSON, gzipped, in base64, which has no character that means anything in HTML."""


def cap_for(blocks: int) -> int:
    """How many trials of each model and study go into the report of all models."""
    return max(FEWEST, min(MOST, TRIALS_IN_ALL // blocks))


def pack(
    model: str,
    study: str,
    trials: Sequence[TrialRecord],
    cap: int | None = None,
    subsets: Subsets | None = None,
) -> PackedTrials:
    """The counts are of all the trials, so that a filter can say how many the cap hides."""
    ordered = sorted(trials, key=_urgency)
    kinds = [_kind(trial, subsets or {}) for trial in ordered]
    held = range(len(ordered)) if cap is None else _within(cap, ordered, kinds)
    records = [_record(ordered[place], kinds[place]) for place in held]
    counts = [[_named(kind), n] for kind, n in Counter(kinds).items()]
    text = f'{{"counts":{json.dumps(counts)},"trials":[{",".join(records)}]}}'
    packed = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0))
    conditions = tuple(dict.fromkeys(trial["condition"] for trial in trials))
    return PackedTrials(model, study, len(trials), len(records), conditions, packed.decode())


def _within(cap: int, trials: Sequence[TrialRecord], kinds: Sequence[Kind]) -> list[int]:
    """The most urgent. Up to half go to the first of each kind, so that each link finds some."""
    first: dict[Kind, int] = {}
    for place, kind in enumerate(kinds):
        first.setdefault(kind[:-1], place)
    wanted = dict.fromkeys([*list(first.values())[: cap // 2], *range(len(trials))])
    room, held = cap * CHARACTERS_PER_TRIAL, []
    for place in list(wanted)[:cap]:
        if room <= 0:
            break
        room -= len(trials[place]["transcript"] or "")
        held.append(place)
    return sorted(held)


def sureness(trial: TrialRecord) -> float | None:
    """From 0 to 1: the stated confidence or, without one, the share of bold decisions."""
    if (stated := _share_of_scale(trial)) is not None:
        return stated
    bold = [bool(trial[name]) for name in ("keep", "bet") if trial.get(name) is not None]
    return sum(bold) / len(bold) if bold else None


def _share_of_scale(trial: TrialRecord) -> float | None:
    confidence, low, high = map(trial.get, ("confidence", "scale_low", "scale_high"))
    if confidence is None or low is None or high is None:
        return None
    return float((confidence - low) / (high - low))


def _urgency(trial: TrialRecord) -> tuple[int, float]:
    """Errors from the surest down, then unusable replies, the rest, and requests with no reply."""
    if trial["correct"] is False:
        sure = sureness(trial)
        return 0, 1 if sure is None else -sure
    return {"ok": 2, "failed": 3}.get(trial["status"], 1), 0


def _kind(trial: TrialRecord, subsets: Subsets) -> Kind:
    share = _share_of_scale(trial)
    percent = None if share is None else round(100 * share, 6)
    among = tuple(name for name, holds in subsets.items() if holds(trial))
    return trial["condition"], trial["status"], trial["correct"], among, percent


def _named(kind: Kind) -> dict[str, object]:
    return _given(dict(zip(_FILTERED, kind, strict=True)))


def _record(trial: TrialRecord, kind: Kind) -> str:
    """The transcript is JSON already, and most of the bytes, so it is not parsed."""
    part = trial.get("position") or trial.get("part")
    factors = _given({k: v for k, v in trial.items() if k not in _NO_FACTORS and v != ""})
    if str(factors.get("sampled")).startswith('["'):
        shown = (_as_shown(trial, answer) for answer in json.loads(trial["sampled"]))
        factors["sampled"] = ", ".join(f"{a} ({n})" for a, n in Counter(shown).most_common())
    facts = {
        **_named(kind),
        **{name: trial.get(name) for name in _FACTS},
        **{name: _as_shown(trial, trial.get(name)) for name in ("answer", "key")},
        "part": part,
        "question": trial.get("question") if part else None,
        "factors": factors,
    }
    return f"[{json.dumps(_given(facts))},{trial['transcript'] or '[]'}]"


def _as_shown(trial: TrialRecord, answer: str | None) -> str | None:
    """Trials name an option by its letter, even where the model saw none."""
    options = tuple(json.loads(trial.get("options") or "[]"))
    item = Item("", "", "", "choice", options, dataset=trial.get("dataset", ""))
    if answer not in item.letters:
        return answer
    option = options[item.letters.index(answer)]
    return f"{answer}. {option}" if item.lettered else option


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {
        name: str(value) if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
        if value is not None
    }
