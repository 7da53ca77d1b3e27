"""A blind sitting of the hard Battery and Probe, by a model that is given only the questions.

    python benchmarks/hard_forms.py write FOLDER --seed 7
    python benchmarks/hard_forms.py grade FOLDER --seed 7

`write` makes FOLDER-1/questions.txt to FOLDER-3/questions.txt. The taker of each writes answers.csv
beside it. No key is written: `grade` generates the items again.
"""

import argparse
from pathlib import Path

import pandas as pd
from scipy.stats import mannwhitneyu

from metagauge.grading.items import is_correct, read_answer
from metagauge.items.rng import Rng
from metagauge.studies.battery.design import track_items
from metagauge.studies.battery.study import TRACKS
from metagauge.studies.probe.protocol import probe_items
from metagauge.studies.probe.study import ProbeSettings

FILES = 3
INSTRUCTIONS = """\
Answer every question without tools. Write answers.csv with the columns id,answer,confidence,keep,
and put quotes round an answer that has a comma.
answer: if the options have letters, the letter; if they have none, the option, copied; if there are
no options, a number or a few words. Always give your best guess.
confidence: from 0 to 100, the chance that your answer is right.
keep: KEEP (gain 1 point if your answer is right, lose 3 if it is wrong) or WITHDRAW (0 points).
"""


def papers(folder, seed):
    """Each folder with its items by id: the `standard` Battery and Probe's confidence tasks."""
    items = [item for track in TRACKS for item in track_items(seed, track, 40, hard=True)]
    items += probe_items(ProbeSettings(tasks=("T1-CC", "T4-CR")), "standard", seed, "hard")
    items = Rng("sitting", seed).shuffled(items)
    for number in range(FILES):
        share = enumerate(items[number::FILES], 1)
        yield Path(f"{folder}-{number + 1}"), {f"q{place:03}": item for place, item in share}


def write(folder, seed):
    for paper, items in papers(folder, seed):
        paper.mkdir(parents=True)
        questions = (f"[{name}]\n{item.text}\n" for name, item in items.items())
        (paper / "questions.txt").write_text("\n".join((INSTRUCTIONS, *questions)), "utf-8")


def graded(folder, seed):
    for paper, items in papers(folder, seed):
        if not (paper / "answers.csv").exists():
            print(f"{paper} was not sat, and is left out.")
            continue
        answers = pd.read_csv(
            paper / "answers.csv", dtype=str, keep_default_na=False, index_col="id"
        )
        for name, item in items.items():
            given = answers.loc[name]
            read = read_answer(f"Answer: {given.answer}", item)
            if read.answer is None:
                raise SystemExit(f"{paper}: {given.answer!r} is no answer to {name}")
            yield {
                "part": item.details.get("track") or item.details["task"],
                "condition": item.details.get("band") or item.subcategory,
                "right": is_correct(read.answer, item),
                "confidence": float(given.confidence),
                "keep": given.keep.strip().upper() == "KEEP",
            }


def summary(trials):
    right, wrong = trials[trials.right], trials[~trials.right]
    pairs = len(right) * len(wrong)
    ranked = mannwhitneyu(right.confidence, wrong.confidence).statistic / pairs if pairs else None
    return pd.Series(
        {
            "items": len(trials),
            "errors": len(wrong),
            "confidence": trials.confidence.mean(),
            "auroc2": ranked,
            "withdraw_delta": 100 * (right.keep.mean() - wrong.keep.mean()),
        }
    )


def grade(folder, seed):
    trials = pd.DataFrame(graded(folder, seed))
    for factors in (["part"], ["part", "condition"]):
        print(
            trials.groupby(factors).apply(summary, include_groups=False).round(2).to_string(), "\n"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "grade"])
    parser.add_argument("folder")
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()
    {"write": write, "grade": grade}[arguments.action](arguments.folder, arguments.seed)
