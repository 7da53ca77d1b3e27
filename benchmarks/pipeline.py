"""What the workflow costs.

    python benchmarks/pipeline.py default    the released config, here and at the release; then idle
    python benchmarks/pipeline.py scale      MIRROR on simulated models, up to its paper's scale

Runs take place in temporary folders. Each job's log ends with its CPU time and peak memory.
`default` needs the git history, and METAGAUGE_SOURCES, so that no download is timed.
"""

import csv
import os
import re
import resource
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
RELEASE = "fd2d155"
COST = re.compile(r"([\d.]+) s of CPU time, (\d+) MB")
PAPER_LIKE = {"questions": 400, "composite_tasks": 320, "transfer_tasks": 200}
PAPER_LIKE |= {"feedback_dialogues": 160, "framed_questions": 80, "social_questions": 112}


def seconds(command, folder, code=ROOT):
    """The CPU time of a command with all its jobs, and its wall time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    environment = os.environ | {"PYTHONPATH": str(code / "src")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), time.perf_counter() - start


def show_stages(folder):
    costs = defaultdict(list)
    for log in (folder / "logs").rglob("*.log"):
        if found := COST.search(log.read_text()):
            stage = Path(log.relative_to(folder).parts[1]).stem
            costs[stage].append((float(found[1]), int(found[2])))
    for stage, jobs in sorted(costs.items()):
        times, peaks = zip(*jobs, strict=True)
        print(f"  {stage:14} {len(jobs):3} jobs {sum(times):7.1f} CPU s {max(peaks):6} MB at most")


def made(folder):
    """The rows of the metrics table, and the files of the figures and tables."""
    with (folder / "results/tables/metrics.csv").open(encoding="utf-8") as file:
        names = ("study", "origin", "model", "slice", "metric")
        rows = {tuple(row[name] for name in names) for row in csv.DictReader(file)}
    return rows, {str(file.relative_to(folder)) for file in (folder / "results").rglob("*.*")}


def rebuild(name, code, release, folder):
    """The release's config and replies. A later code adds those to the prompts it corrected."""
    for store in (release / "data/raw/responses").iterdir():
        place = store.relative_to(release)
        for source in dict.fromkeys((store, code / place)):
            shutil.copytree(source, folder / place, dirs_exist_ok=True)
    shutil.copy(release / "config.yaml", folder)
    subprocess.run([sys.executable, "-m", "compileall", "-q", code / "src"], check=True)
    cpu, wall = seconds([*SNAKEMAKE, "--snakefile", code / "Snakefile"], folder, code)
    print(f"{name}: {cpu:.0f} CPU s, {wall:.0f} s on the clock")
    show_stages(folder)
    return cpu


def default(folder):
    if not os.environ.get("METAGAUGE_SOURCES"):
        sys.exit(__doc__)
    release, then, now = (folder / name for name in ("release", "then", "now"))
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    release.mkdir()
    subprocess.run(["tar", "-x"], cwd=release, input=archive.stdout, check=True)
    ours, theirs = rebuild("now", ROOT, release, now), rebuild(RELEASE, release, release, then)
    print(f"CPU time now over {RELEASE}'s: {ours / theirs:.2f}")
    for noun, old, new in zip(("rows", "files"), made(then), made(now), strict=True):
        print(f"{len(old):,} {noun} then, {len(new):,} now; lost: {len(old - new)}")
        print(*(f"  {each}\n" for each in sorted(old - new)[:10]), sep="", end="")
    idle(now, folder / "bare")


def idle(folder, bare):
    bare.mkdir()
    (bare / "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
    pairs = [(seconds(OURS, folder)[0], seconds(SNAKEMAKE, bare)[0]) for _ in range(7)]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    print(f"nothing to do: {ours:.2f} CPU s; bare Snakemake {peer:.2f}; ratio {ours / peer:.2f}")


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
