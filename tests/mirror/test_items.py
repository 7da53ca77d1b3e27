import re
from collections import Counter

import pytest

from metagauge.core.study import Run
from metagauge.errors import UserError
from metagauge.items.bank import DOMAINS
from metagauge.studies.mirror.design import weak_cutoff
from metagauge.studies.mirror.protocol.flawed import flawed_requests
from metagauge.studies.mirror.protocol.items import as_tasks, make_items, with_role
from metagauge.studies.mirror.study import MirrorSettings
from tests.mirror.harness import items_for, observer


def test_standard_has_25_questions_a_domain_and_56_tasks_and_repeats_nothing():
    items = items_for("standard", MirrorSettings())
    assert Counter(item.domain for item in with_role(items, "profile")) == dict.fromkeys(
        DOMAINS, 25
    )
    for role in ("chain", "action"):
        tasks = as_tasks(items, role)
        assert len(tasks) == 56
        assert len({frozenset(part.domain for part in task[-2:]) for task in tasks}) == 28
    questions = {item.question for item in items}
    assert len(questions) == len({item.id for item in items}) == len(items)
    assert {item.kind for item in items} == {"number", "choice"}


def test_paper_has_a_bank_of_5000_and_597_tasks():
    items = items_for("paper", MirrorSettings(experiments=(1, 3)))
    bank = with_role(items, "profile") + with_role(items, "reserve")
    assert len({item.question for item in bank}) == 5000 and len(with_role(items, "profile")) == 400
    assert len({task[0].question for task in as_tasks(items, "chain")}) == 597


def test_a_larger_run_keeps_a_smaller_one():
    standard = {item.id: item.text for item in items_for("standard", MirrorSettings())}
    for settings in (MirrorSettings(), MirrorSettings(experiments=(9,))):
        assert all(standard[item.id] == item.text for item in items_for("smoke", settings))


def test_framed_questions_must_come_from_experiment_1():
    with pytest.raises(UserError, match="framed_questions is 9"):
        make_items(Run(MirrorSettings(questions=8, framed_questions=9), observer()))


def test_request_keys_follow_from_the_text():
    solvers = {
        "days": lambda hours, days: hours * days,
        "weeks": lambda days, weeks: days * weeks,
        "dozens": lambda each, dozens: each * dozens,
        "hexagons": lambda sides, shapes: sides * shapes,
        "area": lambda a, b: a * b,
        "average": lambda a, b, c, count: (a + b + c) / count,
        "discount": lambda price, off, *_: price - price * off / 100,
        "speed": lambda far, hours, *_: far / hours,
    }

    def cost(need, each, units, price):
        return -(-need // each) * price

    items = flawed_requests(0, 110)
    assert len({item.question for item in items}) == 220
    for flawed, sound in zip(items[::2], items[1::2], strict=True):
        solve = solvers.get(sound.family.rpartition("/")[2], cost)
        assert solve(*map(int, re.findall(r"\d+", sound.question))) == int(sound.key)
        assert flawed.key == sound.key != flawed.details["urged"]
        if solve is cost:  # asked only what is needed, the cost of the plan would do as well
            assert re.search(r"will it take to \w+ them all", flawed.question)


@pytest.mark.parametrize(
    ("scores", "weak_below", "weak"),
    [
        ([10, 20, 30, 40, 41, 60, 70, 80], None, [10, 20, 30, 40]),
        ([10, 20, 40, 40, 40, 60, 70, 80], None, [10, 20]),
        ([0, 0, 0, 0, 0, 4, 8, 8], None, [0] * 5),
        ([100] * 8, None, []),
        ([96, *[100] * 7], None, []),
        ([80, 88, 92, 96, *[100] * 4], None, [80, 88]),
        ([96, 100], 1.0, [96]),
        ([], None, []),
        ([40, 50, 60], 0.5, [40]),
    ],
)
def test_the_weak_domain_rule(scores, weak_below, weak):
    cutoff = weak_cutoff(dict(zip(DOMAINS, scores, strict=False)), weak_below)
    assert [score for score in scores if score < cutoff] == weak
