"""A saved figure, ready to be embedded."""

import base64
import struct
from dataclasses import dataclass
from pathlib import Path

NOT_DRAWN = "Not drawn: "
_SIZE_IN_PNG = slice(16, 24)
_PIXELS_PER_CSS_PIXEL = 1.45  # brings the figures' 7-point text near the size of the page's own


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: str
    """In base64; empty if the figure had no data, which the caption then explains."""
    width: int = 0
    height: int = 0

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")


def read_picture(folder: Path, name: str) -> Picture:
    caption = (folder / f"{name}.txt").read_text(encoding="utf-8").strip()
    if caption.startswith(NOT_DRAWN):
        return Picture(name, caption, "")
    png = (folder / f"{name}.png").read_bytes()
    pixels = struct.unpack(">II", png[_SIZE_IN_PNG])
    width, height = (round(each / _PIXELS_PER_CSS_PIXEL) for each in pixels)
    return Picture(name, caption, base64.b64encode(png).decode(), width, height)
