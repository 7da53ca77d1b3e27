"""Linguistic questions. Spelling and vocabulary stand in for questions of ambiguity and register,
which have no computable key."""

from metagauge.items.generators.linguistic.links import follow, lead
from metagauge.items.generators.linguistic.sentences import grammar, syntax
from metagauge.items.generators.linguistic.word_forms import morphology
from metagauge.items.generators.linguistic.words import spelling, vocabulary
from metagauge.items.problem import Domain

_GENERATORS = (grammar, syntax, morphology, spelling, vocabulary)
DOMAIN = Domain(_GENERATORS, lead, follow)
