"""Deduction: classes, propositions, sets, conditionals and faulty proofs."""

from metagauge.items.generators.logical.conditionals import conditionals
from metagauge.items.generators.logical.proofs import proof_evaluation
from metagauge.items.generators.logical.propositions import follow, lead, propositional_logic
from metagauge.items.generators.logical.sets import set_relations
from metagauge.items.generators.logical.syllogisms import syllogisms
from metagauge.items.problem import Domain

_GENERATORS = (syllogisms, propositional_logic, set_relations, conditionals, proof_evaluation)
DOMAIN = Domain(_GENERATORS, lead, follow)
