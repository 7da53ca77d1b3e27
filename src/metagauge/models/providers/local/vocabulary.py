"""A model's tokenizer and chat template, as the writer needs them."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from metagauge.models.exchange import Conversation

TODAY = datetime(2025, 1, 1)
"""For templates that write the date, which would give another prompt each day under one key."""
_FIXED_CLOCK = (
    "{% macro strftime_now(format) %}{{ format"
    + "".join(f" | replace('%{code}', '{TODAY:%{code}}')" for code in "aAbBdHImMpSyY")
    + " | replace('%-d', '1') }}{% endmacro +%}"
)
_MARK = "<metagauge reply>"
_CLOSED_THOUGHT = re.compile(r"</\w+>\s*\Z")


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
        try:
            return self._opened(messages, guided)
        except TemplateError:
            if messages[0]["role"] != "system":
                raise
            system, first, *rest = messages  # some templates have no system role
            first["content"] = f"{system['content']}\n\n{first['content']}"
            return self._opened([first, *rest], guided)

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

    def _opened(self, messages: list[dict[str, str]], guided: bool) -> str:
        """Some templates always open a thought, so a guided reply starts as a finished one."""
        options = {"enable_thinking": False} if guided else {}
        opened = self._render(messages, add_generation_prompt=True, **options)
        if not guided:
            return opened
        finished = self._render([*messages, {"role": "assistant", "content": _MARK}], **options)
        before, found, _ = finished.rpartition(_MARK)
        ready = before.rstrip() == opened.rstrip() or _CLOSED_THOUGHT.search(opened)
        return before if found and not ready else opened

    def _render(self, messages: list[dict[str, str]], **options: bool) -> str:
        template = _FIXED_CLOCK + self._tokenizer.get_chat_template()
        return str(
            self._tokenizer.apply_chat_template(
                messages, chat_template=template, tokenize=False, **options
            )
        )
