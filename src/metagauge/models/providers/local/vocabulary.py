"""A model's tokenizer and chat template, as the writer needs them."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from metagauge.models.exchange import Conversation


class Vocabulary:
    def __init__(self, tokenizer: Any, end_tokens: int | list[int] | None = None) -> None:
        self._tokenizer = tokenizer
        ends = end_tokens if isinstance(end_tokens, list) else [end_tokens]
        self.stops = {*ends, tokenizer.eos_token_id} - {None}

    def encode(self, text: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False))

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False))

    def prompt(self, conversation: Conversation, guided: bool) -> str:
        """The conversation in the model's template, open at the start of its reply."""
        messages = [message._asdict() for message in conversation]
        options = {"enable_thinking": False} if guided else {}
        try:
            return self._render(messages, options)
        except TemplateError:
            if messages[0]["role"] != "system":
                raise
            system, first, *rest = messages  # some templates have no system role
            first["content"] = f"{system['content']}\n\n{first['content']}"
            return self._render([first, *rest], options)

    @cached_property
    def numeral_pieces(self) -> dict[int, str]:
        """The tokens that can be part of a number, with their text."""
        # Byte-level and SentencePiece vocabularies mark a leading space in different ways.
        numeral = re.compile(r"[Ġ▁ ]?[-0-9.,/]*")
        return {
            token: re.sub("[Ġ▁]", " ", piece)
            for piece, token in sorted(self._tokenizer.get_vocab().items())
            if piece and numeral.fullmatch(piece)
        }

    def _render(self, messages: list[dict[str, str]], options: dict[str, bool]) -> str:
        return str(
            self._tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, **options
            )
        )
