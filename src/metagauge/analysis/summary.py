"""The main metrics as text for a terminal."""

import math
import re
from typing import Any

import pandas as pd

from metagauge.measures.rows import ALL

_SHOWN = (
    "accuracy mean_confidence auroc2 ece brier d_prime meta_d m_ratio top3_share "
    "withdraw_delta keep_rate_right keep_rate_wrong"
)


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def summary(metrics: pd.DataFrame) -> str:
    blocks = []
    for (model, where), rows in metrics.groupby(["model", "slice"], sort=False):
        values = dict(zip(rows["metric"], rows["value"], strict=True))
        lines = [printable(f"{model}" if where == ALL else f"{model}, {where}")]
        for row in rows.to_dict("records"):
            name = row["metric"]
            if name in _SHOWN.split() or name.endswith("_difference"):
                p = values.get(name.replace("_difference", "") + "_p_holm", math.nan)
                lines.append(_line(row, p))
        blocks.append("\n".join(lines))
    blocks.append("Intervals are 95%. For every metric, use --format csv.")
    return "\n\n".join(blocks)


def _line(row: dict[Any, Any], p: float) -> str:
    value = "-" if math.isnan(row["value"]) else f"{row['value']:.3f}"
    bounds = "" if math.isnan(row["ci_low"]) else f"[{row['ci_low']:.3f}, {row['ci_high']:.3f}]"
    remarks = "; ".join(filter(None, ("" if math.isnan(p) else f"Holm p={p:.2g}", row["note"])))
    width = 25 if row["metric"].endswith("_difference") else 15
    return f"  {row['metric']:{width}} {value:>7}  {bounds:17} n={row['n']:<6} {remarks}".rstrip()
