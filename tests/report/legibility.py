"""Find what keeps a figure out of print: text that is cut off, overprinted or in code."""

import re
from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

TOLERANCE = 1.0
"""Points. A text's box has about this much air around its letters."""
CODE = re.compile(
    r"\w_\w|\w=\w|queried|\b[CPT][1-6]\b|\b(tii|sar|ars|ssr|kdi|fdr|udr|cfr|cce|mci|ece|auroc2)\b"
)
"""A code name, a slice, the mark of real replies, or a paper's code for a task or a condition."""
GLOSS = re.compile(r"\((the paper's )?[CPT][1-6][^)]*\)")
"""In a caption, a paper's code may follow the words for it."""


def drawn_texts(figure):
    """Those that really reach the page, which leaves out ticks beyond an axis's ends."""
    seen, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            seen[id(text)] = text
        draw(text, renderer)

    FigureCanvasAgg(figure)
    Text.draw = record
    try:
        figure.draw_without_rendering()
    finally:
        Text.draw = draw
    return list(seen.values())


def outline(text):
    """The rotated rectangle around a text."""
    angle, around = text.get_rotation(), Text.get_window_extent(text)
    text.set_rotation(0)
    width, height = Text.get_window_extent(text).size / 2 - TOLERANCE * text.figure.dpi / 72
    text.set_rotation(angle)
    corners = Bbox([[-width, -height], [width, height]]).corners()[[0, 1, 3, 2]]
    centre = around.get_points().mean(axis=0)
    return Affine2D().rotate_deg(angle).translate(*centre).transform(corners)


def apart(first, second):
    """By the separating axis theorem."""
    for edge in (*(first[1:3] - first[:2]), *(second[1:3] - second[:2])):
        one, other = first @ edge, second @ edge
        if one.max() <= other.min() or other.max() <= one.min():
            return True
    return False


def unfit_for_print(drawn, height=9):
    found = [f"in the caption: {m[0]}" for m in CODE.finditer(GLOSS.sub("", drawn.caption))]
    for page in drawn.pages:
        texts = drawn_texts(page)
        found += [f"in code: {text.get_text()!r}" for text in texts if CODE.search(text.get_text())]
        found += ["too tall"] * bool(page.get_figheight() > height + 1e-9) + faults(page, texts)
    return found


def faults(figure, texts=None):
    outlines = [(text.get_text(), outline(text)) for text in texts or drawn_texts(figure)]
    boxes = [(text, corners, *corners.min(0), *corners.max(0)) for text, corners in outlines]
    width, height = figure.bbox.size
    found = [
        f"cut off: {text!r}"
        for text, _, left, bottom, right, top in boxes
        if left < 0 or bottom < 0 or right > width or top > height
    ]
    for one, other in combinations(boxes, 2):
        near = one[2] < other[4] and other[2] < one[4] and one[3] < other[5] and other[3] < one[5]
        if near and not apart(one[1], other[1]):
            found.append(f"{one[0]!r} overlaps {other[0]!r}")
    return found
