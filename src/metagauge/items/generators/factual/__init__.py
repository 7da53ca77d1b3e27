"""Factual questions, with keys computed from the tables in `nature` and `records`."""

from metagauge.items.generators.factual.links import follow, lead
from metagauge.items.generators.factual.subjects import (
    culture,
    geography,
    history,
    mixed_trivia,
    science,
)
from metagauge.items.problem import Domain

_GENERATORS = (history, science, geography, culture, mixed_trivia)
DOMAIN = Domain(_GENERATORS, lead, follow)
