"""The measures of `analyze` against other packages' code, on every model of the atlas.

The peers need none of their heavy dependencies here:

    pip install --no-deps --target ../peers lm-polygraph==0.7.0 relplot==1.0.3 deprecation \
        model-diagnostics==1.5.0 polars polars-runtime-32 scikit-learn==1.9.1 joblib \
        threadpoolctl narwhals cloudpickle
    python benchmarks/score_peers.py ../peers FOLDER_OF_ATLAS_CSVS
"""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd

from metagauge import analyze
from metagauge.measures.cross_fitting import folds


def submodule(peers: Path, name: str) -> ModuleType:
    """Import it without its packages' `__init__`, which would import torch or seaborn."""
    parts = name.split(".")
    for depth in range(1, len(parts)):
        package = ModuleType(".".join(parts[:depth]))
        package.__path__ = [str(peers.joinpath(*parts[:depth]))]
        sys.modules.setdefault(package.__name__, package)
    return import_module(name)


def theirs(peers: Path, trials: pd.DataFrame) -> dict[str, float]:
    from model_diagnostics.scoring import SquaredError, decompose
    from sklearn import metrics
    from sklearn.isotonic import IsotonicRegression
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    relplot = submodule(peers, "relplot.metrics")
    risk = submodule(peers, "lm_polygraph.ue_metrics.risk_cov_curve").RiskCoverageCurveAUC()
    kept = submodule(peers, "lm_polygraph.ue_metrics.pred_rej_area").PredictionRejectionArea()
    p, y = trials["confidence"].to_numpy() / 100, trials["correct"].to_numpy(float)

    # LM-Polygraph leaves ties in row order, so it is given each tie's mean correctness. It also
    # stretches its targets to run from 0 to 1, which is undone.
    shared = pd.Series(y).groupby(p).transform("mean").to_numpy()
    low, span = shared.min(), np.ptp(shared)
    aurc = 1 - (low + span * (1 - risk(-p, shared)))
    found = {"aurc": aurc, "excess_aurc": aurc - risk(-y, y)}
    found["prr"] = (low + span * kept(-p, shared) - y.mean()) / (kept(-y, y) - y.mean())

    # relplot underweights the ends of the scale, unless confidences are moved off them.
    # It also cuts its kernel off at a distance of 0.5, which matters where the kernel is wide.
    smooth = relplot.smECE(p.clip(0.001, 0.999), y)
    found["smooth_ece" if smooth < 0.5 else "smooth_ece, above 0.5"] = smooth
    found["smooth_ece, ends unmoved"] = relplot.smECE(p, y)

    parts = decompose(y, p, scoring_function=SquaredError())
    for name in ("miscalibration", "discrimination", "uncertainty"):
        found[f"brier_{name}"] = parts[name][0]

    groups = [rows for rows in trials.groupby("domain").indices.values() if np.ptp(y[rows])]
    found["auroc2_within"] = np.average(
        [metrics.roc_auc_score(y[rows], p[rows]) for rows in groups],
        weights=[y[rows].sum() * (1 - y[rows]).sum() for rows in groups],
    )

    split = PredefinedSplit(folds(trials, np.unique(p, return_inverse=True)[1], y))
    isotonic, logistic = (
        IsotonicRegression(out_of_bounds="clip"),
        LogisticRegression(C=np.inf, tol=1e-10),
    )
    fitted = {
        "isotonic": cross_val_predict(isotonic, p, y, cv=split),
        "logistic": cross_val_predict(logistic, p[:, None], y, cv=split, method="predict_proba")[
            :, 1
        ],
    }
    for method, q in fitted.items():
        found[f"brier_{method}"] = metrics.brier_score_loss(y, q)
        found[f"ece_{method}"] = relplot.binnedECE(q.clip(1e-9, 1 - 2e-9) + 1e-11, y)

    # The same quartiles, with scikit-learn's information and its mean over all shuffles.
    _, level, counts = np.unique(p, return_inverse=True, return_counts=True)
    through = np.append(0, np.cumsum(counts)) / len(p)
    cuts = [np.abs(through - quartile).argmin() for quartile in (0.25, 0.5, 0.75)]
    table = metrics.cluster.contingency_matrix(y, np.digitize(level, cuts), sparse=True)
    information = metrics.mutual_info_score(None, None, contingency=table)
    chance = metrics.cluster.expected_mutual_information(table, len(y))
    found["meta_i_ratio"] = (information - chance) / metrics.mutual_info_score(y, y)
    return found


def main(peers: Path, atlas: Path) -> None:
    sys.path.insert(0, str(peers))
    rows = pd.concat(map(pd.read_csv, sorted(atlas.glob("*.csv"))))
    rows = rows.drop_duplicates(["model", "item_id"]).rename(columns={"is_correct": "correct"})
    rows = rows[rows["confidence"].between(0, 100) & rows["correct"].notna()]
    rng, gaps = np.random.default_rng(0), []
    for _, stated in rows.groupby("model"):
        stated = stated[["domain", "correct", "confidence"]]
        untied = stated.assign(confidence=0.95 * stated["confidence"] + 5 * rng.random(len(stated)))
        for kind, trials in (("as stated", stated), ("with no ties", untied)):
            ours = analyze(trials, (0, 100), within="domain", resamples=100)
            values = ours.set_index("metric")["value"]
            for name, value in theirs(peers, trials).items():
                gaps.append((name, kind, abs(value - values[name.split(",")[0]])))
    table = pd.DataFrame(gaps, columns=["metric", "confidence", "gap"])
    print(f"Largest difference over {rows['model'].nunique()} models")
    largest = table.pivot_table("gap", "metric", "confidence", ["max", "count"], sort=False)
    print(largest.to_string(float_format="{:.1e}".format))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
