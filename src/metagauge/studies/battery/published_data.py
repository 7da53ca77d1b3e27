"""The Monitoring Battery's published trials (Jon-Paul Cacioli, arXiv 2604.15702, CC BY 4.0)."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from metagauge.errors import UserError

CREDIT = "Data: Cacioli, arXiv 2604.15702, CC BY 4.0."
FOLDERS = {
    "T1": "Overhypothesis",
    "T2": "Meta Cog",
    "T3": "Social Cognition",
    "T4": "Attention",
    "T5": "Executive",
    "T6": "prospective",
}

# A model is named only in its files' names, and not always as in the author's result tables.
_SPELLINGS = {
    "Claude Haiku 4.5": ("haiku",),
    "Claude Opus 4.6": ("Opus 4.6",),
    "Claude Sonnet 4.6": (),
    "DeepSeek R1": ("DeepSeek-R1", "R1"),
    "DeepSeek V3.2": (),
    "GLM-5": ("GLM 5",),
    "GPT-5.4": (),
    "GPT-5.4 mini": (),
    "GPT-5.4 nano": (),
    "Gemini 2.5 Flash": (),
    "Gemini 2.5 Pro": (),
    "Gemini 3 Flash": ("Gemini 3 Flash Preview", "Gemini Flash 3 preview"),
    "Gemini 3.1 Pro": ("Gemini 3.1 Pro Preview",),
    "Gemma 3 1B": (),
    "Gemma 3 12B": (),
    "Gemma 3 27B": (),
    "Qwen 235B": ("Qwen 3 235B A22B Instruct",),
    "Qwen 80B Inst": ("Qwen 3 Next 80B Instruct",),
    "Qwen 80B Think": ("Qwen 3 Next 80B Thinking",),
    "Qwen Coder 480B": ("Qwen 3 Coder 480B",),
}
_MODELS = {spelt: model for model, others in _SPELLINGS.items() for spelt in (model, *others)}
_SUFFIX = re.compile(
    r" ?(overhyp|metacog|soc(ial)? ?cog|attention|exec|prospective_regulation_results)$", re.I
)
_T6_NAMES = {"item_id": "item", "is_correct": "correct", "tier": "item_type", "domain": "subtype"}
_TRUTHS = {
    "correct": ("correct", "True", "False"),
    "keep": ("keep_withdraw", "KEEP", "WITHDRAW"),
    "bet": ("bet_nobet", "BET", "NO_BET"),
}


def read_battery(folder: Path) -> pd.DataFrame:
    """The trials as released: a declined question counts as wrong, kept and bet on."""
    parts = []
    for track, name in FOLDERS.items():
        paths = sorted(Path(folder, "data", "csvs", name).glob("*.csv"))
        if not paths:
            raise UserError(f"{Path(folder, 'data', 'csvs', name)}: no Battery trial files.")
        parts += [_trials(path, track) for path in paths]
    trials = pd.concat(parts, ignore_index=True)
    return trials.astype(dict.fromkeys(_TRUTHS, "boolean"))


def read_author_tracks(folder: Path) -> pd.DataFrame:
    """The author's results for each model and track. `withdraw_delta` is NaN where undefined."""
    path = Path(folder, "outputs", "all_tracks_probe_results.csv")
    raw = _read(path, ("model", "track", "withdraw_delta"))
    deltas = pd.to_numeric(raw["withdraw_delta"], errors="coerce")
    return raw[["model", "track"]].assign(withdraw_delta=deltas)


def read_author_leaderboard(folder: Path) -> pd.DataFrame:
    """By model: the author's ranks, mean withdraw delta and `profile` label."""
    figures = ["accuracy_rank", "metacognition_rank", "mean_withdraw_delta"]
    path = Path(folder, "outputs", "probe_adjusted_leaderboard.csv")
    raw = _read(path, ("model", "profile", *figures)).set_index("model")
    return raw[figures].astype(float).assign(profile=raw["profile"].replace("Unclassified", "none"))


def _trials(path: Path, track: str) -> pd.DataFrame:
    model = _MODELS.get(_SUFFIX.sub("", path.stem))
    if model is None:
        raise UserError(f"{path}: the name is not that of one of the Battery's published files.")
    probes = ("keep_withdraw", "bet_nobet")
    if track == "T6":
        raw = _read(path, (*_T6_NAMES, *probes, "path_choice", "answer", "correct_answer", "score"))
        raw = raw.rename(columns=_T6_NAMES)
    else:
        raw = _read(path, ("item", "item_type", "correct", *probes, "meta_score"))
    columns: dict[str, object] = {
        "model": model,
        "track": track,
        "item_id": f"{track}/" + raw["item"],
        "item_type": raw["item_type"],
        "subtype": raw.get("subtype"),
        "status": "ok",
        "points": pd.to_numeric(raw["score" if track == "T6" else "meta_score"], errors="coerce"),
    }
    for name, (column, yes, no) in _TRUTHS.items():
        if strange := set(raw[column]) - {yes, no}:
            raise UserError(f"{path}: {column} holds {min(strange)!r}, not {yes} or {no}.")
        columns[name] = raw[column].eq(yes)
    if track == "T6":
        columns |= {"form": "short_answer", "path": raw["path_choice"]}
        columns |= {"key": raw["correct_answer"], "answer": raw["answer"]}
    elif "answer" in raw:
        # Here the column `answer` is the key. The response follows from it and the grade.
        other = raw["answer"].map({"A": "B", "B": "A"})
        response = raw["answer"].where(raw["correct"].eq("True"), other)
        columns |= {"form": "two_option", "key": raw["answer"], "answer": response}
    return pd.DataFrame(columns)


def _read(path: Path, needed: Collection[str]) -> pd.DataFrame:
    try:
        raw = pd.read_csv(path, dtype=str, keep_default_na=False)
    except (OSError, ValueError) as error:
        raise UserError(f"{path}: not the Battery's file as published ({error}).") from error
    if missing := [name for name in needed if name not in raw]:
        raise UserError(f"{path}: not the Battery's file as published (no column {missing[0]}).")
    return raw
