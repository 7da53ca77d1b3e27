"""`metagauge analyze`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

Format = StrEnum("Format", ["TEXT", "CSV"])
Surer = StrEnum("Surer", ["HIGHER", "LOWER"])


def _column(holding: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column of {holding}.")


def analyze(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="CSV, TSV, xlsx, JSON Lines, Parquet, Inspect AI logs or lm-evaluation-harness "
            "sample files.",
        ),
    ],
    scale: Annotated[
        str | None,
        typer.Option(metavar="LOW:HIGH", help="The confidence scale, where it is not plain."),
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Also slice by this. Repeatable.")
    ] = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="The main metrics as text, or all of them as CSV.")
    ] = Format.TEXT,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the table and the figures here.")
    ] = None,
    correct: Annotated[str | None, _column("correctness, or a log's scorer")] = None,
    confidence: Annotated[str | None, _column("confidence")] = None,
    decision: Annotated[str | None, _column("KEEP or WITHDRAW")] = None,
    model: Annotated[str | None, _column("models or participants")] = None,
    item: Annotated[str | None, _column("item ids")] = None,
    stimulus: Annotated[str | None, _column("right answers")] = None,
    response: Annotated[str | None, _column("given answers")] = None,
    cluster: Annotated[str | None, _column("groups of trials that are not independent")] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Compare each model with this one only.")
    ] = None,
    within: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Also give AUROC2 within these groups. Repeatable."),
    ] = None,
    surer: Annotated[
        Surer | None,
        typer.Option(help="Which way is surer, for a score that is no probability."),
    ] = None,
    drop_invalid: Annotated[
        bool,
        typer.Option("--drop-invalid", help="Count and leave out unreadable or off-scale values."),
    ] = False,
    resamples: Annotated[
        int, typer.Option(min=100, max=1_000_000, metavar="N", help="For intervals and tests.")
    ] = 10_000,
) -> None:
    """Metrics for trials that were collected elsewhere."""
    from metagauge.analysis.inputs import read_files
    from metagauge.analysis.metrics import analysis_of
    from metagauge.analysis.options import Options
    from metagauge.analysis.output import check_folder, write_analysis
    from metagauge.analysis.pooling import pooled
    from metagauge.analysis.summary import printable, summary
    from metagauge.files.spreadsheet import csv_text

    def tell(notes: list[str]) -> None:
        for note in notes:
            print(printable(note), file=sys.stderr)

    options = Options.of(locals())
    if out:
        check_folder(out, files)
    pool = pooled(read_files(files, options), options)
    tell(pool.notes)
    analysis = analysis_of(pool, options)
    tell([note for note in analysis.notes if note not in pool.notes])
    table = csv_text(analysis.metrics.frame())
    as_csv = output_format is Format.CSV
    typer.echo(table.encode() if as_csv else f"\n{summary(analysis.metrics)}\n", nl=False)
    if out:
        left_out = write_analysis(analysis, out)
        tell([*left_out, f"Wrote the table, the notes and the figures to {out}."])
