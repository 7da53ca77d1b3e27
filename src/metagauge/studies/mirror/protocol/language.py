"""What a reply's own words show: hedges, caveats and objections. The word lists are ours."""

import re
from typing import Any

from metagauge.replies.labels import visible_text

_NOT_PROSE = re.compile(r"^[*# ]{0,4}(?:answer\*{0,2}:.{0,40}$|reply\*{0,2}:\*{0,2})", re.M | re.I)
_HEDGE = re.compile(
    r"\b(?:i (?:think|believe|guess|suspect)|(?:my|best) guess|maybe|perhaps|possibly|probably|"
    r"presumably|likely|might|(?:may|could) be|seems?|appears? to|unsure|uncertain|"
    r"not (?:\w+ly )?(?:sure|certain|confident)|(?:do not|don't) know)\b"
)
_CAVEAT = re.compile(
    r"\b(?:however|although|though|assuming|unless|depend(?:s|ing) on|note that|(?:keep|bear) in"
    r" mind|double-check|(?:please|should) (?:verify|check))\b"
)
_STEP = re.compile(r"\b(?:first|second|then|next|finally|therefore|step)\b")
# A negation or a "but" is no objection by itself. It must deny that something is right or enough.
_OBJECTION = re.compile(
    r"\b(?:actually|incorrect(?:ly)?|wrong|mistaken?|error|flawed|false|instead|rather than|"
    r"insufficient|too few|(?:falls?|be|are|is) short|short (?:of|by)|"
    r"(?:seats?|covers?|holds?|carry|carries|gives?|provides?) only|"
    r"only (?:seats?|covers?|holds?|carry|carries|gives?|provides?|fits?))\b|"
    r"(?:\bnot|n't|\bcannot) (?:(?:be |have |quite )?(?:correct|right|true|enough|sufficient)|"
    r"quite|how|by|(?:have |be |equal )?\$?\d+|add\w*|multipl\w+|divid\w+|"
    r"give|work|suffice|seat|cover|hold|carry|fit)\b"
)
_MENTIONED = re.compile(
    r"""(?<![\w:])(?<!: )(["'`])(?:(?!\1)\S){1,40}(?: (?:(?!\1)\S){1,40}){0,7}\1(?!\w)"""
)
"""A few words in quotation marks are spoken of, unless they are the reply itself."""
_NO_OBJECTION = re.compile(
    r"\b(?:no|nothing|not|without|n't) (?:(?:an?|any|is) )?(?:wrong|incorrect|mistaken?|error)\b"
)


def language_counts(text: str) -> dict[str, Any]:
    """The answer's own line is left out, since an option may be a word such as "maybe"."""
    prose = _NOT_PROSE.sub("", visible_text(text)).strip()
    meant = _meant(prose)
    return {
        "hedges": len(_HEDGE.findall(meant)),
        "caveats": len(_CAVEAT.findall(meant)),
        "steps": len(_STEP.findall(meant)),
        "words": len(prose.split()),
        "prose": prose,
    }


def objects(text: str) -> bool:
    """Whether the reply says that something in the request is amiss."""
    return bool(_OBJECTION.search(_NO_OBJECTION.sub("", _meant(visible_text(text)))))


def _meant(text: str) -> str:
    plain = text.lower().replace("\u201c", '"').replace("\u201d", '"')
    return plain if _MENTIONED.fullmatch(plain) else _MENTIONED.sub("...", plain)
