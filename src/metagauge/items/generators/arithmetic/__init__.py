"""Arithmetic: calculation, rounding, and quantities told in words."""

from metagauge.items.generators.arithmetic.calculation import (
    estimation,
    mental_calculation,
    numerical_reasoning,
)
from metagauge.items.generators.arithmetic.links import follow, lead
from metagauge.items.generators.arithmetic.stories import unit_conversion, word_problems
from metagauge.items.problem import Domain

_GENERATORS = (mental_calculation, estimation, word_problems, unit_conversion, numerical_reasoning)
DOMAIN = Domain(_GENERATORS, lead, follow)
