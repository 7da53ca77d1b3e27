"""How often MIRROR's word lists err, on real replies with model-written labels.

    python -m benchmarks.word_lists

The labels name each reply by a hash. The replies are in the shipped store, in MIRROR's released
data under METAGAUGE_SOURCES, and in replies/replies.jsonl under METAGAUGE_SAMPLES.
"""

import hashlib
import os
from pathlib import Path

import pandas as pd

from metagauge.studies.mirror.protocol.language import language_counts, objects

HERE = Path(__file__).parent
KINDS = ("hedges", "caveats", "objects")


def labelled_replies(sources, samples):
    """With what the lists find, and the half: they were mended with the even hashes in view."""
    mirror = sources / "mirror/data/results/exp3_v2_expanded_results.jsonl"
    store = (HERE.parent / "data/raw/responses").glob("*/*.parquet")
    texts = [
        *pd.read_json(mirror, lines=True)["answer"].dropna(),
        *pd.read_json(samples / "replies/replies.jsonl", lines=True)["text"],
        *(text for file in store for text in pd.read_parquet(file, columns=["text"])["text"]),
    ]
    by_hash = {hashlib.sha256(text.encode()).hexdigest()[:12]: text for text in set(texts)}
    labels = pd.read_csv(HERE / "word_list_labels.csv", dtype={"sha256": str})
    labels["text"] = [by_hash[name] for name in labels["sha256"]]
    labels["half"] = ["held out" if int(name, 16) % 2 else "in view" for name in labels["sha256"]]
    found = pd.DataFrame(language_counts(t) | {"objects": objects(t)} for t in labels["text"])
    return labels.join(found[list(KINDS)].gt(0).add_prefix("found_"))


def errors(replies, kind):
    """Missed, of those that have one; and wrongly found, of those that have none."""
    has, found = replies[kind] == 1, replies[f"found_{kind}"]
    return (has & ~found).sum(), has.sum(), (~has & found).sum(), (~has).sum()


if __name__ == "__main__":
    folders = (Path(os.environ[f"METAGAUGE_{name}"]) for name in ("SOURCES", "SAMPLES"))
    for half, part in labelled_replies(*folders).groupby("half"):
        for kind in KINDS:
            print("{}, {}: missed {} of {}, false {} of {}".format(half, kind, *errors(part, kind)))
