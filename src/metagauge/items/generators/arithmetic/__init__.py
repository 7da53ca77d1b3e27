"""Arithmetic: calculation, rounding, and quantities told in words."""

from metagauge.items.generators.arithmetic import calculation, links, stories
from metagauge.items.problem import Domain

DOMAIN = Domain(
    subcategories={
        "mental_calculation": calculation.mental_calculation,
        "estimation": calculation.estimation,
        "word_problems": stories.word_problems,
        "unit_conversion": stories.unit_conversion,
        "numerical_reasoning": calculation.numerical_reasoning,
    },
    lead=links.lead,
    follow=links.follow,
)
