"""Numbers and lists, as a reader sees them."""

import math
from collections.abc import Iterable

from metagauge.core.catalogue import Unit
from metagauge.core.estimate import Estimate

MINUS = "\u2212"
_FORMATS = {
    "ratio": ".2f",
    "bits": ".3f",
    "percent": ".1f",
    "points": ".1f",
    "count": ",.0f",
    "general": ".4g",
}


def figure(value: float, unit: Unit) -> str:
    """Without the per cent sign, which belongs to a column's heading or to the sentence."""
    if math.isinf(value):
        return f"{MINUS if value < 0 else ''}\u221e"
    form = _FORMATS.get(unit) or (",.2f" if value >= 0.1 or value == 0 else ".2g")
    text = format(value * 100 if unit == "percent" else value, form)
    return (text if text.strip("-0.") else text.lstrip("-")).replace("-", MINUS)


def bounds(estimate: Estimate, unit: Unit) -> tuple[str, str] | None:
    if math.isnan(estimate.ci_low) or math.isnan(estimate.ci_high):
        return None
    return figure(estimate.ci_low, unit), figure(estimate.ci_high, unit)


def quoted(estimate: Estimate, unit: Unit, suffix: str = "") -> str:
    """For a sentence: `0.71 (0.64 to 0.78)`."""
    ends = bounds(estimate, unit)
    doubt = " to ".join(ends) if ends else "no interval"
    return f"{figure(estimate.value, unit)}{suffix} ({doubt})"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
