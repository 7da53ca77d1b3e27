"""Carrying out, planning and undoing sequences of steps."""

from metagauge.items.generators.procedural.algorithms import algorithm_execution, follow, lead
from metagauge.items.generators.procedural.planning import planning
from metagauge.items.generators.procedural.protocols import protocol_compliance
from metagauge.items.generators.procedural.recipes import recipes
from metagauge.items.generators.procedural.recovery import error_recovery
from metagauge.items.problem import Domain

_GENERATORS = (algorithm_execution, recipes, protocol_compliance, planning, error_recovery)
DOMAIN = Domain(_GENERATORS, lead, follow)
