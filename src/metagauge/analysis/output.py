"""Writing an analysis to a folder."""

from collections.abc import Iterable
from pathlib import Path

from metagauge.analysis.metrics import Analysis
from metagauge.errors import UserError
from metagauge.files.spreadsheet import write_csv


def check_folder(out: Path, inputs: Iterable[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise UserError(f"The output {out} is a file. Name a folder.")
    written = {(out / name).resolve() for name in ("metrics.csv", "notes.txt")}
    for path in inputs:
        if path.resolve() in written:
            raise UserError(f"The output would overwrite the input {path}. Name another folder.")


def write_analysis(analysis: Analysis, out: Path) -> list[str]:
    """Write the table, the notes and the figures, and return notes on what those leave out."""
    import matplotlib as mpl

    from metagauge.analysis.figures import save_figures

    try:
        out.mkdir(parents=True, exist_ok=True)
        write_csv(analysis.metrics.frame(), out / "metrics.csv")
        (out / "notes.txt").write_text("\n".join(analysis.notes) + "\n", encoding="utf-8")
        with mpl.rc_context():  # Our style must not stay on a notebook's own plots.
            return save_figures(analysis, out / "figures")
    except OSError as error:
        raise UserError(f"{error.filename} cannot be written: {error.strerror}.") from None
