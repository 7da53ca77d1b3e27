"""Any text as LaTeX that pdflatex sets with no package and no choice of font encoding."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc import latexencode

_IN_STANDARD_FONTS = re.compile(
    "[!-\u017f\u0391-\u03c9\u2013\u2014\u2018\u2019\u201c\u201d\u2020\u2026\u2032\u20ac"
    "\u2192\u2212\u221e\u2248\u2264\u2265\ufb00-\ufb04]"
)
_NEEDS_A_PACKAGE = re.compile(r"\\(k|dh|dj|ng|th|guillemot\w+)\b", re.IGNORECASE)
_MACROS = {
    code: macro
    for code, macro in latexencode.get_builtin_uni2latex_dict().items()
    if _IN_STANDARD_FONTS.match(chr(code)) and not _NEEDS_A_PACKAGE.search(macro)
}
# Braces keep these from being read as an argument of `\\`, or as half of a ligature.
_MACROS |= {ord(mark): f"{{{mark}}}" for mark in "[]*`"}
_MACROS |= {ord("|"): r"\textbar", ord("<"): r"\textless", ord(">"): r"\textgreater"}
# As text, these would come from a font that many installations have only as a bitmap.
_AS_MATHS = {"\u00d7": "times", "†": "dagger", "→": "to", "·": "cdot"}
_MACROS |= {ord(mark): rf"$\{name}$" for mark, name in _AS_MATHS.items()}
_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[latexencode.UnicodeToLatexConversionRule(latexencode.RULE_DICT, _MACROS)],
    # No standard font has it. Its number keeps two such names apart.
    unknown_char_policy=lambda character: f"{{[}}U+{ord(character):04X}{{]}}\\allowbreak{{}}",
    unknown_char_warning=False,
)


@lru_cache(maxsize=4096)
def tex(text: str, breakable: bool = False) -> str:
    """With `breakable`, a line may also end inside a long name."""
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("\x7f", " ").split())
    pieces = re.split("(?<=[_/;=])", plain) if breakable else [plain]
    written = r"\allowbreak{}".join(map(_ENCODER.unicode_to_latex, pieces))
    return re.sub(r"-(?=-)", "-{}", written)
