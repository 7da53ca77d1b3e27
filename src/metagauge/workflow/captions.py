"""Figures' captions as `snakemake --report` wants them: Jinja templates of reStructuredText."""

import re
from collections.abc import Iterable
from pathlib import Path

from metagauge.core.layout import FIGURES

_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def as_rst(text: str) -> str:
    """A backslash before each mark disarms both languages, since it also parts `{{`."""
    return _ASCII_PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split())) + "\n"


def write_captions(outputs: Iterable[str]) -> None:
    for output in map(Path, outputs):
        caption = Path(FIGURES, f"{output.stem}.txt").read_text(encoding="utf-8")
        output.write_text(as_rst(caption), encoding="utf-8")
