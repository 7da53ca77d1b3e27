"""Who last wrote a folder's derived files, since Python and Snakemake can take turns in it."""

import uuid

from metagauge.core import layout

BY_PYTHON = "python "


def stamp() -> str:
    file = layout.path(layout.STAMP)
    return file.read_text() if file.exists() else ""


def stamp_python_run() -> str:
    layout.output(layout.STAMP).write_text(made := BY_PYTHON + uuid.uuid4().hex)
    return made


def outdate_python_run() -> None:
    """Snakemake cannot know what config Python's files came from, so its first rules get a newer
    input."""
    if stamp().startswith(BY_PYTHON):
        layout.path(layout.STAMP).write_text(uuid.uuid4().hex)
