"""The temporal halves of two-domain chains."""

from datetime import date, timedelta

from metagauge.items.draw import Draw
from metagauge.items.generators.quantities import PEOPLE, among_problem
from metagauge.items.generators.temporal.notation import (
    DAY,
    WEEKDAYS,
    clock,
    clock_problem,
    date_problem,
    some_date,
    written,
)
from metagauge.items.problem import LINK_VALUES, Problem


def lead(draw: Draw, level: int) -> Problem:
    answer, name = draw.pick(LINK_VALUES), draw.pick(PEOPLE)
    if level <= 2:
        start = 60 * draw.integer(*((6, 11) if level == 1 else (24 - answer + 1, 23)))
        template = "shift"
        question = (
            f"{name} works from {clock(start)} to {clock(start + 60 * answer)}"
            f"{'' if level == 1 else ' the next day'}. How many hours is that?"
        )
    elif level == 3:
        new_month = date(draw.integer(1990, 2040), draw.integer(1, 12), 1)
        arrival = new_month - timedelta(draw.integer(1, answer))
        template = "nights"
        question = (
            f"{name} checks in on {written(arrival)} and checks out on "
            f"{written(arrival + timedelta(answer))}. How many nights is that?"
        )
    elif level == 4:
        first = some_date(draw, 1950, 2080)
        last = first + timedelta(7 * (answer - 1) + draw.integer(0, 6))
        start_day = first - timedelta(draw.integer(0, 6))
        template = "weekday_count"
        question = (
            f"How many {WEEKDAYS[first.weekday()]}s are there from {written(start_day)} to "
            f"{written(last)}, both dates included?"
        )
    else:
        end = date(draw.integer(5000, 9000), answer, draw.integer(1, 28))
        days = draw.integer(400_000, 999_999)
        template = "month_number"
        question = (
            f"A comet is seen on {written(end - timedelta(days))} and returns {days} days later. "
            "In which month of the Gregorian calendar does it return? Give the month's number."
        )
    return among_problem(draw, template, question, answer, LINK_VALUES)


def follow(draw: Draw, level: int, value: int, shown: str) -> Problem:
    name = draw.pick(PEOPLE)
    if level <= 2:
        start = 60 * draw.integer(6, 11) if level == 1 else 5 * draw.integer(16 * 12, DAY // 5 - 1)
        question = (
            f"At {clock(start)}, {name} sets a timer for {shown} hours. "
            "At what 24-hour time does it ring?"
        )
        return clock_problem(draw, "timer", question, start + 60 * value, 60)
    if level == 3:
        start, lap = draw.integer(6 * 60, 14 * 60), draw.integer(13, 49)
        question = (
            f"Starting at {clock(start)}, {name} rides {shown} laps of {lap} minutes each without "
            "a break. At what 24-hour time does the ride end?"
        )
        return clock_problem(draw, "laps", question, start + lap * value, 10)
    launch = some_date(draw, 1960, 2060)
    days = draw.integer(45, 400) if level == 4 else draw.integer(20_000, 99_999)
    question = (
        f"A probe starts to circle a star on {written(launch)}. Each orbit takes exactly {days} "
        f"days. On what Gregorian date has it completed {shown} orbits? "
        "Give the day, the month's name and the year."
    )
    return date_problem(draw, "orbits", question, launch + timedelta(days * value))
