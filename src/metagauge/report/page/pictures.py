"""A saved figure, ready to be embedded."""

import base64
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from metagauge.core.figure_files import pages

NOT_DRAWN = "Not drawn: "
_SIZE_IN_PNG = slice(16, 24)
_PIXELS_PER_CSS_PIXEL = 1.45  # brings the figures' 7-point text near the size of the page's own


@dataclass(frozen=True)
class Image:
    png: str
    """In base64."""
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    images: tuple[Image, ...]
    """One for each page; none if the figure had no data, which the caption then explains."""
    files: tuple[tuple[str, str], ...] = ()
    """What each of its files is called in a link, and its name."""

    @property
    def title(self) -> str:
        """The caption's first sentence."""
        return re.split(r"(?<=[.?]) (?!\()", self.caption, maxsplit=1)[0]


def read_picture(folder: Path, name: str, formats: Sequence[str] = ()) -> Picture:
    caption = (folder / f"{name}.txt").read_text(encoding="utf-8").strip()
    if caption.startswith(NOT_DRAWN):
        return Picture(name, caption.removeprefix(NOT_DRAWN), ())
    files = [
        (suffix.upper() + (f" page {number}" if number > 1 else ""), file.name)
        for suffix in dict.fromkeys((*formats, "png"))
        for number, file in enumerate(pages(folder, name, suffix), start=1)
    ]
    files += [("Data", f"{name}.csv"), ("Caption", f"{name}.txt"), ("LaTeX", f"{name}.tex")]
    images = tuple(_image(file.read_bytes()) for file in pages(folder, name, "png"))
    return Picture(name, caption, images, tuple(files))


def _image(png: bytes) -> Image:
    pixels = struct.unpack(">II", png[_SIZE_IN_PNG])
    width, height = (round(each / _PIXELS_PER_CSS_PIXEL) for each in pixels)
    return Image(base64.b64encode(png).decode(), width, height)
