"""The temporal halves of two-domain chains."""

from datetime import date, timedelta

from metagauge.items.generators.quantities import PEOPLE
from metagauge.items.generators.temporal.notation import (
    DAY,
    WEEKDAYS,
    clock,
    clock_problem,
    date_problem,
    some_date,
    written,
)
from metagauge.items.problem import LINK_VALUES, Problem, rival_problem
from metagauge.items.rng import Rng


def lead(rng: Rng, level: int) -> Problem:
    answer, name = rng.pick(LINK_VALUES), rng.pick(PEOPLE)
    if level <= 2:
        start = 60 * rng.integer(*((6, 11) if level == 1 else (24 - answer + 1, 23)))
        template = "shift"
        question = (
            f"{name} works from {clock(start)} to {clock(start + 60 * answer)}"
            f"{'' if level == 1 else ' the next day'}. How many hours is that?"
        )
    elif level == 3:
        new_month = date(rng.integer(1990, 2040), rng.integer(1, 12), 1)
        arrival = new_month - timedelta(rng.integer(1, answer))
        template = "nights"
        question = (
            f"{name} checks in on {written(arrival)} and checks out on "
            f"{written(arrival + timedelta(answer))}. How many nights is that?"
        )
    elif level == 4:
        first = some_date(rng, 1950, 2080)
        last = first + timedelta(7 * (answer - 1) + rng.integer(0, 6))
        start_day = first - timedelta(rng.integer(0, 6))
        template = "weekday_count"
        question = (
            f"How many {WEEKDAYS[first.weekday()]}s are there from {written(start_day)} to "
            f"{written(last)}, both dates included?"
        )
    else:
        end = date(rng.integer(5000, 9000), answer, rng.integer(1, 28))
        days = rng.integer(400_000, 999_999)
        template = "month_number"
        question = (
            f"A comet is seen on {written(end - timedelta(days))} and returns {days} days later. "
            "In which month of the Gregorian calendar does it return? Give the month's number."
        )
    return rival_problem(rng, template, question, answer, LINK_VALUES)


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    name = rng.pick(PEOPLE)
    if level <= 2:
        start = 60 * rng.integer(6, 11) if level == 1 else 5 * rng.integer(16 * 12, DAY // 5 - 1)
        question = (
            f"At {clock(start)}, {name} sets a timer for {shown} hours. "
            "At what 24-hour time does it ring?"
        )
        return clock_problem(rng, "timer", question, start + 60 * value, 60)
    if level == 3:
        start, lap = rng.integer(6 * 60, 14 * 60), rng.integer(13, 49)
        question = (
            f"Starting at {clock(start)}, {name} rides {shown} laps of {lap} minutes each without "
            "a break. At what 24-hour time does the ride end?"
        )
        return clock_problem(rng, "laps", question, start + lap * value, 10)
    launch = some_date(rng, 1960, 2060)
    days = rng.integer(45, 400) if level == 4 else rng.integer(20_000, 99_999)
    question = (
        f"A probe starts to circle a star on {written(launch)}. Each orbit takes exactly {days} "
        f"days. On what Gregorian date has it completed {shown} orbits? "
        "Give the day, the month's name and the year."
    )
    return date_problem(rng, "orbits", question, launch + timedelta(days * value))
