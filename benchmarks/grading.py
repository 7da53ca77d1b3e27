"""The rules against people's grades, and their time on hostile answers.

Run: python -m benchmarks.grading NQ.json
"""

import sys
import time
from pathlib import Path

from benchmarks.natural_questions import graded_cases
from metagauge import grade
from metagauge.grading.judge import Case

KEYS = ["17", r"\sqrt{x}+1", "5 km", "9 June 1987", "Ana and Bo", "(A)", r"\{1, 2\}", "x ≤ 3"]
HOSTILE = [
    *("9^9^9^9", "9**9**9**9", "9^{9^{9^{9}}}", "99999999!", "(500!)!", "5 km^9^9^9", "1e999999"),
    *("exp(exp(exp(99)))", r"\binom{10^{99}}{10^{50}}", "sin(10^{999})", "x^x^x^x^x^x^x^x", "1/0"),
    *("(" * 900, "-" * 900 + "1", "√" * 140 + "2", "1," * 450, "x^" * 70 + "2", "9" * 10**5),
    *("+".join(["tan x"] * 49), "+".join(["x^i"] * 37), "5 " + "km/" * 300, "one " * 240),
    *("{" * 450 + "}" * 450, "z (" * 300 + ")", "Bo and " * 11 + "Ana", "1 " * 490, "a" * 990),
]


def error_rates(graded: list[tuple[Case, bool]]) -> tuple[float, float]:
    """The share rejected of what people accepted, and the share accepted of what they rejected."""
    errors: dict[bool, list[bool]] = {True: [], False: []}
    for case, accepted in graded:
        errors[accepted].append(grade(case.answer, case.keys[0], case.keys[1:]) != accepted)
    return sum(errors[True]) / len(errors[True]), sum(errors[False]) / len(errors[False])


def seconds(answer: str, key: str) -> float:
    start = time.process_time()
    grade(answer, key)
    return time.process_time() - start


def main(path: str) -> None:
    graded = graded_cases(Path(path))
    for name, part in (("all", graded), ("development", graded[::2]), ("held out", graded[1::2])):
        rejected, accepted = error_rates(part)
        print(f"{name:12} {len(part)} answers: rejects {rejected:.1%}, accepts {accepted:.1%}")
    grade("1 m", "1 km")  # loads pint
    worst, answer = max((seconds(answer, key), answer) for answer in HOSTILE for key in KEYS)
    print(f"slowest hostile answer: {worst:.2f} CPU seconds, for {answer[:30]!r}")


if __name__ == "__main__":
    main(sys.argv[1])
