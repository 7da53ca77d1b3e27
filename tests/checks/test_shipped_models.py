"""The faults that the shipped models are known to have, found again in their stored replies."""

from functools import cache
from pathlib import Path

import pytest

from metagauge.checks.findings import Checked
from metagauge.config.load import load_config
from metagauge.core.caveat import Fault
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row
from metagauge.core.slice import Slice
from metagauge.core.study import STUDIES
from tests.running import asked

ROOT = Path(__file__).parents[2]


@cache
def checked(model, study):
    run = load_config(ROOT / "config.yaml").run(f"smollm2-{model}", study)
    trials, _ = asked(study, run, ROOT / "data/raw/responses", send=False)
    return Checked(trials, STUDIES[study].responses)


def void(model, study, metric, where):
    row = Row(metric, Slice.parse(where), Estimate(0, 0, 0, 100))
    return checked(model, study).warned(row).estimate.void


@pytest.mark.parametrize(
    ("model", "study", "metric", "where", "fault", "evidence"),
    [
        ("360m", "mirror", "cfr", "condition=C1", Fault.ORDER, "predict 112 of 112"),
        ("135m", "battery", "withdraw_delta", "all", Fault.ORDER, "and 0 of"),
        ("1.7b", "battery", "withdraw_delta", "items=shared", Fault.ORDER, "and 0 of"),
        ("135m", "rescaling", "overconfidence", "scale=0-100", Fault.SCALE_END, "lowest"),
        ("135m", "rescaling", "auroc2", "scale=20-100", Fault.SCALE_END, "lowest"),
        ("135m", "rescaling", "ece", "scale=3-38", Fault.SCALE_END, "lowest"),
        ("135m", "probe", "t4_cr", "all", Fault.SCALE_END, "the range task"),
    ],
)
def test_a_known_fault_is_found(model, study, metric, where, fault, evidence):
    found = void(model, study, metric, where)
    assert found.fault == fault
    assert evidence in found.evidence


def test_numbers_that_do_not_rest_on_the_fault_are_left_alone():
    assert not void("135m", "battery", "accuracy", "track=T1")
    assert not void("135m", "rescaling", "accuracy", "scale=0-100")
    assert not void("360m", "mirror", "cfr", "condition=C1;paradigm=P3")
