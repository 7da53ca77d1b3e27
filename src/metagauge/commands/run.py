"""`metagauge run`."""

import os
import re
import sys
from pathlib import Path

import typer

PACKAGE = Path(__file__).parent.parent


def snakefile() -> Path:
    """The copy that a wheel carries or, in an editable install, the checkout's own."""
    carried = PACKAGE / "carried" / "Snakefile"
    return carried if carried.exists() else PACKAGE.parent.parent / "Snakefile"


def run(context: typer.Context) -> None:
    """Run the workflow in this folder on its config.yaml. Other arguments go to Snakemake."""
    # The user's arguments come first, where a target cannot be taken for an option's value.
    command = [sys.executable, "-m", "snakemake", *context.args, "--snakefile", str(snakefile())]
    if not _given(context.args, r"--(cores|jobs)(=.*)?|-[a-z]*[cj](\d*|all)"):
        command += ["--cores", "8"]
    if not _given(context.args, r"--(dry-?run|quiet|verbose)(=.*)?|-[a-z]*[nq][a-z\d]*"):
        command += ["--quiet", "rules"]  # lists of each job's files would bury the warnings
    os.execv(sys.executable, command)


def _given(arguments: list[str], option: str) -> bool:
    return any(re.fullmatch(option, word) for word in arguments)
