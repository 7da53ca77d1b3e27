from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_example_notebook_runs_and_shows_its_figure(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [each.get("data", {}) for cell in notebook.cells for each in cell.get("outputs", ())]
    assert any("image/png" in data for data in shown)
    assert "report.html" in shown[-1]["text/plain"]
