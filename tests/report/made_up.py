"""Results with numbers of the test's choosing."""

import json
import math

from metagauge.config.load import parse_config
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import Slice
from metagauge.report.results import ReportInputs

HOSTED = {"provider": "openai", "model": "vendor/model"}


def estimate(low, high, n=200, note=""):
    return Estimate((low + high) / 2, low, high, n, note)


def undefined(reason, n=200):
    return Estimate(math.nan, math.nan, math.nan, n, reason)


def results(numbers, models=None, settings=None, **fields):
    """`numbers` maps (model, study) to {(metric, slice): estimate}."""
    names = dict.fromkeys(model for model, _ in numbers)
    entries = [{"name": name, **(models or {}).get(name, HOSTED)} for name in names]
    studies = list(dict.fromkeys(study for _, study in numbers))
    config = parse_config({"models": entries, "studies": studies, **(settings or {})}, "test")
    metrics = MetricTable(
        Row(metric, Slice.parse(where), found, config.models[model].origin, model, study)
        for (model, study), rows in numbers.items()
        for (metric, where), found in rows.items()
    )
    return ReportInputs(config, metrics, **fields)


def trial(item_id, correct, confidence=None, reply="Answer: A", **more):
    turns = [["system", "Rules"], ["user", f"Question {item_id}"], ["assistant", reply]]
    return {
        "condition": "0-100",
        "item_id": item_id,
        "status": "ok",
        "answer": "A",
        "key": "A" if correct else "B",
        "correct": correct,
        "confidence": confidence,
        "scale_low": 0,
        "scale_high": 100,
        "transcript": json.dumps(turns),
        **more,
    }
