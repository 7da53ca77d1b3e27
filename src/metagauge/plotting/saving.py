"""Write a figure with its data and its caption."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from metagauge.core import figure_files
from metagauge.core.metric_table import rows_looked_up
from metagauge.files.spreadsheet import write_csv
from metagauge.files.tex_text import tex
from metagauge.plotting.caveats import with_caveats
from metagauge.plotting.frame import framed
from metagauge.plotting.style import (
    FigureResult,
    NothingToDrawError,
    Style,
    say_in_panel,
    use_style,
)

# Without dates, two runs write the same bytes.
_OPTIONS: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


@contextmanager
def _collecting_once() -> Iterator[None]:
    """A figure is so many objects that Python would search the whole heap for garbage meanwhile."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.collect(0)
            gc.enable()


@_collecting_once()
def save_figure(
    draw: Callable[[], FigureResult], stem: Path, formats: Iterable[str], style: Style
) -> None:
    """Writes `stem` as PNG and in `formats`, its data as .csv and its caption as .txt and .tex."""
    drawn = drawn_in_style(draw, style)
    folder, name = stem.parent, stem.name
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in _OPTIONS:
        for earlier in figure_files.pages(folder, name, suffix)[1:]:
            earlier.unlink()
    for suffix in dict.fromkeys(("png", *formats)):
        for number, page in enumerate(drawn.pages, start=1):
            page.savefig(figure_files.page(folder, name, number, suffix), **_OPTIONS[suffix])
    write_csv(drawn.data, Path(f"{stem}.csv"))
    Path(f"{stem}.txt").write_text(drawn.caption + "\n", encoding="utf-8")
    Path(f"{stem}.tex").write_text(tex(drawn.caption) + "\n", encoding="ascii")


def drawn_in_style(draw: Callable[[], FigureResult], style: Style) -> FigureResult:
    use_style(style)
    try:
        with rows_looked_up() as rows:
            return framed(with_caveats(draw(), rows, style), style)
    except NothingToDrawError as reason:
        figure, message = style.figure(0.8), f"Not drawn: {reason}"
        axes = figure.add_subplot()
        axes.set_axis_off()
        say_in_panel(axes, message, columns=int(style.room * 16))
        return framed(FigureResult(figure, pd.DataFrame({"note": [message]}), message), style)
