"""Carrying out, planning and undoing sequences of steps."""

from metagauge.items.generators.procedural.algorithms import algorithm_execution, follow, lead
from metagauge.items.generators.procedural.planning import planning
from metagauge.items.generators.procedural.protocols import protocol_compliance
from metagauge.items.generators.procedural.recipes import recipes
from metagauge.items.generators.procedural.recovery import error_recovery
from metagauge.items.problem import Domain

DOMAIN = Domain(
    {
        "algorithm_execution": algorithm_execution,
        "recipes": recipes,
        "protocol_compliance": protocol_compliance,
        "planning": planning,
        "error_recovery": error_recovery,
    },
    lead,
    follow,
)
