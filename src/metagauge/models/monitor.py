"""Warns early when the replies being bought are of little use."""

from collections import Counter

from metagauge.models.exchange import Reply, ReplyField, Request
from metagauge.models.settings import ModelSettings
from metagauge.replies.decision import read_decision
from metagauge.replies.parse import read_confidence, read_reply

FEWEST = 5
SHARE = 0.2
PARSED = 300
"""Only the first replies are parsed here. The trials have the rates for all."""


class ReplyMonitor:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        self._on = model.writes_freely
        self._replies = self._asked_logprobs = 0
        self._faults: Counter[str] = Counter()
        self._warned: set[str] = set()

    def warning(self, request: Request, reply: Reply) -> str | None:
        """Take in a reply. Each warning is returned once."""
        if not self._on:
            return None
        self._replies += 1
        self._asked_logprobs += request.expected.logprobs
        fault = self._fault(request, reply)
        if fault is None or fault in self._warned:
            return None
        self._faults[fault] += 1
        among = self._asked_logprobs if fault == "no logprobs" else self._replies
        if self._faults[fault] < max(FEWEST, SHARE * among):
            return None
        self._warned.add(fault)
        return f"{self._faults[fault]} of the first {self._replies} replies {self._advice(fault)}"

    def _fault(self, request: Request, reply: Reply) -> str | None:
        if reply.outcome == "truncated":
            return (
                "truncated" if reply.input_tokens or reply.text or reply.reasoning else "too long"
            )
        if reply.outcome != "ok":
            return reply.outcome
        if request.expected.logprobs and not reply.probabilities:
            return "no logprobs"
        lines = request.expected.lines if self._replies <= PARSED else ()
        return None if all(_holds(reply.text, line) for line in lines) else "unparsed"

    def _advice(self, fault: str) -> str:
        cap = getattr(self._model, "max_tokens", None)
        return {
            "truncated": f"were truncated at the output cap, which reasoning counts against."
            f" Raise `max_tokens` (now {cap}), or lower `reasoning_effort` or `thinking_budget`."
            + " `redo_unusable` with `redo_max_tokens` buys only these again."
            * hasattr(self._model, "redo_max_tokens"),
            "too long": f"were truncated before they began. If the model's context cannot hold"
            f" the prompt and `max_tokens` (now {cap}), lower that; if it can, raise it.",
            "empty": "were empty, and so unparsed. If the model spent them on reasoning,"
            " raise `max_tokens` or lower `reasoning_effort`.",
            "no logprobs": "came without the log probabilities that were asked for, so the signals"
            " that need them will be missing. Set `logprobs: false` to stop paying for those.",
            "refused": "were refused. Check the account's content filter, or change `model`.",
            "unparsed": "were unparsed: they lack a line that was asked for. Try "
            + ("`confidence_turn: second`, " * (self._model.confidence_turn == "same"))
            + "a lower `temperature`, or an instruction-tuned `model`.",
        }[fault]


def _holds(text: str, line: ReplyField) -> bool:
    if line.means == "confidence":
        return read_confidence(text, line.scale).stated is not None
    if line.means == "decision":
        return read_decision(text, line.options, line.label) is not None
    if line.about is None or line.label != "Answer":
        return True
    reading = read_reply(text, line.about.kind, line.about.letters, option_texts=line.about.options)
    return reading.answer is not None or reading.refused
