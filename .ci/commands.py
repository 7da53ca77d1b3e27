"""Run the `sh` blocks of these Markdown files: commands.py FILE..."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```sh\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUN_ELSEWHERE = re.compile(r"make( test| live)?|pip install \.|metagauge run --workflow-profile .*")
"""By `.ci/run`, `.ci/install` and `.ci/slurm`."""


def main() -> None:
    for file in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as empty:
            folder = "."
            for block in BLOCK.findall(file.read_text(encoding="utf-8")):
                lines = (line.partition("  #")[0].rstrip() for line in block.splitlines())
                script = "\n".join(line for line in lines if not RUN_ELSEWHERE.fullmatch(line))
                print(f"{file}:\n{script}", flush=True)
                if "metagauge init" in script:  # the page's later blocks go on in that folder
                    folder = empty
                command = ["bash", "-euc", script]
                done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                if done.returncode:
                    sys.exit(f"{done.stdout}{done.stderr}Error: a command in {file} failed.")


if __name__ == "__main__":
    main()
