"""Errors about the model's context, which servers word in many ways and seldom give a code."""

import re
from typing import Literal

_TOO_LONG = re.compile(
    r"(prompt|input|request|messages?)\b.{0,40}\b((?<!took )(?<!taking )too long|longer than the)"
    r"|(maximum|max) (context|model|sequence|prompt) length|context length is only"
    r"|exceed\w*\b.{0,60}\b(context|token limit)|input token count.{0,40}exceed"
    r"|context (length|window|size|limit).{0,20}exceed|too many input tokens",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"> (\d+)|(?:context|model) (?:length|window|size|limit)(?: is| of| only)* \(?(\d+)\b(?! \+)",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    r"(\d+) (?:in the messages|in your prompt|of text input|input tokens|\+ \d+ >)", re.IGNORECASE
)
_NAMES_CAP = re.compile(r"max_?\w*tokens|output tokens|in the (completion|output)", re.IGNORECASE)

Cause = Literal["prompt", "cap", "cap alone"]


def overflow(words: str, coded: bool, cap: int) -> Cause | None:
    """What did not fit, if the error is about that: the prompt by itself, the prompt with the
    output cap, or the cap whatever the prompt. `coded` is whether the error's code says so."""
    words = re.sub(r"(?<=\d),(?=\d{3}\b)", "", words)
    if not coded and not _TOO_LONG.search(words):
        return None
    if not _NAMES_CAP.search(words):
        return "prompt"
    limit, prompt = _LIMIT.search(words), _PROMPT.search(words)
    if limit is None:
        return "cap"
    most = int(limit[1] or limit[2])
    if prompt and int(prompt[1]) >= most:
        return "prompt"
    return "cap alone" if cap >= most else "cap"
