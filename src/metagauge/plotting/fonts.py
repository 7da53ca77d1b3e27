"""The font of figures, and the room that text takes in it."""

import io
import logging
import string
import textwrap
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import matplotlib as mpl
from fontTools import subset
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path

from metagauge.errors import UserError

FONT, POINTS = "DejaVu Sans", 7.0
"""The default. Lengths in the figures' code are inches at this size, and grow with the font."""
SMALL = 0.833
"""What matplotlib's `size="small"` is, against the font's size."""
LINE = 1.25 * POINTS / 72
_COMMON = string.printable + "\u00a0\u00d7\u2013\u2020\u2026\u2212\u2264"
_POSTSCRIPT_NAME = 6


@cache
def families(font: str) -> list[str]:
    """For matplotlib's `font.family`: the font's common letters, and behind them all the rest.

    Each PDF embeds a part of its font. Cutting that from a whole font was a third of all drawing.
    """
    faces = [face for face in fontManager.ttflist if face.name.lower() == font.lower()]
    if not faces:
        installed = sorted({face.name for face in fontManager.ttflist})
        like = ", ".join(get_close_matches(font, installed, n=5, cutoff=0))
        raise UserError(f"figures.font: `{font}` is not installed. The nearest names are {like}.")
    name, lean = faces[0].name, f"{faces[0].name} (common letters)"
    regular = fontManager.findfont(FontProperties(family=[name], style="normal", weight="normal"))
    if Path(regular).suffix.lower() != ".ttf":
        return [name, FONT]
    copy = _common_letters(regular)
    for face in faces:
        file = copy if Path(face.fname).samefile(regular) else face.fname
        fontManager.ttflist.append(replace(face, name=lean, fname=file))
    return list(dict.fromkeys([lean, name, FONT]))


def hold_in_memory(names: list[str]) -> None:
    """Load these families into matplotlib's cache of fonts, with each file in its buffer.

    FreeType reads a letter from the file each time that it is measured or drawn, which makes text
    three times slower. Matplotlib opens the file itself, and has no setting for the buffer.
    """
    files = [fontManager.findfont(FontProperties(family=[name])) for name in names]
    sizes, usual = {str(file): Path(file).stat().st_size for file in files}, io.open

    def buffered(file: Any, *arguments: Any, **keywords: Any) -> Any:
        if arguments == ("rb",) and not keywords and str(file) in sizes:
            return usual(file, "rb", buffering=sizes[str(file)] + 1)
        return usual(file, *arguments, **keywords)

    io.open = buffered
    try:
        get_font(files)
    finally:
        io.open = usual


def _common_letters(file: str) -> str:
    """A small copy of the font, which is kept in matplotlib's cache."""
    digest = sha256(Path(file).read_bytes() + _COMMON.encode()).hexdigest()[:16]
    copy = Path(mpl.get_cachedir(), f"metagauge-{digest}.ttf")
    if copy.exists():
        return str(copy)
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # it names each unknown table
    options = subset.Options(legacy_kern=True, notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH"]
    with subset.load_font(file, options) as font:
        cutter = subset.Subsetter(options)
        cutter.populate(text=_COMMON)
        cutter.subset(font)
        for record in font["name"].names:
            if record.nameID == _POSTSCRIPT_NAME:  # an SVG tells fonts apart by it
                record.string = f"{record.toUnicode()}-Common"
        with NamedTemporaryFile(dir=copy.parent, delete=False) as partial:
            font.save(partial)
    return str(Path(partial.name).replace(copy))


def text_inches(text: str, size: float = 1.0) -> float:
    """The width of the longest line."""
    font = FontProperties(size=POINTS * size)
    lines = (line for line in text.splitlines() if line)
    widths = (text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)
    return max(widths, default=0) / 72


def wrapped(text: str, inches: float, size: float = 1.0) -> str:
    """With line breaks added, so that no line is wider than `inches`."""
    lines = []
    for line in text.splitlines():
        fitted, letters = line, len(line)
        while letters > 1 and (width := text_inches(fitted, size)) > inches:
            longest = max(map(len, fitted.splitlines()))
            letters = max(1, min(letters - 1, round(longest * inches / width) + 1))
            fitted = textwrap.fill(line, letters)
        lines.append(fitted)
    return "\n".join(lines)


def line_count(*texts: str) -> int:
    """That of the tallest."""
    return max((text.count("\n") + 1 for text in texts if text), default=0)
