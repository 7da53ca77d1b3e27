"""Facts: which town has more people."""

from metagauge.items.close_calls import places
from metagauge.items.close_calls.call import Band, CloseCall, close_pair
from metagauge.items.rng import Rng


def towns(rng: Rng, band: Band) -> CloseCall:
    code = rng.pick(tuple(places.populations()))
    ask = (
        f"According to GeoNames in 2021, which of these places ({places.countries()[code]}) has"
        " more people: {} or {}?"
    )
    fact = "{name} has {value:,} people."
    return close_pair(rng, band, code, places.populations()[code], ask, fact)
