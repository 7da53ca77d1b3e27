"""A saved figure, ready to be embedded."""

import base64
import struct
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

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")


def read_picture(folder: Path, name: str) -> Picture:
    caption = (folder / f"{name}.txt").read_text(encoding="utf-8").strip()
    files = [] if caption.startswith(NOT_DRAWN) else pages(folder, name, "png")
    return Picture(name, caption, tuple(_image(file.read_bytes()) for file in files))


def _image(png: bytes) -> Image:
    pixels = struct.unpack(">II", png[_SIZE_IN_PNG])
    width, height = (round(each / _PIXELS_PER_CSS_PIXEL) for each in pixels)
    return Image(base64.b64encode(png).decode(), width, height)
