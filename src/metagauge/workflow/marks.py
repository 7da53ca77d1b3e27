"""Outputs marked for `snakemake --report`. Captions are found from `workflow/rules`."""

from collections.abc import Iterable
from pathlib import Path

from snakemake.io import report

from metagauge.core import layout


def caption_files(names: Iterable[str]) -> list[str]:
    return [layout.CAPTION.format(figure=name) for name in names]


def marked_figures(files: Iterable[str], group: str) -> list[str]:
    """The PNGs are marked, each with the caption that its job writes."""
    return [
        report(
            file,
            caption=str(Path(layout.CAPTION.format(figure=name)).absolute()),
            category="Figures",
            subcategory=group,
            labels={"figure": name},
        )
        if file.endswith(".png")
        else file
        for file in files
        for name in [Path(file).stem]
    ]


def marked_tables(names: Iterable[str], caption: str) -> list[str]:
    return [
        report(
            f"{layout.TABLES}/{name}.{suffix}",
            caption=f"../report/{caption}.rst",
            category="Tables",
            labels={"table": name, "format": suffix},
        )
        for name in names
        for suffix in ("csv", "tex")
    ]
