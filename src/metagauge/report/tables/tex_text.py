"""Any text as LaTeX that pdflatex sets with no package and no choice of font encoding."""

import re
import unicodedata
from functools import lru_cache

_SPECIAL = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    # Braces keep these from being read as an argument of `\\`, or as half of a ligature.
    **{mark: f"{{{mark}}}" for mark in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "{''}",
    "\u2013": r"\textendash{}",
    "\u2014": r"\textemdash{}",
    "\u2018": "{`}",
    "\u2019": "'",
    "\u201c": "{``}",
    "\u201d": "{''}",
    "\u2032": "$'$",
    "\u2212": "$-$",
    "\u03bf": "$o$",
    "\u03c2": r"$\varsigma$",
    "\u0131": r"\i{}",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "œ": r"\oe{}",
    "Œ": r"\OE{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "\u00d7": r"$\times$",
    "±": r"$\pm$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
    "→": r"$\to$",
    "·": r"$\cdot$",
    "∞": r"$\infty$",
    "†": r"$\dagger$",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_GREEK = {*map(chr, range(0x3B1, 0x3CA)), *"ΓΔΘΛΞΠΣΦΨΩ"}
"""The letters that TeX calls by their names. The other capitals look like Latin ones."""


@lru_cache(maxsize=4096)
def tex(text: str, breakable: bool = False) -> str:
    """With `breakable`, a line may also end inside a long name."""
    plain = " ".join(unicodedata.normalize("NFC", text).split())
    written = "".join(map(_breaking if breakable else _character, plain))
    return re.sub(r"-(?=-)", "-{}", written)


def set_length(text: str) -> int:
    """About how many characters the text takes on the page, where a code point takes nine."""
    return len(text) if text.isascii() else len(text) + 8 * tex(text).count("U+")


def _breaking(character: str) -> str:
    return _character(character) + (r"\allowbreak{}" if character in "_/;=" else "")


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii() and character.isprintable():
        return character
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    parts = unicodedata.normalize("NFKD", character)
    base, *marks = list(parts)
    if len(marks) == 1 and marks[0] in _ACCENTS and base.isascii() and base.isalpha():
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    if parts != character and not any(map(unicodedata.combining, parts)):
        return "".join(map(_character, parts))
    # No standard font has it. Its number keeps two such names apart.
    return f"{{[}}U+{ord(character):04X}{{]}}\\allowbreak{{}}"
