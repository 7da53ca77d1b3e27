"""Write one reply, token by token, in the form that was asked for.

Each routine is a generator that yields the sequences whose next token it needs and is sent their
log probabilities. The provider can so advance a whole batch of replies with one forward pass.
"""

import math
import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from metagauge.items.rng import Rng
from metagauge.models.exchange import ReplyField, ReplyFormat
from metagauge.models.providers.local.readers import LogProbabilities, Tokens, shared_length
from metagauge.models.providers.local.vocabulary import Vocabulary

T = TypeVar("T")
Steps = Generator[list[Tokens], list[LogProbabilities], T]

# What may have been written so far. A confidence is held to digits and never to its scale.
NUMERAL_SO_FAR = {
    "digits": re.compile(r" ?(\d{1,6}(\.\d{0,3})?)?"),
    "number": re.compile(r" ?-?(\d[\d,]{0,24}([./]\d{0,12})?)?"),
}
_LINE_END = re.compile("\n")


@dataclass
class Writer:
    vocabulary: Vocabulary
    prompt: str
    temperature: float
    rng: Rng
    text: str = ""
    cut_off: bool = False
    tokens: list[tuple[str, float]] = field(default_factory=list)
    lines: dict[str, dict[str, Any]] = field(default_factory=dict)

    def freely(self, limit: int) -> Steps[None]:
        self.text = yield from self._words(limit)

    def guided(self, expected: ReplyFormat, working_tokens: int = 0) -> Steps[None]:
        if not expected.lines:
            yield from self.freely(expected.text_tokens + working_tokens)
        elif working_tokens:
            label = re.compile(rf"[*# ]*\b{re.escape(expected.lines[0].label)}\**:")
            self.text = (yield from self._words(working_tokens, label)).strip()
            if self.cut_off:
                return
        for line in expected.lines:
            self.text += ("\n" if self.text else "") + f"{line.label}:"
            self.cut_off = False
            first = len(self.tokens)
            self.lines[line.label] = {}
            if line.form == "choice":
                value = yield from self._choice(line)
            elif line.form == "text":
                value = yield from self._words(expected.text_tokens, _LINE_END)
            else:
                value = yield from self._numeral(NUMERAL_SO_FAR[line.form])
            self.text += f" {value.strip()}"
            written = math.exp(sum(logprob for _, logprob in self.tokens[first:]))
            self.lines[line.label].setdefault("probability", _short(written))

    def _choice(self, line: ReplyField) -> Steps[str]:
        """Scores every option whole. Its `probability` is its share of the options' `mass`."""
        options = sorted(line.options)
        context = self.prompt + self.text
        spelt = [self.vocabulary.encode(f"{context} {option}") for option in options]
        shared = shared_length(self.vocabulary.encode(context), *spelt)
        needed = sorted({tokens[:end] for tokens in spelt for end in range(shared, len(tokens))})
        after = dict(zip(needed, (yield needed), strict=True))
        paths = [
            [
                (tokens[at], float(after[tokens[:at]][tokens[at]]))
                for at in range(shared, len(tokens))
            ]
            for tokens in spelt
        ]
        chances = [math.exp(sum(logprob for _, logprob in path)) for path in paths]
        for longer in reversed(range(len(options))):  # writing "10" is not choosing "1"
            for shorter in range(longer):
                if spelt[longer][: len(spelt[shorter])] == spelt[shorter]:
                    chances[shorter] -= chances[longer]
        chances = [max(chance, 1e-300) for chance in chances]
        picked = self._pick(np.log(chances))
        self.tokens += [(self.vocabulary.decode([t]), _short(p)) for t, p in paths[picked]]
        self.lines[line.label] = {
            "options": dict(zip(options, map(_short, chances), strict=True)),
            "mass": _short(sum(chances)),
            "probability": _short(chances[picked] / sum(chances)),
        }
        return options[picked]

    def _numeral(self, so_far: re.Pattern[str]) -> Steps[str]:
        """Forced up to the first digit; after that it ends where the model would leave it."""
        tokens = self.vocabulary.encode(self.prompt + self.text)
        pieces = self.vocabulary.numeral_pieces
        value = ""
        while True:
            (logprobs,) = yield [tokens]
            allowed = [t for t, piece in pieces.items() if so_far.fullmatch(value + piece)]
            if any(map(str.isdigit, value)):
                token = self._pick(logprobs)
                if token not in allowed:
                    break
            else:
                token = allowed[self._pick(logprobs[allowed])]
            self.tokens.append((pieces[token], _short(logprobs[token])))
            tokens += (token,)
            value += pieces[token]
        if self.tokens[-1][0] in ".,/":  # punctuation after the number, not part of it
            self.tokens.pop()
        return value.rstrip(".,/")

    def _words(self, limit: int, until: re.Pattern[str] | None = None) -> Steps[str]:
        context = self.vocabulary.encode(self.prompt + self.text)
        written: Tokens = ()
        text = ""
        while True:
            (logprobs,) = yield [context + written]
            token = self._pick(logprobs)
            if token in self.vocabulary.stops:
                return text
            longer = self.vocabulary.decode((*written, token))
            if until and until.search(longer.lstrip()):
                return until.split(longer.lstrip())[0]
            if len(written) == limit:
                self.cut_off = True
                return text
            self.tokens.append((self.vocabulary.decode([token]), _short(logprobs[token])))
            written, text = (*written, token), longer

    def _pick(self, logprobs: Sequence[float] | LogProbabilities) -> int:
        scores = np.asarray(logprobs)
        if not self.temperature:
            return int(scores.argmax())
        total = np.cumsum(np.exp((scores - scores.max()) / self.temperature), dtype=np.float64)
        return int(np.searchsorted(total, self.rng.uniform() * total[-1], side="right"))


def _short(number: float) -> float:
    return float(f"{number:.7g}")
