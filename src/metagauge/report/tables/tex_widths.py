"""Fit a table's columns to the line without shrinking. Widths are in ems of the table's font."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from metagauge.files.tex_text import tex

LINE = 38.5
"""The line of LaTeX's `article`, which at 4.8 inches is narrower than any journal's page."""
GAP = 0.5
"""Between two columns."""
NARROWEST = 5.5
"""For text that wraps."""
_LETTERS = {
    **dict.fromkeys(".,:;!'[]|il", 0.28),
    **dict.fromkeys(" -()fjrstI", 0.39),
    **dict.fromkeys("0123456789acegoz/\u2020", 0.5),
    **dict.fromkeys("bdhknpquvxy_", 0.56),
    **dict.fromkeys("MW\u2014\u2026\u221e", 1.03),
    **dict.fromkeys("m%#", 0.84),
}
"""Computer Modern's, which is wider than Times."""
_OTHER_LETTER, _CODE_POINT = 0.79, 5.0
_PIECE = re.compile(r"[^-_/;= ]+[-_/;=]?")


class Place(NamedTuple):
    """A column in one of the blocks that a table is set in."""

    column: int
    width: float
    """On the narrowest line."""
    wraps: bool


@lru_cache(maxsize=16384)
def ems(text: str) -> float:
    width = sum(_LETTERS.get(letter, _OTHER_LETTER) for letter in text)
    return width if text.isascii() else width + _CODE_POINT * tex(text).count("U+")


def blocks(natural: Sequence[float], least: Sequence[float], keys: int) -> list[list[Place]]:
    """Columns that one line cannot hold go in further blocks, which repeat the first `keys`."""
    rest = range(keys, len(natural))
    for count in range(1, max(1, len(rest)) + 1):
        size = max(1, math.ceil(len(rest) / count))
        parts = [[*range(keys), *rest[at : at + size]] for at in range(0, max(1, len(rest)), size)]
        if all(sum(least[column] + GAP for column in part) - GAP <= LINE for part in parts):
            break
    return [_shared(part, natural, least) for part in parts]


def _shared(columns: list[int], natural: Sequence[float], least: Sequence[float]) -> list[Place]:
    """What is left of the line goes to the columns that can use it, the short ones first."""
    spare = max(0.0, LINE + GAP - sum(least[column] + GAP for column in columns))
    places = []
    for served, column in enumerate(sorted(columns, key=lambda c: natural[c] - least[c])):
        wanted = natural[column] - least[column]
        given = min(wanted, spare / (len(columns) - served))
        spare -= given
        places.append(Place(column, least[column] + given, given < wanted))
    return sorted(places)


def specification(block: Sequence[Place], sides: Sequence[str]) -> str:
    """Columns that wrap share whatever the document's line leaves to them."""
    fixed = sum(place.width for place in block if not place.wraps) + GAP * (len(block) - 1)
    free = sum(place.width for place in block if place.wraps)
    return "".join(
        rf"p{{{math.floor(1000 * width / free) / 1000}\dimexpr\linewidth-{fixed:.2f}em\relax}}"
        if wraps
        else sides[column]
        for column, width, wraps in block
    )


@lru_cache(maxsize=16384)
def wrapping(text: str, width: float) -> str:
    """As LaTeX, in which a word that is wider than its column breaks, if nothing else will do."""
    words = []
    for word in unicodedata.normalize("NFKC", text).split():
        if all(ems(piece) < width for piece in _PIECE.findall(word)):
            words.append(tex(word, breakable=True))
        else:
            words.append(r"\penalty999{}".join(map(tex, re.findall(".{1,3}", word))))
    return r"\raggedright " + " ".join(words)
