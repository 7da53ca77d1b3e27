"""EVOUNA's short answers to Natural Questions, with the grades that its annotators gave.

NQ.json comes from github.com/wangcunxiang/QA-Eval (Wang and others, arXiv 2305.12421).
"""

import json
from pathlib import Path

from metagauge.grading.judge import Case


def graded_cases(path: Path) -> list[tuple[Case, bool]]:
    """Each short answer that has a grade, in the file's order, and whether people accepted it."""
    return [
        (
            Case(row["question"], tuple(row["golden_answer"].split("/")), str(row["answer_fid"])),
            row["judge_fid"],
        )
        for row in json.loads(path.read_text(encoding="utf-8"))
        if not row["improper"] and isinstance(row["judge_fid"], bool)
    ]
