"""How long a server asks us to wait, in each of the ways that servers say it."""

import math
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from metagauge.models.providers.hosted.wire import Json, mappings, string

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SPAN = re.compile(r"(\d{1,12}(?:\.\d{1,12})?)(ms|s|m|h)")


def instructed_wait(headers: Mapping[str, str], error: Json) -> float | None:
    """Seconds. Negative, endless and unreadable waits count as not given."""
    now = _moment(headers.get("date", "")) or datetime.now(UTC)  # our clock may be off
    milliseconds = _seconds(headers.get("retry-after-ms", ""), now)
    waits = [
        None if milliseconds is None else milliseconds / 1000,
        _seconds(headers.get("retry-after", ""), now),
        *(_seconds(string(each.get("retryDelay")), now) for each in mappings(error.get("details"))),
    ]
    return next((wait for wait in waits if wait is not None), None)


def reset_wait(headers: Mapping[str, str]) -> float | None:
    """Seconds until the rate limits that are used up are reset."""
    now = _moment(headers.get("date", "")) or datetime.now(UTC)
    resets = {
        name: wait
        for name, value in headers.items()
        if re.fullmatch(r"x-ratelimit-reset-.+|anthropic-ratelimit-.+-reset", name)
        and (wait := _seconds(value, now)) is not None
    }
    spent = [
        w for name, w in resets.items() if headers.get(name.replace("reset", "remaining")) == "0"
    ]
    return max(spent) if spent else min(resets.values(), default=None)


def _seconds(value: str, now: datetime) -> float | None:
    """From `1.5`, `1m30s`, an HTTP date or an RFC 3339 time."""
    value = value.strip()
    try:
        seconds = float(value)
    except ValueError:
        if value and not _SPAN.sub("", value):
            seconds = sum(float(amount) * _UNITS[unit] for amount, unit in _SPAN.findall(value))
        elif moment := _moment(value):
            seconds = (moment - now).total_seconds()
        else:
            return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def _moment(value: str) -> datetime | None:
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = read(value)
        except (ValueError, OverflowError):
            continue
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None
