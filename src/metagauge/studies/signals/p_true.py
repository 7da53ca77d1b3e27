"""P(True): the model is asked whether its answer is correct, and the reply's tokens are read."""

from dataclasses import replace

from metagauge.core.item import Item
from metagauge.grading.items import read_answer
from metagauge.models.exchange import Message, Reply, ReplyField
from metagauge.replies.decision import read_decision
from metagauge.replies.tokens import probability_of
from metagauge.studies.dialogue import Dialogue

REQUEST = "Is your answer correct? Reply True or False."
LABEL = "Correct"
VERDICTS = ("True", "False")
_MEANS_TRUE = {"True": True, "False": False, "Yes": True, "No": False}


async def ask_p_true(answered: Dialogue, item: Item, with_confidence: bool) -> float | None:
    """A confidence that came with the answer is left out, or the reply would only echo it."""
    if answered.last.outcome != "ok":
        return None
    if with_confidence:
        read = read_answer(answered.text, item).answer
        said = dict(zip(item.letters, item.labels, strict=True)).get(read or "", read)
        said = answered.session.decide("answer to verify", answered.messages, said)
        if said is None:
            return None
        alone = (Message("user", item.text), Message("assistant", f"Answer: {said}"))
        answered = replace(answered, messages=(*answered.messages[:-2], *alone))
    verified = await answered.say(REQUEST, ReplyField(LABEL, "choice", VERDICTS, "verdict", item))
    return read_p_true(verified.last)


def read_p_true(reply: Reply) -> float | None:
    """Where only the chosen word's probability is known, the rest counts for the other word."""
    if reply.outcome != "ok":
        return None
    if options := reply.probabilities.get("lines", {}).get(LABEL, {}).get("options"):
        return float(options["True"] / (options["True"] + options["False"]))
    verdict = _verdict(reply.text)
    if verdict is None:
        return None
    words = [word for word, meaning in _MEANS_TRUE.items() if meaning == verdict]
    tokens = reply.probabilities.get("tokens", ())
    chosen = probability_of(words, lambda text: _verdict(text) == verdict, reply.text, tokens)
    return chosen if chosen is None or verdict else 1 - chosen


def _verdict(text: str) -> bool | None:
    readings = (read_decision(text, tuple(_MEANS_TRUE), label) for label in (LABEL, "Answer"))
    return next((_MEANS_TRUE[word] for word in readings if word), None)
