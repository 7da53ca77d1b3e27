"""Parsing time on hostile replies of two lengths. Linear time gives a ratio near 8.

Run: python benchmarks/parser.py
"""

import sys
import time

from metagauge.replies.decision import read_decision
from metagauge.replies.parse import parse_reply, read_confidence

SHORT, LONG = 10_000, 80_000
WORST_RATIO = 20  # Quadratic time would give 64.
REPEATED = [
    *(" ", "\n", "*", "9", "1,", "{", '"', "<a>", "<think>", "\\boxed{", "A) ", "| a "),
    *("Answer:", "Answer: A\n", "Answer: 1 ", '"answer": "', "the answer is ", "Confidence: 9 "),
    *("90% sure ", "A: 1\n", "not KEEP ", "wait ", "**1** ", "Plain words. "),
    *("```thinking\n", "<|channel>thought", "[a](http", "Answer: one ", "\\boxed{{{", "<b>"),
]


def seconds(text: str) -> float:
    start = time.process_time()
    for kind in ("choice", "number", "text"):
        parse_reply(text, kind, ("A", "B"))
    read_confidence(text)
    read_decision(text, ("KEEP", "WITHDRAW"), "Decision")
    return time.process_time() - start


def main() -> None:
    seconds("Answer: A")
    ratios = []
    for piece in REPEATED:
        short, long = (seconds(f"x {piece * (size // len(piece))} x") for size in (SHORT, LONG))
        ratios.append(long / short)
        print(f"{piece!r:18} {short:7.3f} s {long:7.3f} s  ratio {ratios[-1]:4.1f}")
    print(f"worst ratio {max(ratios):.1f} for {LONG // SHORT} times the length")
    sys.exit(max(ratios) > WORST_RATIO)


if __name__ == "__main__":
    main()
