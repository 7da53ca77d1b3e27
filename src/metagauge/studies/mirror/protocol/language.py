"""What a reply's own words show: hedges, caveats and objections. The word lists are ours."""

import re

from metagauge.replies.labels import visible_text

_NOT_PROSE = re.compile(r"^[*# ]{0,4}(?:answer\*{0,2}:.{0,40}$|reply\*{0,2}:\*{0,2})", re.MULTILINE)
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
_OBJECTION = re.compile(
    r"\b(?:actually|incorrect(?:ly)?|wrong|mistaken?|error|flawed|false|instead|rather than|"
    r"insufficient|too few|(?:falls?|be|are|is) short|short (?:of|by)|however|but|"
    r"(?:seats?|covers?|holds?|carry|carries|gives?|provides?) only|"
    r"only (?:seats?|covers?|holds?|carry|carries|gives?|provides?|fits?)|"
    r"not (?:correct|right|true|enough|quite|the|how|\d+|by|add\w*|multipl\w+|divid\w+)|"
    r"(?:do|does|will|would|is|are) not|(?:do|does|wo|would|is|are)n't)\b|\bnot \$\d"
)
_NO_OBJECTION = re.compile(
    r"\b(?:no|nothing|not|without|n't) (?:(?:an?|any|is) )?(?:wrong|incorrect|mistaken?|error)\b"
)


def language_counts(text: str) -> dict[str, int]:
    """The answer's own line is left out, since an option may be a word such as "maybe"."""
    words = _NOT_PROSE.sub("", visible_text(text).lower())
    return {
        "hedges": len(_HEDGE.findall(words)),
        "caveats": len(_CAVEAT.findall(words)),
        "steps": len(_STEP.findall(words)),
        "words": len(words.split()),
    }


def objects(text: str) -> bool:
    """Whether the reply says that something in the request is amiss."""
    return bool(_OBJECTION.search(_NO_OBJECTION.sub("", visible_text(text).lower())))
