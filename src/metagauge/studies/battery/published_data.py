"""The Monitoring Battery's published trials (Jon-Paul Cacioli, arXiv 2604.15702, CC BY 4.0)."""

import re
from pathlib import Path

import pandas as pd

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
    "correct": ("correct", "True"),
    "keep": ("keep_withdraw", "KEEP"),
    "bet": ("bet_nobet", "BET"),
}


def read_battery(folder: Path) -> pd.DataFrame:
    """The trials as released: a declined question counts as wrong, kept and bet on."""
    parts = (
        _trials(path, track)
        for track, name in FOLDERS.items()
        for path in sorted(Path(folder, "data", "csvs", name).glob("*.csv"))
    )
    trials = pd.concat(parts, ignore_index=True)
    return trials.astype(dict.fromkeys(_TRUTHS, "boolean"))


def read_author_tracks(folder: Path) -> pd.DataFrame:
    """The author's results for each model and track. `withdraw_delta` is NaN where undefined."""
    raw = _read(folder / "outputs/all_tracks_probe_results.csv")
    deltas = pd.to_numeric(raw["withdraw_delta"], errors="coerce")
    return raw[["model", "track"]].assign(withdraw_delta=deltas)


def read_author_leaderboard(folder: Path) -> pd.DataFrame:
    """By model: the author's ranks, mean withdraw delta and `profile` label."""
    figures = ["accuracy_rank", "metacognition_rank", "mean_withdraw_delta"]
    raw = _read(folder / "outputs/probe_adjusted_leaderboard.csv").set_index("model")
    return raw[figures].astype(float).assign(profile=raw["profile"].replace("Unclassified", "none"))


def _trials(path: Path, track: str) -> pd.DataFrame:
    raw = _read(path).rename(columns=_T6_NAMES if track == "T6" else {})
    columns: dict[str, object] = {
        "model": _MODELS[_SUFFIX.sub("", path.stem)],
        "track": track,
        "item_id": f"{track}/" + raw["item"],
        "item_type": raw["item_type"],
        "subtype": raw.get("subtype"),
        "status": "ok",
        "points": pd.to_numeric(raw["score" if track == "T6" else "meta_score"], errors="coerce"),
    }
    columns |= {name: raw[column].eq(yes) for name, (column, yes) in _TRUTHS.items()}
    if track == "T6":
        columns |= {"form": "short_answer", "path": raw["path_choice"]}
        columns |= {"key": raw["correct_answer"], "answer": raw["answer"]}
    elif "answer" in raw:
        # Here the column `answer` is the key. The response follows from it and the grade.
        other = raw["answer"].map({"A": "B", "B": "A"})
        response = raw["answer"].where(raw["correct"].eq("True"), other)
        columns |= {"form": "two_option", "key": raw["answer"], "answer": response}
    return pd.DataFrame(columns)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)
