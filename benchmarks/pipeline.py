"""What the workflow costs.

    python benchmarks/pipeline.py default    the shipped config from nothing, and then idle
    python benchmarks/pipeline.py scale      MIRROR on simulated models, up to its paper's scale

Runs take place in temporary folders. Each job's log ends with its CPU time and peak memory.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq
import yaml

ROOT = Path(__file__).parents[1]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "8"]
OURS = [*SNAKEMAKE, "--snakefile", str(ROOT / "Snakefile")]
COST = re.compile(r"([\d.]+) s of CPU time, (\d+) MB")
PAPER_LIKE = {"questions": 400, "composite_tasks": 320, "transfer_tasks": 200}
PAPER_LIKE |= {"feedback_dialogues": 160, "framed_questions": 80, "social_questions": 112}


def seconds(command, folder):
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def show_stages(folder):
    costs = defaultdict(list)
    for log in (folder / "logs").rglob("*.log"):
        if found := COST.search(log.read_text()):
            stage = Path(log.relative_to(folder).parts[1]).stem
            costs[stage].append((float(found[1]), int(found[2])))
    for stage, jobs in sorted(costs.items()):
        times, peaks = zip(*jobs, strict=True)
        print(f"  {stage:14} {len(jobs):3} jobs {sum(times):7.1f} CPU s {max(peaks):6} MB at most")


def default(folder):
    shutil.copy(ROOT / "config.yaml", folder)
    shutil.copytree(ROOT / "data/raw/responses", folder / "data/raw/responses")
    print(f"from nothing: {seconds(OURS, folder):.0f} s")
    show_stages(folder)
    bare = folder / "bare"
    bare.mkdir()
    (bare / "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
    pairs = [(seconds(OURS, folder), seconds(SNAKEMAKE, bare)) for _ in range(7)]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    print(f"nothing to do: {ours:.2f} s; bare Snakemake {peer:.2f} s; ratio {ours / peer:.2f}")


def scale(folder):
    """The last run adds to the one before, whose branches it keeps, so their logs still count."""
    for models, shrink in ((4, 4), (4, 1), (16, 1)):
        place = folder / str(shrink)
        place.mkdir(exist_ok=True)
        config = {
            "size": "paper",
            "studies": ["mirror"],
            "published": False,
            "mirror": {key: count // shrink for key, count in PAPER_LIKE.items()},
            "models": [
                {"name": f"m{n}", "provider": "simulated", "model": "noisy", "seed": n}
                for n in range(models)
            ],
        }
        (place / "config.yaml").write_text(yaml.safe_dump(config))
        seconds(OURS, place)
        files = (place / "data/processed/trials").rglob("*.parquet")
        print(f"{models} models, {sum(pq.read_metadata(f).num_rows for f in files):,} trials")
        show_stages(place)


if __name__ == "__main__":
    if sys.argv[1:] not in (["default"], ["scale"]):
        sys.exit(__doc__)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as temporary:
        {"default": default, "scale": scale}[sys.argv[1]](Path(temporary))
