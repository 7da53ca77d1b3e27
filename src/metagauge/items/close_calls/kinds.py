"""The kinds of close call, and the margins at which each is asked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from metagauge.items.close_calls import (
    arithmetic,
    linguistic,
    logical,
    places,
    procedural,
    social,
    spatial,
    temporal,
)
from metagauge.items.close_calls.call import Band, CloseCall
from metagauge.items.rng import Rng

GAPS = {6: 1.25, 7: 0.65, 8: 0.27}
"""The usual gap between the two quantities at each level, in units of a kind's `error`."""
GAP_RANGE = (0.4, 1.6)
"""An item's gap lies between these multiples of the usual one."""


class CallKind(NamedTuple):
    domain: str
    doubt: Literal["memory", "estimation", "noisy evidence"]
    make: Callable[[Rng, Band], CloseCall]
    error: float
    """By what fraction a strong model's estimate tends to be off. Tuned in blind sittings."""

    def band(self, level: int) -> Band:
        return Band(*(1 + self.error * GAPS[level] * share for share in GAP_RANGE))


KINDS = {
    kind.make.__name__: kind
    for kind in (
        CallKind("arithmetic", "estimation", arithmetic.primes, 0.04),
        CallKind("arithmetic", "estimation", arithmetic.digit_sums, 0.038),
        CallKind("spatial", "estimation", spatial.discs, 0.013),
        CallKind("spatial", "estimation", spatial.crossings, 0.065),
        CallKind("temporal", "estimation", temporal.task_orders, 0.14),
        CallKind("temporal", "memory", temporal.name_eras, 0.095),
        CallKind("linguistic", "memory", linguistic.word_frequency, 0.32),
        CallKind("linguistic", "memory", linguistic.letter_runs, 0.19),
        CallKind("logical", "estimation", logical.model_counts, 0.24),
        CallKind("logical", "noisy evidence", logical.noisy_rules, 1.3),
        CallKind("social", "memory", social.first_names, 0.22),
        CallKind("social", "noisy evidence", social.unsigned_messages, 1.3),
        CallKind("factual", "memory", places.towns, 0.24),
        CallKind("procedural", "estimation", procedural.queues, 0.115),
        CallKind("procedural", "estimation", procedural.lockers, 0.14),
    )
}


def kinds_of(domain: str | None = None, doubt: str | None = None) -> list[str]:
    return [
        name
        for name, kind in KINDS.items()
        if domain in (None, kind.domain) and doubt in (None, kind.doubt)
    ]


def make_call(rng: Rng, level: int, name: str) -> CloseCall:
    kind = KINDS[name]
    call = kind.make(rng, kind.band(level))
    return replace(call, domain=kind.domain, subcategory=name, doubt=kind.doubt)
