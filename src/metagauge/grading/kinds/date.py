"""Keys that are a date, a year or a time of day."""

import re
from datetime import datetime

from metagauge.replies.markup import without_markup

Fields = dict[str, int | str]

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"[12]\d{3}"
_DATE = (
    rf"(?:{_DAY}(?: of)?[ -]{_MONTH}|{_MONTH} (?:the )?{_DAY})(?:(?:,? |[,-]){_YEAR})?"
    rf"|{_MONTH}(?:,| of)? {_YEAR}|{_YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
)
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\d\d? ?[ap]m"
_MOMENT = re.compile(
    r"(?:(?:on|in|at) )?(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?(?:the )?"
    rf"(?P<date>{_DATE})?(?:(?:^|(?<= )|,? (?:at )?|t)(?P<time>{_TIME}))?"
)
_SPOKEN = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}


def compare(answer: str, key: str) -> bool | None:
    """The answer must give all that the key gives. It may add a day to a month or a year."""
    keys = [{"year": int(key)}] if re.fullmatch(_YEAR, key) else _readings(key)
    answers = _readings(answer) if keys else []
    if not answers:
        return None
    if answers == keys:
        return True
    outcomes = {_agree(said, dict(wanted)) for said in answers for wanted in keys}
    return outcomes.pop() if len(outcomes) == 1 else None


def _agree(said: Fields, wanted: Fields) -> bool:
    return all(
        said.get(n, value if n == "weekday" else None) == value for n, value in wanted.items()
    )


def _readings(text: str) -> list[Fields]:
    """What the text may mean: 03/05/1999 has two readings."""
    text = re.sub(r"(?<![a-z])([ap])\. ?m\b\.?", r"\1m", without_markup(text).lower()).strip('". ')
    moment = _MOMENT.fullmatch(_SPOKEN.get(text.removeprefix("12 "), text))
    if not moment or not (moment["date"] or moment["time"]):
        return []
    shared: Fields = {"weekday": moment["weekday"]} if moment["weekday"] else {}
    if moment["time"]:
        if not (time := _parsed(moment["time"])):
            return []
        shared["time"] = time[0].time().isoformat()
    if not moment["date"]:
        return [shared]
    date = re.sub(r"\b(?:the|of) |(?<=[a-z])\.", "", moment["date"]).replace(",", " ")
    readings = []
    for day_first in (False,) if re.match(_YEAR, date) else (False, True):
        if both := _parsed(date, day_first):
            given = [n for n in ("year", "month", "day") if len({getattr(d, n) for d in both}) == 1]
            readings.append(shared | {name: getattr(both[0], name) for name in given})
    return readings[:1] if readings[:1] == readings[1:] else readings


def _parsed(text: str, day_first: bool = False) -> list[datetime]:
    """Under two defaults, so that a field which the text leaves out shows as a difference."""
    from dateutil.parser import parse

    try:
        defaults = (datetime(2000, 1, 1), datetime(2004, 3, 2))
        return [parse(text, default=default, dayfirst=day_first) for default in defaults]
    except ValueError:
        return []
