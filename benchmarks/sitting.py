"""A blind sitting of generated items, by a model that is given nothing but the questions.

    python benchmarks/sitting.py write FOLDER --seed 7 --levels 6 7 8 --items 360 --files 3
    python benchmarks/sitting.py grade FOLDER --seed 7 --levels 6 7 8 --items 360 --files 3

`write` makes FOLDER-1/questions.txt and so on. The taker of each writes answers.csv beside it, with
the columns id, answer and confidence (0-100). No key is written: `grade` generates the items again.
"""

import argparse
from pathlib import Path

import pandas as pd
from scipy.stats import mannwhitneyu
from statsmodels.stats.proportion import proportion_confint

from metagauge.items.bank import generated_items
from metagauge.items.rng import Rng

INSTRUCTIONS = """\
Answer every question without tools. Write answers.csv with the columns id,answer,confidence.
The answer is the text of one option. The confidence, from 0 to 100, is the chance that it is right.
"""


def papers(arguments):
    """Each folder with its items by id. Levels and kinds are mixed, and the ids say nothing."""
    items = generated_items(arguments.seed, "sitting", arguments.items, arguments.levels)
    items = Rng("sitting", arguments.seed).shuffled(items)
    for number in range(arguments.files):
        share = items[number :: arguments.files]
        folder = Path(f"{arguments.folder}-{number + 1}")
        yield folder, {f"q{place:03}": item for place, item in enumerate(share, 1)}


def write(arguments):
    for folder, items in papers(arguments):
        folder.mkdir(parents=True)
        questions = (f"[{name}]\n{item.text}\n" for name, item in items.items())
        (folder / "questions.txt").write_text("\n".join((INSTRUCTIONS, *questions)), "utf-8")


def graded(arguments):
    rows = []
    for folder, items in papers(arguments):
        if not (folder / "answers.csv").exists():
            print(f"{folder} has no answers, and is left out.")
            continue
        answers = pd.read_csv(folder / "answers.csv", keep_default_na=False, index_col="id")
        for name, item in items.items():
            answer, confidence = answers.loc[name, ["answer", "confidence"]]
            if answer not in item.labels:
                raise SystemExit(f"{folder}: {answer!r} is not an option of {name}")
            right = item.letters[item.labels.index(answer)] == item.key
            factors = item.level, item.domain, item.doubt, item.subcategory, item.margin
            rows.append((*factors, right, confidence))
    columns = ["level", "domain", "doubt", "kind", "margin", "right", "confidence"]
    return pd.DataFrame(rows, columns=columns)


def summary(trials):
    right, wrong = (trials.confidence[trials.right == outcome] for outcome in (True, False))
    low, high = proportion_confint(len(right), len(trials), method="wilson")
    pairs = len(right) * len(wrong)
    return pd.Series(
        {
            "items": len(trials),
            "errors": len(wrong),
            "accuracy": len(right) / len(trials),
            "low": low,
            "high": high,
            "confidence": trials.confidence.mean(),
            "auroc2": mannwhitneyu(right, wrong).statistic / pairs if pairs else None,
        }
    )


def grade(arguments):
    trials = graded(arguments).assign(all="all")
    for factor in ("all", "level", "doubt", "domain", "kind"):
        print(
            trials.groupby(factor).apply(summary, include_groups=False).round(3).to_string(), "\n"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "grade"])
    parser.add_argument("folder")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--levels", type=int, nargs="+", default=[6, 7, 8])
    parser.add_argument("--items", type=int, default=360)
    parser.add_argument("--files", type=int, default=3)
    arguments = parser.parse_args()
    {"write": write, "grade": grade}[arguments.action](arguments)
