"""A local judge against people, on 200 short answers that the rules reject.

Run: python -m benchmarks.judge NQ.json STORE_FOLDER
The verdicts are kept in the folder, so a second run asks nothing.
"""

import asyncio
import random
import sys
from collections import Counter
from pathlib import Path

from benchmarks.natural_questions import graded_cases
from metagauge import grade
from metagauge.grading.judge import VERDICTS, Case, read_verdict
from metagauge.models.providers.local.settings import LocalSettings
from metagauge.models.session import Session
from metagauge.pipeline.judging import ask_judge

SAMPLE = 200
JUDGE = LocalSettings(
    name="smollm2-1.7b",
    model="HuggingFaceTB/SmolLM2-1.7B-Instruct",
    revision="31b70e2e869a7173562077fd711b654946d38674",
    dtype="bfloat16",
)


async def verdicts(cases: list[Case], stores: Path) -> list[str | None]:
    async with Session(JUDGE, stores) as session:
        replies = await ask_judge(session, cases)
    if session.usage.problem:
        sys.exit(session.usage.problem)
    return [read_verdict(reply.text) for reply in replies]


def main(path: str, stores: str) -> None:
    graded = graded_cases(Path(path))
    random.Random(0).shuffle(graded)
    sample = [pair for pair in graded if not grade(pair[0].answer, pair[0].keys[0], pair[0].keys)]
    cases, accepted = zip(*sample[:SAMPLE], strict=True)
    said = asyncio.run(verdicts(list(cases), Path(stores)))
    counts = Counter(zip(said, accepted, strict=True))
    print(f"{'judge':14} people accepted  people rejected")
    for verdict in (*VERDICTS, None):
        print(f"{verdict or 'unusable':14} {counts[verdict, True]:15} {counts[verdict, False]:16}")
    agreed = counts["right", True] + counts["wrong", False]
    print(f"The judge agrees on {agreed} of {len(cases)}, the rules on {accepted.count(False)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
