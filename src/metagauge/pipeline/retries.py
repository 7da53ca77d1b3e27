"""Markers that make the next run repeat a job that Snakemake saw succeed.

A query that ends early must not fail, or it would block every summary. It raises a counter
instead, which is one of its rule's parameters; once the job is complete the counter rests.
"""

from metagauge.core import layout


def retry_count(*job: str) -> int:
    try:
        return layout.path(layout.RETRIES).joinpath(*job).stat().st_size
    except FileNotFoundError:
        return 0


def ask_for_retry(*job: str) -> None:
    marker = layout.path(layout.RETRIES).joinpath(*job)
    marker.parent.mkdir(parents=True, exist_ok=True)
    with marker.open("a") as file:
        file.write(".")  # the length is the count, so no write can be torn
