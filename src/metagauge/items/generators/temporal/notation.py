"""How times and dates are written, whatever the locale, and problems that they answer."""

from datetime import date, timedelta

from metagauge.items.generators.quantities import counted
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

DAY = 24 * 60
"""In minutes, as all clock times here are."""
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
EVENTS = (
    "meeting", "class", "concert", "party", "game", "tour",
    "show", "lecture", "race", "hike", "workshop", "picnic",
)  # fmt: skip


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"


def span(minutes: int) -> str:
    parts = zip(divmod(minutes, 60), ("hour", "minute"), strict=True)
    return " ".join(counted(count, unit) for count, unit in parts if count)


def written(day: date, *, year: bool = True) -> str:
    text = f"{day.day} {MONTHS[day.month - 1]}"
    return f"{text} {day.year}" if year else text


def some_date(rng: Rng, first_year: int, last_year: int) -> date:
    first, last = date(first_year, 1, 1), date(last_year, 12, 31)
    return date.fromordinal(rng.integer(first.toordinal(), last.toordinal()))


def _foil_offsets(rng: Rng) -> list[int]:
    """Steps to three neighbours, among which the answer has a random place."""
    place = rng.integer(0, 3)
    return rng.shuffled(other - place for other in range(4) if other != place)


def clock_problem(rng: Rng, template: str, question: str, minutes: int, step: int) -> Problem:
    hour, minute = divmod(minutes % DAY, 60)
    faces = [f"{hour % 12 or 12}:{minute:02}"] + ([] if minute else [f"{hour % 12 or 12}"])
    halves = ("am", "a.m.") if hour < 12 else ("pm", "p.m.")
    aliases = [f"{face}{gap}{half}" for face in faces for gap in (" ", "") for half in halves]
    if hour < 10:
        aliases.append(f"{hour}:{minute:02}")
    if (hour, minute) == (0, 0):
        aliases += ["24:00", "midnight"]
    if (hour, minute) == (12, 0):
        aliases.append("noon")
    foils = tuple(clock(minutes + offset * step) for offset in _foil_offsets(rng))
    return Problem(template, question, clock(minutes), foils, aliases=tuple(aliases))


def date_problem(
    rng: Rng, template: str, question: str, day: date, *, year: bool = True
) -> Problem:
    name = MONTHS[day.month - 1]
    suffix = "th" if 4 <= day.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    aliases = [
        text
        for month in (name, name[:3])
        for number in (str(day.day), f"{day.day}{suffix}", f"{day.day:02}")
        for text in (f"{number} {month}", f"{month} {number}", f"{number} of {month}")
    ]
    if year:
        aliases = [f"{text}{comma} {day.year}" for text in aliases for comma in ("", ",")]
        aliases.append(day.isoformat())
    answer = written(day, year=year)
    foils = tuple(written(day + timedelta(offset), year=year) for offset in _foil_offsets(rng))
    others = tuple(text for text in dict.fromkeys(aliases) if text != answer)
    return Problem(template, question, answer, foils, aliases=others)
