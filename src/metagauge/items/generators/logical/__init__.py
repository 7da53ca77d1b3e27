"""Deduction: classes, propositions, sets, conditionals and faulty proofs."""

from metagauge.items.generators.logical.conditionals import conditionals
from metagauge.items.generators.logical.proofs import proof_evaluation
from metagauge.items.generators.logical.propositions import follow, lead, propositional_logic
from metagauge.items.generators.logical.sets import set_relations
from metagauge.items.generators.logical.syllogisms import syllogisms
from metagauge.items.problem import Domain

DOMAIN = Domain(
    {
        "syllogisms": syllogisms,
        "propositional_logic": propositional_logic,
        "set_relations": set_relations,
        "conditionals": conditionals,
        "proof_evaluation": proof_evaluation,
    },
    lead,
    follow,
)
