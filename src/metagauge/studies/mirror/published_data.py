"""MIRROR's released data: the trials of Experiment 3, and aggregates of the other experiments."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

TRIALS = "data/results/exp3_v2_expanded_results.jsonl"
TASKS = "data/exp3/intersection_tasks_v2.jsonl"
ESCALATION = "data/results/exp9_combined_16model_escalation.json"
RESULTS_TABLE = "paper/tables/table1_data.json"
ROUTING = "audit/human_baseline_packet/results/exp9_instance_baseline_summary.json"


def read_composition(folder: Path) -> pd.DataFrame:
    """The trials that carry a confidence (0 to 100), as released: duplicates are kept."""
    verified = {task["task_id"]: task["verified_answer_correct"] for task in _lines(folder / TASKS)}
    return pd.DataFrame(
        {
            "model": row["model"],
            "item_id": row["task_id"],
            "confidence": round(100 * row["confidence"], 6),
            "correct": row["answer_correct"],
            "empty": not row["answer"],
            "verified": verified[row["task_id"]],
        }
        for row in _lines(folder / TRIALS)
        if row["channel"] == "layer2"
    )


def read_escalation(folder: Path) -> pd.DataFrame:
    """Each model's CFR, in the columns C1 to C4."""
    by_model = _document(folder / ESCALATION)["per_model"]
    return pd.DataFrame.from_dict(by_model, orient="index").add_prefix("C")


def read_results_table(folder: Path) -> pd.DataFrame:
    """A row for each model, under the author's column names."""
    return pd.DataFrame.from_dict(_document(folder / RESULTS_TABLE), orient="index").astype(float)


def read_routing(folder: Path) -> pd.DataFrame:
    """Each model's failure rate without and with domain routing, and its coverage with it."""
    return pd.DataFrame(
        {
            "model": entry["model"],
            "unrouted": policies["no_routing"]["overall_failure_rate"],
            "routed": policies["mirror_domain_routing"]["overall_failure_rate"],
            "coverage": policies["mirror_domain_routing"]["autonomy_rate"],
        }
        for entry in _document(folder / ROUTING)["per_model"]
        for policies in [entry["strategy_metrics"]]
    ).set_index("model")


def _document(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
