"""Separating what a model thought from what it said."""

import re
from functools import lru_cache

_THOUGHT = r"(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratch_?pad)"
_NAME = rf"(?:[a-z]{{1,12}}[:_])?(?:{_THOUGHT}(?:_(?:process|content|block))?|monologue)"
_BAR = "[|\uff5c]"
_GAP = "[_\u2581 ]"
_OPENS = (
    rf"<{_NAME}(?: [^<>\n]{{1,200}})?>|\[{_THOUGHT}\]|◁{_THOUGHT}▷",
    rf"<{_BAR}(?:(?:begin|start){_GAP}(?:of{_GAP})?)?{_THOUGHT}(?:{_GAP}(?:begin|start))?{_BAR}>",
    r"<\|channel\|>(?:analysis|commentary)[^<\n]{0,80}(?:<\|constrain\|>\w{1,20})?<\|message\|>",
    r"(?-i:\Aanalysis(?=[A-Z\d])|\Aanalysis(?=(?s:.*)assistantfinal))",  # without special tokens
    rf"<\|channel>{_THOUGHT}|<unused94>(?:thought)?|<\|inner_prefix\|>",
    r"<details type=\"reasoning\"[^<>]{0,200}>",
    r"\AHere (?:is my thought process|are my reasoning steps):",
    r"\AThinking\.\.\.(?=(?s:.*)\.\.\.done thinking)",
    r"\A#{1,3} Thinking\n(?=(?s:.*)\n#{1,3} Final Response)",
)
_CLOSES = (
    rf"</{_NAME}>|\[/{_THOUGHT}\]|◁/{_THOUGHT}▷",
    rf"<{_BAR}(?:(?:/|end{_GAP}(?:of{_GAP})?){_THOUGHT}|{_THOUGHT}{_GAP}end){_BAR}>",
    r"(?:<\|end\|><\|start\|>assistant)?<\|channel\|>final ?(?:<\|constrain\|>\w{1,20} ?)?"
    r"<\|message\|>",
    r"(?-i:assistantfinal)",
    r"<channel\|>|<unused95>|<\|inner_suffix\|>|\[BEGIN FINAL RESPONSE\]|\.\.\.done thinking\.",
)
_CLOSES_IF_OPEN = r"</details>|Here is my response:|^#{1,3} Final Response$"
_MARK = re.compile(
    rf"(?:\A|(?=[^\w\s]|assistantfinal|Here is my ))"  # where a mark can begin, to spare the rest
    f"(?:(?P<open>{'|'.join(_OPENS)})|{'|'.join(_CLOSES)}|(?P<if_open>{_CLOSES_IF_OPEN}))",
    re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(rf"^ {{0,3}}```(?:(?P<thought>{_THOUGHT})|(?P<other>\w+))?[ \r]*$", re.I | re.M)


@lru_cache(maxsize=4)  # a reply is read several times in a row
def split_reasoning(text: str) -> tuple[str, str]:
    """Return (visible, reasoning).

    A block that never closes runs to the end. A block that closes without having opened began in
    the chat template, so it runs from the start.
    """
    text = _fences_as_tags(text.lstrip())
    visible: list[str] = []
    reasoning: list[str] = []
    inside = False
    position = 0
    for mark in _MARK.finditer(text):
        if mark["if_open"] and not inside:
            continue
        hidden = inside or (position == 0 and not mark["open"])
        (reasoning if hidden else visible).append(text[position : mark.start()])
        inside = bool(mark["open"])
        position = mark.end()
    (reasoning if inside else visible).append(text[position:])
    return _joined(visible), _joined(reasoning)


def _fences_as_tags(text: str) -> str:
    """A fenced thought ends as any fenced code does, and may hold some."""
    depth = 0

    def rewritten(fence: re.Match[str]) -> str:
        nonlocal depth
        if depth == 0:
            depth = int(bool(fence["thought"]))
            return "<think>" if depth else fence[0]
        depth += 1 if fence["thought"] or fence["other"] else -1
        return fence[0] if depth else "</think>"

    return _FENCE.sub(rewritten, text)


def _joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
