"""The `%%kb` magic, and the example notebook."""

from pathlib import Path

import pytest

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "notebook.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    extra = [notebook.cells[-1].source, "%%kb\nP(Nothing)", 'print(weather.prob("rain"))']
    notebook.cells += map(nbformat.v4.new_code_cell, extra)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = {cell.id: cell.get("outputs") for cell in notebook.cells}
    assert "{592242590}{2084100239}" in outputs["questions"][0].data["text/markdown"]
    assert "Alarm" in outputs["graph"][0].data["text/plain"]
    *_, again, error, value = outputs.values()
    assert again == outputs["rules"]
    assert error[0].text.startswith("<cell>:2:3: Nothing defines Nothing.")
    assert value[0].text == "3/10\n"
