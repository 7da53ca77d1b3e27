"""Facts: which town has more people, among those of GeoNames that are not doubtful."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from typing import Any

from metagauge.items.close_calls.call import Band, CloseCall, Entry, close_pair
from metagauge.items.close_calls.tables import COUNTRIES, TOWNS
from metagauge.items.rng import Rng

PLAIN_NAME = re.compile(r"[^\W\d_]{3,}(?:[ -][^\W\d_]+){0,2}")
DISTRICT_DEGREES = 0.2
"""A place this near to one five times its size may be a district of it."""
FEWEST_TOWNS = 120


def towns(rng: Rng, band: Band) -> CloseCall:
    code = rng.pick(tuple(populations()))
    ask = (
        f"According to GeoNames in 2021, which of these places ({countries()[code]}) has"
        " more people: {} or {}?"
    )
    fact = "{name} has {value:,} people."
    return close_pair(rng, band, code, populations()[code], ask, fact)


@cache
def countries() -> dict[str, str]:
    return {code: row["name"] for code, row in json.loads(COUNTRIES.read()).items()}


def all_names() -> list[str]:
    return [*countries().values(), *(town["name"] for town in _towns())]


@cache
def populations() -> dict[str, list[Entry]]:
    """Each country's towns. Shared names, likely districts and round guesses are left out."""
    by_country = defaultdict(list)
    for town in _towns():
        by_country[town["countrycode"]].append(town)
    found = {code: _clean_towns(towns) for code, towns in sorted(by_country.items())}
    return {code: towns for code, towns in found.items() if len(towns) >= FEWEST_TOWNS}


@cache
def _towns() -> list[dict[str, Any]]:
    kept = ("name", "countrycode", "population", "latitude", "longitude")
    return [{key: town[key] for key in kept} for town in json.loads(TOWNS.read()).values()]


def _clean_towns(towns: list[dict[str, Any]]) -> list[Entry]:
    names = Counter(town["name"].casefold() for town in towns)
    cities = [town for town in towns if town["population"] >= 200_000]

    def is_district(town: dict[str, Any]) -> bool:
        return any(
            abs(city["latitude"] - town["latitude"]) < DISTRICT_DEGREES
            and abs(city["longitude"] - town["longitude"]) < DISTRICT_DEGREES
            and city["population"] >= 5 * town["population"]
            for city in cities
        )

    return sorted(
        Entry(town["population"], town["name"])
        for town in towns
        if names[town["name"].casefold()] == 1
        and PLAIN_NAME.fullmatch(town["name"])
        and len(town["name"]) <= 30
        and town["population"] >= 15_000
        and town["population"] % 1000
        and not is_district(town)
    )
