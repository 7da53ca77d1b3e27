"""Write a figure with its data and its caption."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from metagauge.core.metric_table import rows_looked_up
from metagauge.files.spreadsheet import write_csv
from metagauge.plotting.caveats import with_caveats
from metagauge.plotting.style import (
    FigureResult,
    NothingToDrawError,
    Style,
    say_in_panel,
    use_style,
)

# Without dates, two runs write the same bytes.
METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def save_figure(
    draw: Callable[[], FigureResult], stem: Path, formats: Iterable[str], style: Style
) -> None:
    """Writes `stem` as PNG and in `formats`, its data as .csv and its caption as .txt."""
    drawn = drawn_in_style(draw, style)
    stem.parent.mkdir(parents=True, exist_ok=True)
    for suffix in dict.fromkeys(("png", *formats)):
        drawn.figure.savefig(f"{stem}.{suffix}", metadata=METADATA.get(suffix))
        drawn.figure.set_layout_engine("none")  # the layout is the slow part, and now stands
    write_csv(drawn.data, Path(f"{stem}.csv"))
    Path(f"{stem}.txt").write_text(drawn.caption + "\n", encoding="utf-8")


def drawn_in_style(draw: Callable[[], FigureResult], style: Style) -> FigureResult:
    use_style()
    try:
        with rows_looked_up() as rows:
            return with_caveats(draw(), rows, style)
    except NothingToDrawError as reason:
        return _notice(f"Not drawn: {reason}", style)


def _notice(message: str, style: Style) -> FigureResult:
    figure = style.figure(0.8)
    axes = figure.add_subplot()
    axes.set_axis_off()
    say_in_panel(axes, message, columns=int(style.width * 16))
    return FigureResult(figure, pd.DataFrame({"note": [message]}), message)
