"""What people mean, believe, reveal and owe to custom.

Beyond plain good and bad news, every convention that a key rests on is stated in the question.
"""

from metagauge.items.generators.social.beliefs import follow, lead, theory_of_mind
from metagauge.items.generators.social.hints import pragmatic_inference
from metagauge.items.generators.social.norms import norm_violation
from metagauge.items.generators.social.replies import implicature
from metagauge.items.generators.social.sarcasm import sarcasm
from metagauge.items.problem import Domain

_GENERATORS = (sarcasm, implicature, theory_of_mind, pragmatic_inference, norm_violation)
DOMAIN = Domain(_GENERATORS, lead, follow)
