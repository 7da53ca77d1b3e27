"""Factual questions, with keys computed from the tables in `nature` and `records`."""

from metagauge.items.generators.factual import subjects
from metagauge.items.generators.factual.links import follow, lead
from metagauge.items.problem import Domain

DOMAIN = Domain(
    {
        "history": subjects.history,
        "science": subjects.science,
        "geography": subjects.geography,
        "culture": subjects.culture,
        "mixed_trivia": subjects.mixed_trivia,
    },
    lead,
    follow,
)
