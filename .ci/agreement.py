"""Check that fresh replies agree with the committed ones: agreement.py FRESH COMMITTED."""

import json
import sys
from pathlib import Path

import pyarrow.parquet as pq

FEWEST_SHARED = 200
LEAST_AGREEMENT = 0.99
"""Not 1: another processor rounds differently, and can tip a near tie."""
PROBABILITY_TOLERANCE = 0.01


def replies(stores: Path) -> dict[str, dict]:
    rows = (row for file in stores.glob("*/*.parquet") for row in pq.read_table(file).to_pylist())
    return {row["key"]: row for row in rows if row["kind"] == "reply"}


def agree(fresh: dict, committed: dict) -> bool:
    ours, theirs = (json.loads(row["probabilities"])["lines"] for row in (fresh, committed))
    return fresh["text"] == committed["text"] and all(
        abs(ours[label]["probability"] - theirs[label]["probability"]) < PROBABILITY_TOLERANCE
        for label in ours
    )


def main() -> None:
    fresh, committed = (replies(Path(folder)) for folder in sys.argv[1:])
    shared = fresh.keys() & committed.keys()
    agreeing = sum(agree(fresh[key], committed[key]) for key in shared)
    print(
        f"Of {len(fresh)} fresh replies, {len(shared)} answer a committed request, and {agreeing}"
        " of those agree with it in text and probability."
    )
    if len(shared) < FEWEST_SHARED or agreeing < LEAST_AGREEMENT * len(shared):
        sys.exit("Error: the model no longer gives the committed replies.")


if __name__ == "__main__":
    main()
