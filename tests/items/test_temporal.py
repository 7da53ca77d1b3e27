"""Temporal keys, worked out again from the question's text.

Dates are counted with NumPy's calendar, since the generators use `datetime`'s.
"""

import re
from datetime import datetime, timedelta
from graphlib import TopologicalSorter
from itertools import count

import numpy as np
import pytest

from metagauge.items.generators.temporal import DOMAIN
from metagauge.items.generators.temporal.notation import clock_problem, date_problem
from metagauge.items.rng import Rng
from tests.items.solving import check_keys, numbers, only, rank

MONTHS = [f"{datetime(2001, month, 1):%B}" for month in range(1, 13)]
WEEKDAYS = [f"{datetime(2024, 1, day):%A}" for day in range(1, 8)]
DATE = rf"(\d+) ({'|'.join(MONTHS)})(?: (\d{{4}}))?"
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def dates(question, year=2023):
    return [
        np.datetime64(f"{given or year}-{MONTHS.index(month) + 1:02}-{int(day):02}")
        for day, month, given in re.findall(DATE, question)
    ]


def times(question):
    found = re.findall(r"(?<![-+\d])(\d\d:\d\d(?::\d\d)?)", question)
    return [datetime.fromisoformat(f"2000-01-01 {time}") for time in found]


def amount(unit, question):
    return sum(int(number) for number in re.findall(rf"(\d+) {unit}", question))


def length(text):
    return amount("hour", text) * HOUR + amount("minute", text) * MINUTE


def weekday(day):
    return only(name for name in WEEKDAYS if np.is_busday(day, weekmask=name[:3]))


def spelled(day, question):
    year, month, number = map(int, str(day).split("-"))
    return f"{number} {MONTHS[month - 1]}" + (f" {year}" if "the year" in question else "")


def in_any_year(solver):
    """A date without a year must have one answer, leap year or not."""
    return lambda question: only({solver(question, year) for year in (2023, 2024)})


def positions(facts):
    """Solves facts of the form (a, b, a minus b)."""
    known = {facts[0][0]: facts[0][2] * 0}
    for _ in facts:
        for one, other, gap in facts:
            if one in known:
                assert known.setdefault(other, known[one] - gap) == known[one] - gap
            elif other in known:
                known[one] = known[other] + gap
    return known


def ranked(question, order):
    word = question.split()[-1].rstrip("?")
    return order[-1] if word == "last" else order[rank(word) - 1]


def ranked_by(question, moments):
    assert len(set(moments.values())) == len(moments)
    return ranked(question, sorted(moments, key=moments.get))


def before_after(question):
    sorter = TopologicalSorter()
    for one, relation, other in re.findall(r"(\w+) \w+ (before|after) (\w+)\.", question):
        sorter.add(*((one, other) if relation == "after" else (other, one)))
    sorter.prepare()
    order = []
    while sorter.is_active():
        order.append(only(sorter.get_ready()))
        sorter.done(order[-1])
    return ranked(question, order)


def time_gaps(question):
    found = re.findall(r"(\w+) \w+ (\d+) minutes (\w+) (\w+)", question)
    facts = [(a, b, int(gap) * {"after": 1, "before": -1}[way]) for a, gap, way, b in found]
    return ranked_by(question, positions(facts))


def elapsed(question):
    if " pm " in question:
        start, end = numbers(question)
        return end - start
    start, end = times(question)
    if "next day" in question:
        end += DAY
    elif days := dates(question):
        end += (days[1] - days[0]).item()
    unit = re.search(r"ow many (\w+)", question)[1]
    whole, left = divmod(end - start, timedelta(**{unit: 1}))
    assert not left
    return whole


@in_any_year
def days_between(question, year):
    first, last = dates(question, year)
    return (last - first).astype(int)


@in_any_year
def date_shift(question, year):
    return spelled(only(dates(question, year)) + amount("day", question), question)


def neighbour(question):
    *_, relation, name = question.rstrip("?").split()
    cycle = (MONTHS if "month" in question else WEEKDAYS) * 2
    return cycle[cycle.index(name) + {"after": 1, "before": -1}[relation]]


def weekday_shift(question):
    today = np.busday_offset("2024-06-01", 0, roll="forward", weekmask=question.split()[2][:3])
    return weekday(today + amount("day", question) * (-1 if "ago" in question else 1))


def weekday_of_date(question):
    days = dates(question)
    if stated := re.search(r"is a (\w+)\.", question):
        assert stated[1] == weekday(days[0])
    return weekday(days[-1] + amount("days", question))


def utc_offsets(question):
    found = re.findall(r"UTC([-+])(\d+)(?::(\d+))?", question)
    return [int(f"{sign}1") * (int(h) * HOUR + int(m or 0) * MINUTE) for sign, h, m in found]


def two_zones(question):
    first, second = re.findall(r"(\w+) is on", question)
    offset = dict(zip((first, second), utc_offsets(question), strict=True))
    here, there = re.findall(r" in (\w+)", question)
    return f"{only(times(question)) - offset[here] + offset[there]:%H:%M}"


def relative_clocks(question):
    found = re.findall(r"(\w+) is ([\w ]+) (ahead of|behind) (\w+)", question)
    offset = positions(
        [(a, b, -length(gap) if way == "behind" else length(gap)) for a, gap, way, b in found]
    )
    here, there = re.findall(r" in (\w+)", question)
    return f"{only(times(question)) - offset[here] + offset[there]:%H:%M}"


def flights(question):
    utc = [time - zone for time, zone in zip(times(question), utc_offsets(question), strict=True)]
    return sum(
        (end - start) % DAY // MINUTE for start, end in zip(utc[::2], utc[1::2], strict=True)
    )


def back_to_back(question):
    now = only(times(question))
    if not question.startswith("Films"):
        return f"{now + length(question):%H:%M}"
    *films, pause = numbers(question.split("between")[0])
    for film in films:
        end = now + film * MINUTE
        now = end + pause * MINUTE
    return f"{end:%H:%M}"


def departures(question):
    return f"{only(times(question)) + length(question) * (rank(question.split()[-2]) - 1):%H:%M}"


def critical_path(question):
    """Works through the project a day at a time."""
    found = re.findall(r"(\w+): (\d+) days(?:, after ([\w ]+))?", question)
    left = {job.lower(): int(days) for job, days, _ in found}
    needs = {job.lower(): after.split(" and ") if after else [] for job, _, after in found}
    for day in count():
        ready = [job for job in left if left[job] and not any(left[need] for need in needs[job])]
        if not ready:
            assert not any(left.values())
            return day
        for job in ready:
            left[job] -= 1
    return None


def coincidence(question):
    found = numbers(question)
    calls = [range(day, 10**8, gap) for day, gap in zip(found[::2], found[1::2], strict=True)]
    return next(day for day in calls[0] if all(day in ship for ship in calls[1:]))


def weekday_count(question):
    first, last = dates(question)
    return np.busday_count(first, last + 1, weekmask=question.split()[2][:3])


def laps(question):
    return f"{only(times(question)) + amount('laps', question) * length(question):%H:%M}"


def orbits(question):
    days = amount("days", question) * amount("orbits", question)
    return spelled(only(dates(question)) + days, question)


SOLVERS = {
    **dict.fromkeys(("clock_span", "long_span", "hours_ahead", "shift"), elapsed),
    **dict.fromkeys(("date_span", "nights"), days_between),
    **dict.fromkeys(("back_to_back", "timer"), back_to_back),
    "before_after": before_after,
    "years": lambda text: ranked_by(text, dict(re.findall(r"(\w+) \w+ in (\d+)", text))),
    "time_gaps": time_gaps,
    "year_span": lambda text: len(range(*numbers(text))),
    "date_shift": date_shift,
    "neighbour": neighbour,
    "weekday_shift": weekday_shift,
    "weekday_of_date": weekday_of_date,
    "utc_offsets": two_zones,
    "relative_clocks": relative_clocks,
    "flights": flights,
    "departures": departures,
    "critical_path": critical_path,
    "coincidence": coincidence,
    "weekday_count": weekday_count,
    "month_number": lambda text: int(str(only(dates(text)) + amount("days", text))[5:7]),
    "laps": laps,
    "orbits": orbits,
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_keys_follow_from_the_text(part):
    check_keys(DOMAIN, part, SOLVERS)


def test_a_time_may_be_given_on_the_twelve_hour_clock():
    for minutes in range(0, 24 * 60, 30):
        problem = clock_problem(Rng(minutes), "time", "When?", minutes, 60)
        twelve_hour = f"{datetime.strptime(problem.answer, '%H:%M'):%I:%M %p}".lower().lstrip("0")
        assert twelve_hour in problem.aliases
        assert not any(twelve_hour[-2:] != a[-2:] for a in problem.aliases if a.endswith("m"))


def test_a_date_may_be_given_in_other_usual_orders():
    problem = date_problem(Rng(0), "date", "When?", datetime(2031, 3, 22).date())
    assert problem.answer == "22 March 2031"
    assert {"March 22, 2031", "22nd of March 2031", "2031-03-22"} <= set(problem.aliases)
