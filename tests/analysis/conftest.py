import io

import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from metagauge.commands.analyze import analyze


@pytest.fixture
def trials():
    """Two simulated models on 80 shared items. The confidence of `sharp` tracks its errors."""
    rng = np.random.default_rng(0)
    correct = rng.random(160) < 0.7
    signal = np.where(np.arange(160) < 80, 30 * correct, 15)
    return pd.DataFrame(
        {
            "model": np.repeat(["sharp", "vague"], 80),
            "item": np.tile(np.arange(80), 2),
            "topic": np.tile(["x", "y"], 80),
            "correct": correct,
            "confidence": 30 + signal + 5 * rng.integers(0, 9, 160),
        }
    )


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in a fresh folder, on files given by name or as a table.

    Returns (the metrics indexed by model, slice and metric, or else the text; the notes).
    """
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(analyze)

    def run(first, *arguments, text=False):
        if isinstance(first, pd.DataFrame):
            first.to_csv("trials.csv", index=False)
            first = "trials.csv"
        given = [str(first), *map(str, arguments), "--resamples", "100"]
        given += [] if text else ["--format", "csv"]
        result = CliRunner().invoke(app, given, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        if text:
            return result.stdout, result.stderr
        table = pd.read_csv(io.StringIO(result.stdout))
        return table.set_index(["model", "slice", "metric"]).sort_index(), result.stderr

    return run
