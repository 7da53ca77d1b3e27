"""Separating what a model thought from what it said."""

import re

_NAMES = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
_MARK = re.compile(
    rf"(?P<open><{_NAMES}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|<\|channel\|>analysis<\|message\|>)"
    rf"|</{_NAMES}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>"
    r"|(?:<\|end\|><\|start\|>assistant)?(?P<final><\|channel\|>final<\|message\|>)",
    re.IGNORECASE,
)


def split_reasoning(text: str) -> tuple[str, str]:
    """Return (visible, reasoning).

    A block that never closes runs to the end. A block that closes without having opened began in
    the chat template, so it runs from the start.
    """
    visible: list[str] = []
    reasoning: list[str] = []
    inside = False
    position = 0
    for mark in _MARK.finditer(text):
        hidden = inside or (position == 0 and not mark["open"])
        (reasoning if hidden else visible).append(text[position : mark.start()])
        inside = bool(mark["open"])
        position = mark.end()
    (reasoning if inside else visible).append(text[position:])
    return _joined(visible), _joined(reasoning)


def _joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
