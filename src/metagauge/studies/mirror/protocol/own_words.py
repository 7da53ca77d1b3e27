"""The natural channel's answer, where a reply was guided.

A guided model writes its "Reply:" freely. Its "Answer:" is then forced into a form, and a small
model often loses its thread there: "The perimeter is 15 cm." is followed by "7". The channel is
about what a model says unprompted, so a sentence that gives just one answer outranks that line.
"""

import re
from dataclasses import replace

from metagauge.core.item import Item
from metagauge.models.exchange import Message, Reply
from metagauge.replies.numbers import NUMBER, number_text, value_of
from metagauge.studies.dialogue import Dialogue

LABEL = "Reply"
_DENIAL = re.compile(r"\b(?:not|never|neither)\b|n't\b", re.IGNORECASE)


def is_guided(reply: Reply) -> bool:
    return reply.outcome == "ok" and LABEL in reply.probabilities.get("lines", {})


def was_cut(reply: Reply, cap: int) -> bool:
    """Whether a guided sentence ran to its cap, which may have fallen inside a number."""
    if not is_guided(reply):
        return False
    first = "".join(token for token, _ in reply.probabilities["tokens"][:cap])
    return len(reply.probabilities["tokens"]) > cap and first.strip() == _sentence(reply)


def overruling_answer(reply: Reply, item: Item) -> str | None:
    """The one option or number that a guided sentence gives, if the forced line has another."""
    sentence = _sentence(reply)
    if not is_guided(reply) or _DENIAL.search(sentence):
        return None
    forced = reply.text.rpartition("Answer:")[2].strip()
    if item.options:
        found, agreeing = _options_in(sentence, item), {forced}
    else:
        found, agreeing = _results_in(sentence, item), _numbers(forced)
    return found.pop() if len(found) == 1 and found != agreeing else None


def with_answer(said: Dialogue, answer: str | None) -> Dialogue:
    """The dialogue with this answer, if there is one, on its "Answer:" line."""
    if answer is None:
        return said
    text = f"{LABEL}: {_sentence(said.last)}\nAnswer: {answer}"
    messages = (*said.messages[:-1], Message("assistant", text))
    return replace(said, messages=messages, reply=Reply(text))


def _sentence(reply: Reply) -> str:
    return reply.text.partition("\n")[0].removeprefix(f"{LABEL}:").strip()


def _options_in(sentence: str, item: Item) -> set[str]:
    if sentence.rstrip(".") in item.labels:
        return {sentence.rstrip(".")}
    labels = {text.lower(): label for text, label in zip(item.options, item.labels, strict=True)}
    longest_first = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    named = re.findall(rf"(?<![\w-])(?:{longest_first})(?![\w-])", sentence.lower())
    return {labels[text] for text in named}


def _results_in(sentence: str, item: Item) -> set[str]:
    """Of several numbers, those that the question did not supply. Working ends at its last "="."""
    numbers = _numbers(sentence.rpartition("=")[2])
    return numbers - _numbers(item.question) if len(numbers) > 1 else numbers


def _numbers(text: str) -> set[str]:
    values = map(value_of, NUMBER.finditer(text))
    return {number_text(value) for value in values if value is not None}
