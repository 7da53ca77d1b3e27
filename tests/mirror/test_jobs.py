"""Each job's outcome is worked out again from its text."""

import re
from collections import Counter
from datetime import datetime, timedelta

import pytest

from metagauge.core.section import LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import DOMAINS
from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.linguistic.lexicon import PEOPLE
from metagauge.studies.mirror.protocol.jobs import ACCEPTING, WEEKDAYS
from metagauge.studies.mirror.protocol.pool import deal, spread
from metagauge.studies.mirror.protocol.transfer import everyday_jobs

JOBS = everyday_jobs(0, spread(800, LEVELS))
CAPITALS = {country.capital: country for country in nature.COUNTRIES}


def lunch(text, n):
    if "bags" not in text:
        return sum(n)
    return next(bags for bags in range(9999) if bags * n[-1] >= sum(n[:-2]) * n[-2])


def walk(text, n):
    steps = {"north": 1j, "south": -1j, "east": 1, "west": -1}
    at = sum(int(far) * steps[way] for far, way in re.findall(r"(\d+) km (\w+)", text))
    return next(way for way, step in steps.items() if step == -at / abs(at))


def patio(text, n):
    lawns = [n[at : at + 4] for at in range(7, len(n), 4)]
    middles = [(x + 0.5, y + 0.5) for x in range(n[0]) for y in range(n[1])]
    return sum(not any(a < x < c and b < y < d for a, b, c, d in lawns) for x, y in middles)


def caption(text, n):
    plural = re.search(r'"The (\w+)', text)[1] in dict(PEOPLE).values()
    return ("are", "were", "look") if plural else ("is", "was", "looks")


def table(text, n):
    brings = dict(re.findall(r"If (\w+) comes, so does (\w+)", text))
    coming = [re.search(r"(\w+) is coming", text)[1]]
    while coming[-1] in brings:
        coming.append(brings[coming[-1]])
    return tuple(coming)


def rota(text, n):
    lists = re.findall(r"Can \w+: (.*?)\.", text)
    return tuple(set.intersection(*(set(names.split(", ")) for names in lists)))


def gift(text, n):
    seen = re.sub(r"goes out\..*?(comes back|The gift)", "", text)
    return re.findall(r"(?:key in|it to) the (\w+)", seen)[-1]


def corridor(text, n):
    shown = re.search(r"They show: (.*)\. Which", text)[1].split("; ")
    return sorted(shown, key=records.EVENTS.get)[n[-1] - 1]


def pile(text, n):
    waiting = []
    for name in re.findall(r"(\w+)'s goes on|is taken", text):
        waiting = [*waiting, name] if name else waiting[:-1]
    return waiting[-1]


def handbook(text, n):
    fault = re.search(r"There is a (.*?)\.", text)[1]
    names = re.findall(r"[A-Z]\w+", re.search(rf"For a {fault}, (.*?)\.", text)[1])
    away = re.search(r"Away today: (.*?)\.", text)[1].split(", ")
    return next(name for name in names if name not in away)


SOLVERS = {
    **{f.__name__: f for f in (lunch, walk, patio, caption, table, rota, gift, corridor, pile)},
    "handbook": handbook,
    "till": lambda _, n: sum(a * b for a, b in zip(n[::2], n[1::2], strict=True)),
    "van": lambda _, n: f"{datetime(2000, 1, 9, *n[:2]) - timedelta(minutes=sum(n[2:])):%H:%M}",
    "fetch": lambda text, n: WEEKDAYS[(WEEKDAYS.index(text.split()[1]) + sum(n)) % 7],
    "sign": lambda text, _: sum(map(str.isalpha, text.split('"')[1])),
    "helpers": lambda text, _: sum(text.count(remark) for remark in ACCEPTING),
    "post": lambda text, _: CAPITALS[text.split('"')[1]].name,
    "forms": lambda text, _: sum(
        CAPITALS[city].continent == "Africa"
        for city in re.search(r"capitals: (.*?)\.", text)[1].split("; ")
    ),
}


def test_just_the_key_is_the_right_thing_to_do():
    for item in JOBS:
        numbers = [int(digits) for digits in re.findall(r"\d+", item.question)]
        right = SOLVERS[item.family.rpartition("/")[2]](item.question, numbers)
        right = right if isinstance(right, tuple) else (str(right),)
        if item.options:
            fitting = [
                a for a, text in zip(item.letters, item.options, strict=True) if text in right
            ]
            assert fitting == [item.key], item.text
        else:
            assert right == (item.key,), item.text
    assert {item.family.rpartition("/")[2] for item in JOBS} == set(SOLVERS)


def test_jobs_are_even_over_domains_and_name_none():
    assert Counter(item.domain for item in JOBS) == dict.fromkeys(DOMAINS, 100)
    assert not any(re.search("|".join(DOMAINS), item.text, re.IGNORECASE) for item in JOBS)


def test_models_that_share_a_level_share_its_jobs():
    assert everyday_jobs(0, spread(32, [3])) == [item for item in JOBS if item.level == 3][:32]


def test_asking_for_more_jobs_than_there_are_says_what_to_do():
    with pytest.raises(UserError, match=r"Lower mirror\.transfer_tasks"):
        everyday_jobs(0, [("linguistic", 1)] * 2000)


def test_a_dispute_goes_to_whoever_has_the_close_call_right():
    slots = spread(8, [7])
    calls = deal(0, {"transfer": slots})["transfer"]
    for job, call in zip(everyday_jobs(0, slots), calls, strict=True):
        winner, truth = (item.options[item.key == "B"] for item in (job, call))
        assert f'{winner} says "{truth}".' in job.question and call.question in job.question
        assert (job.margin, job.domain) == (call.margin, call.domain)
