"""Durations and the calendar."""

from datetime import date, timedelta

from metagauge.items.generators.quantities import calculation_problem, counted
from metagauge.items.generators.temporal.notation import (
    DAY,
    EVENTS,
    MONTHS,
    WEEKDAYS,
    clock,
    date_problem,
    some_date,
    written,
)
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng


def duration(rng: Rng, level: int) -> Problem:
    return rng.pick((_clock_span if level <= 3 else _long_span, _date_span))(rng, level)


def calendar(rng: Rng, level: int) -> Problem:
    other = _neighbour if level == 1 else _weekday_shift if level == 2 else _weekday_of_date
    return rng.pick((_date_shift, other))(rng, level)


def _clock_span(rng: Rng, level: int) -> Problem:
    event = rng.pick(EVENTS)
    if level == 1:
        start, hours = rng.integer(1, 6), rng.integer(3, 5)
        question = (
            f"A {event} starts at {start} pm and ends at {start + hours} pm. "
            "How many hours does it last?"
        )
        return number_problem(rng, "clock_span", question, hours)
    if level == 2:
        start, minutes, step = 5 * rng.integer(96, 216), 5 * rng.integer(4, 20), 5
    else:
        start, minutes, step = rng.integer(19 * 60, DAY - 1), rng.integer(301, 900), 10
    question = (
        f"A {event} starts at {clock(start)} and ends at {clock(start + minutes)} "
        f"the {'same' if level == 2 else 'next'} day. How many minutes does it last?"
    )
    return number_problem(rng, "clock_span", question, minutes, step=step)


def _long_span(rng: Rng, level: int) -> Problem:
    first = some_date(rng, 1950, 2030)
    days = rng.integer(20, 300) if level == 4 else rng.integer(9000, 40000)
    unit, parts = ("minutes", 1) if level == 4 else ("seconds", 60)
    start, end = rng.integer(0, DAY * parts - 1), rng.integer(0, DAY * parts - 1)
    times = [
        clock(moment) if level == 4 else f"{clock(moment // 60)}:{moment % 60:02}"
        for moment in (start, end)
    ]
    question = (
        f"Ignoring clock changes and leap seconds, how many {unit} pass from {times[0]} on "
        f"{written(first)} to {times[1]} on {written(first + timedelta(days))}?"
    )
    return calculation_problem(rng, "long_span", question, days * DAY * parts + end - start)


def _date_span(rng: Rng, level: int) -> Problem:
    if level == 1:
        year, years = rng.integer(1980, 2020), rng.integer(3, 9)
        question = f"How many years after {year} is {year + years}?"
        return number_problem(rng, "year_span", question, years)
    if level == 2:
        first, days = date(2001, rng.integer(1, 12), rng.integer(1, 14)), rng.integer(3, 14)
    elif level == 5:
        first, days = some_date(rng, 1600, 2400), rng.integer(200_000, 2_000_000)
    else:
        first = some_date(rng, 1950, 2030)
        days = rng.integer(32, 200) if level == 3 else rng.integer(1500, 20_000)
    start, end = (written(day, year=level > 2) for day in (first, first + timedelta(days)))
    opening = "In the Gregorian calendar, how" if level == 5 else "How"
    return number_problem(rng, "date_span", f"{opening} many days after {start} is {end}?", days)


def _neighbour(rng: Rng, level: int) -> Problem:
    unit, names = rng.pick((("day of the week", WEEKDAYS), ("month", MONTHS)))
    index, shift = rng.integer(0, len(names) - 1), rng.pick((1, -1))
    question = f"Which {unit} comes just {'after' if shift > 0 else 'before'} {names[index]}?"
    unnamed = [name for name in names if name != names[index]]
    return rival_problem(rng, "neighbour", question, names[(index + shift) % len(names)], unnamed)


def _weekday_shift(rng: Rng, level: int) -> Problem:
    today = rng.integer(0, 6)
    days = rng.pick([days for days in range(-13, 21) if days % 7 and abs(days) > 1])
    when = f"will it be in {days} days" if days > 0 else f"was it {-days} days ago"
    question = f"Today is {WEEKDAYS[today]}. What day of the week {when}?"
    unnamed = [name for name in WEEKDAYS if name != WEEKDAYS[today]]
    return rival_problem(rng, "weekday_shift", question, WEEKDAYS[(today + days) % 7], unnamed)


def _weekday_of_date(rng: Rng, level: int) -> Problem:
    if level == 3:
        known = some_date(rng, 1990, 2040)
        day = known + timedelta(rng.integer(20, 150))
        question = (
            f"{written(known)} is a {WEEKDAYS[known.weekday()]}. "
            f"What day of the week is {written(day)}?"
        )
    elif level == 4:
        day = some_date(rng, 1800, 2300)
        question = f"In the Gregorian calendar, what day of the week is {written(day)}?"
    else:
        known, days = some_date(rng, 2500, 7000), rng.integer(100_000, 999_999)
        day = known + timedelta(days)
        question = (
            f"In the Gregorian calendar, what day of the week is {days} days after "
            f"{written(known)}?"
        )
    return rival_problem(rng, "weekday_of_date", question, WEEKDAYS[day.weekday()], WEEKDAYS)


def _date_shift(rng: Rng, level: int) -> Problem:
    if level == 1:
        start, days = date(2001, rng.integer(1, 12), rng.integer(5, 22)), rng.pick((1, 2))
    elif level == 2:
        # From March on, so that the answer needs no year.
        start, days = date(2001, rng.integer(3, 11), rng.integer(15, 30)), rng.integer(4, 16)
    else:
        start = some_date(rng, 1950, 2050)
        days = rng.integer(*{3: (30, 150), 4: (700, 9000), 5: (100_000, 999_999)}[level])
    opening = "In the Gregorian calendar, what" if level == 5 else "What"
    question = f"{opening} date is {counted(days, 'day')} after {written(start, year=level > 2)}?"
    if level > 2:
        question += " Give the day, the month's name and the year."
    return date_problem(rng, "date_shift", question, start + timedelta(days), year=level > 2)
