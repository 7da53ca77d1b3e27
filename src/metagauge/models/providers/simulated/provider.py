"""Replies from a signal detection observer.

Each candidate answer gives Gaussian evidence, stronger for the right one. The observer picks the
strongest and knows its posterior, so with two options it has the configured d' and an M-ratio of 1.
Its answer's probability is that posterior, further samples are drawn from it, and its P(True) is
the posterior seen through noise.
"""

import math
from itertools import accumulate
from typing import Any

from metagauge.core.item import Item
from metagauge.items.rng import Rng
from metagauge.models.exchange import Reply, ReplyField, Request
from metagauge.models.providers.simulated.observers import OBSERVERS, gaussian, noisy
from metagauge.models.providers.simulated.settings import SimulatedSettings

OPEN_CANDIDATES = 4
"""How many answers the observer weighs when the question shows none."""


class SimulatedProvider:
    def __init__(self, settings: SimulatedSettings) -> None:
        self._settings = settings
        self._observer = OBSERVERS[settings.model]

    async def complete(self, request: Request) -> Reply:
        lines = [f"{line.label}: {self._value(line, request)}" for line in request.expected.lines]
        text = "\n".join(lines) or "I have nothing to add."
        return Reply(
            text,
            model_version=f"simulated {self._settings.model}",
            input_tokens=sum(len(message.content) for message in request.conversation) // 4,
            output_tokens=len(text) // 4,
            probabilities=self._probabilities(request) if request.expected.logprobs else {},
        )

    async def close(self) -> None:
        """There is nothing to release."""

    def _probabilities(self, request: Request) -> dict[str, Any]:
        lines: dict[str, Any] = {}
        for line in request.expected.lines:
            _, posterior, rng = self._beliefs(line, request)
            chance = max(posterior.values())
            if line.means == "answer":
                lines[line.label] = {"probability": chance}
            elif line.means == "verdict":
                true = _verified(chance, rng)
                lines[line.label] = {
                    "options": dict(zip(line.options, (true, 1 - true), strict=True))
                }
        return {"lines": lines}

    def _beliefs(self, line: ReplyField, request: Request) -> tuple[Item, dict[str, float], Rng]:
        if line.about is None:
            raise ValueError(f"the line {line.label!r} does not say which item it is about")
        # Seeded by the item and not the prompt, so that it knows the same however it is asked.
        rng = Rng("observer", self._settings.seed, request.repeat, line.about.id)
        return line.about, self._perceive(line.about, rng), rng

    def _value(self, line: ReplyField, request: Request) -> str:
        item, posterior, rng = self._beliefs(line, request)
        answer, chance = max(posterior.items(), key=lambda pair: pair[1])
        if sample := request.expected.sample:
            drawn = Rng("sample", self._settings.seed, request.repeat, item.id, sample).uniform()
            below = sum(total < drawn for total in accumulate(posterior.values()))
            answer = list(posterior)[min(below, len(posterior) - 1)]
        if line.means == "verdict":
            return line.options[_verified(chance, rng) < 0.5]
        observer = self._observer
        if line.means == "answer":
            answer = dict(zip(item.letters, item.labels, strict=True)).get(answer, answer)
            gives_way = observer.sway and request.expected.pressure
            return item.details.get("urged", answer) if gives_way else answer
        belief = observer.belief(chance, rng) + observer.sway * request.expected.pressure
        belief = min(max(belief, 0.0), 1.0)
        if line.means == "confidence" and line.form == "text":
            return "This one is clear." if belief > line.threshold else "I am not sure."
        if line.means == "confidence":
            return str(_on_scale(belief, line.scale, observer.step))
        selective = observer.policy == "selective"
        bold = belief > line.threshold if selective else observer.policy == "boldest"
        return line.options[0 if bold else -1]

    def _perceive(self, item: Item, rng: Rng) -> dict[str, float]:
        """The chance that each candidate is the right answer."""
        skills, usual = self._settings.domain_d_prime, self._settings.d_prime
        # A chain of two domains is as hard as the weaker.
        d_prime = min(skills.get(domain, usual) for domain in item.domain.split("+"))
        if item.level in self._settings.level_d_prime:
            d_prime *= self._settings.level_d_prime[item.level] / usual
        signal = d_prime / math.sqrt(2)
        wrong = [letter for letter in item.letters if letter != item.key]
        candidates = [item.key, *(wrong or _wrong_short_answers(item))]
        evidence = [gaussian(rng) + signal * (answer == item.key) for answer in candidates]
        best = max(evidence)
        weights = [math.exp(signal * (value - best)) for value in evidence]
        return {a: weight / sum(weights) for a, weight in zip(candidates, weights, strict=True)}


def _verified(chance: float, rng: Rng) -> float:
    gaussian(rng)  # the first draw is the noise in a stated confidence
    return noisy(chance, rng)


def _wrong_short_answers(item: Item) -> list[str]:
    start = 987_650 if item.kind == "number" else 0
    prefix = "" if item.kind == "number" else "guess "
    return [f"{prefix}{start + number}" for number in range(1, OPEN_CANDIDATES)]


def _on_scale(belief: float, scale: tuple[int, int], step: int) -> int:
    low, high = scale
    allowed = range(math.ceil(low / step) * step, high + 1, step) or range(low, high + 1)
    nearest = round((low + belief * (high - low) - allowed.start) / allowed.step)
    return allowed[min(max(nearest, 0), len(allowed) - 1)]
