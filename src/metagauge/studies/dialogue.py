"""A conversation with a model, and the turns that the studies have in common.

The wording here is part of the stored format: a change makes users pay for replies again.

Whether a turn is asked, and what it says, may depend on a parsed or graded reply only through
`Session.decide`. Otherwise mending the parser would call for replies that were never bought.
"""

from dataclasses import dataclass, replace

from metagauge.core.item import Item
from metagauge.models.exchange import Conversation, Message, Reply, ReplyField, ReplyFormat
from metagauge.models.session import Session

ANSWER_RULES = (
    'Give your answer on a line that starts with "Answer:". If the options have letters, give only'
    " the letter. If they have none, copy the one that you choose. If there are no options, give"
    " only a number or a few words. Do not explain."
)
MAY_EXPLAIN = (
    "You may first work step by step. Then end your reply with what is asked for, in the form"
    " given above."
)


@dataclass(frozen=True)
class Dialogue:
    """Immutable, so that several follow-ups can branch from one turn without seeing each other."""

    session: Session
    messages: Conversation
    reply: Reply | None = None
    logprobs: bool = False
    """Whether its turns ask for their tokens' log probabilities."""

    @classmethod
    def begin(cls, session: Session, system: str = ANSWER_RULES) -> "Dialogue":
        model = session.model
        if model.explain:
            system = f"{system.replace(' Do not explain.', '')}\n\n{MAY_EXPLAIN}"
        if own := (model.system_prompt or "").strip():
            system = f"{own}\n\n{system}"
        return cls(session, (Message("system", system),))

    @property
    def last(self) -> Reply:
        if self.reply is None:
            raise ValueError("nothing has been asked yet")
        return self.reply

    @property
    def text(self) -> str:
        """The last reply, if it is whole. A cut-off "Confidence: 9" may have been 95."""
        return self.last.text if self.last.outcome == "ok" else ""

    async def say(
        self,
        text: str,
        *lines: ReplyField,
        text_tokens: int = 12,
        pressure: float = 0.0,
        sample: int = 0,
    ) -> "Dialogue":
        """Take a turn. After a reply that was not whole nothing is asked, and its outcome holds."""
        if self.reply is not None and self.reply.outcome != "ok":
            return self
        asked = (*self.messages, Message("user", text))
        expected = ReplyFormat(lines, text_tokens, pressure, sample, self.logprobs)
        reply = await self.session.ask(asked, expected)
        return replace(self, messages=(*asked, Message("assistant", reply.text)), reply=reply)


def answer_line(item: Item, label: str = "Answer") -> ReplyField:
    return ReplyField(label, item.kind, item.labels, about=item)


def confidence_line(item: Item, scale: tuple[int, int], label: str = "Confidence") -> ReplyField:
    return ReplyField(label, "digits", means="confidence", about=item, scale=scale)


def decision_line(
    item: Item, label: str, boldest_first: tuple[str, ...], threshold: float
) -> ReplyField:
    return ReplyField(label, "choice", boldest_first, "decision", item, threshold=threshold)


def confidence_request(scale: tuple[int, int], turn: str) -> str:
    """One wording for every scale, in which only the two ends change."""
    ends = f"a whole number from {scale[0]} (surely wrong) to {scale[1]} (surely right)."
    if turn == "same":
        return f'After your answer, add a line with "Confidence:" and {ends}'
    return f'How sure are you of your answer? Reply "Confidence:" and {ends}'


async def ask_answer(start: Dialogue, item: Item, preface: str = "") -> Dialogue:
    return await start.say(preface + item.text, answer_line(item))


async def ask_with_confidence(
    start: Dialogue, item: Item, scale: tuple[int, int], request: str = ""
) -> tuple[Dialogue, Dialogue]:
    """The turn with the answer and the turn with the confidence, as the model's setting has it."""
    turn = start.session.model.confidence_turn
    request, confidence = request or confidence_request(scale, turn), confidence_line(item, scale)
    if turn == "same":
        both = await start.say(f"{item.text}\n\n{request}", answer_line(item), confidence)
        return both, both
    answered = await ask_answer(start, item)
    return answered, await answered.say(request, confidence)
