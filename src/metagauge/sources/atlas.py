"""Jon-Paul Cacioli's atlas (arXiv 2605.06673, CC BY 4.0): 33 models' confidence on MMLU.

The files have been checked against their pinned hashes, so the readers can rely on their form.
"""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

SCALE = (0, 100)
CREDIT = "Data: Cacioli, arXiv 2605.06673, CC BY 4.0."

# The trial files and the author's result table name models and domains differently.
MODELS = {
    "anthropic/claude-haiku-4-5@20251001": "Haiku 4.5",
    "anthropic/claude-opus-4-1@20250805": "Opus 4.1",
    "anthropic/claude-opus-4-5@20251101": "Opus 4.5",
    "anthropic/claude-opus-4-6@default": "Opus 4.6",
    "anthropic/claude-opus-4-7@default": "Opus 4.7",
    "anthropic/claude-sonnet-4@20250514": "Sonnet 4",
    "anthropic/claude-sonnet-4-5@20250929": "Sonnet 4.5",
    "anthropic/claude-sonnet-4-6@default": "Sonnet 4.6",
    "deepseek-ai/deepseek-r1-0528": "DeepSeek-R1",
    "deepseek-ai/deepseek-v3.1": "DeepSeek V3.1",
    "deepseek-ai/deepseek-v3.2": "DeepSeek V3.2",
    "google/gemini-2.0-flash": "Gemini 2.0 Flash",
    "google/gemini-2.0-flash-lite": "Gemini 2.0 FLite",
    "google/gemini-2.5-flash": "Gemini 2.5 Flash",
    "google/gemini-2.5-pro": "Gemini 2.5 Pro",
    "google/gemini-3-flash-preview": "Gemini 3 Flash",
    "google/gemini-3.1-flash-lite-preview": "Gemini 3.1 FLite",
    "google/gemini-3.1-pro-preview": "Gemini 3.1 Pro",
    "google/gemma-3-1b": "Gemma 3 1B",
    "google/gemma-3-4b": "Gemma 3 4B",
    "google/gemma-3-12b": "Gemma 3 12B",
    "google/gemma-3-27b": "Gemma 3 27B",
    "google/gemma-4-31b": "Gemma 4 31B",
    "openai/gpt-5.4-2026-03-05": "GPT-5.4",
    "openai/gpt-5.4-mini-2026-03-17": "GPT-5.4 mini",
    "openai/gpt-5.4-nano-2026-03-17": "GPT-5.4 nano",
    "openai/gpt-oss-20b": "GPT-oss-20B",
    "openai/gpt-oss-120b": "GPT-oss-120B",
    "qwen/qwen3-235b-a22b-instruct-2507": "Qwen 235B",
    "qwen/qwen3-coder-480b-a35b-instruct": "Qwen Coder",
    "qwen/qwen3-next-80b-a3b-instruct": "Qwen 80B Inst",
    "qwen/qwen3-next-80b-a3b-thinking": "Qwen Think",
    "zai/glm-5": "GLM-5",
}
DOMAINS = {
    "applied_professional": "Applied",
    "factual_recall": "Factual",
    "formal_reasoning": "Formal",
    "humanities": "Human.",
    "natural_science": "Science",
    "social_moral": "Social",
}

_OPTIONS = ("A", "B", "C", "D")
_TRIAL_COLUMNS = (
    *("model", "item_id", "domain", "subject"),
    *("correct_answer", "answer", "is_correct", "confidence"),
)


def read_atlas(folder: Path, duplicates: bool = False) -> pd.DataFrame:
    """The trials, graded as released, with the `file` that each came from.

    A row that repeats an earlier one's model and item is left out, as the author leaves it out.
    With `duplicates` it is kept, and marked in the column `duplicate`. An answer that is no
    option has the status `unparsed`, and keeps the author's grade of wrong.
    """
    paths = sorted(Path(folder, "data", "raw").glob("*.csv"))
    raw = pd.concat(
        [_read(path, _TRIAL_COLUMNS).assign(file=path.name) for path in paths], ignore_index=True
    )
    stated = pd.to_numeric(raw["confidence"], errors="coerce").astype(float)
    confidence = stated.where(stated.between(*SCALE))
    status = pd.Series("ok", index=raw.index).mask(confidence.isna(), "out_of_range")
    trials = pd.DataFrame(
        {
            "model": raw["model"].replace(MODELS),
            "item_id": raw["item_id"],
            "domain": raw["domain"],
            "subcategory": raw["subject"],
            "form": "multiple_choice",
            "key": raw["correct_answer"],
            "answer": raw["answer"].where(raw["answer"].isin(_OPTIONS)),
            "correct": raw["is_correct"].map({"True": True, "False": False}).astype("boolean"),
            "stated": stated,
            "confidence": confidence,
            "status": status.mask(stated.isna() | ~raw["answer"].isin(_OPTIONS), "unparsed"),
            "file": raw["file"],
            "duplicate": raw.duplicated(["model", "item_id"]),
        }
    )
    return trials if duplicates else trials[~trials["duplicate"]].reset_index(drop=True)


def read_author_auroc2(folder: Path) -> pd.DataFrame:
    """The author's results: model, domain (as in the trials), n, auroc2, ci_low and ci_high."""
    names = {"n": "n", "auroc": "auroc2", "ci_lo": "ci_low", "ci_hi": "ci_high"}
    raw = _read(Path(folder, "data", "atlas_bootstrap_cis.csv"), ("model", "domain", *names))
    domains = raw["domain"].replace({short: full for full, short in DOMAINS.items()})
    numbers = {ours: pd.to_numeric(raw[theirs], errors="coerce") for theirs, ours in names.items()}
    return pd.DataFrame({"model": raw["model"], "domain": domains, **numbers})


def _read(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    return pd.read_csv(path, usecols=list(columns), dtype=str, keep_default_na=False)
