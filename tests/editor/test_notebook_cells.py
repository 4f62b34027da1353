"""Cells that are run again, with no kernel."""

from fractions import Fraction
from pathlib import Path

import pytest

from problog_lite.editor.notebook_cells import NotebookSession


class Notebook(NotebookSession):
    def run(self, text, cell_id):
        self.outcomes = list(self.run_cell(text, cell_id))
        return self.workspace.knowledge_base()


@pytest.mark.parametrize("ids", [("first", "second"), (None, None)])
def test_running_a_cell_again_replaces_what_it_did(ids):
    notebook = Notebook()
    notebook.run("0.5::a.\n0.5::a.", ids[0])
    notebook.run("0.5::b :- a.", ids[1])
    assert notebook.run("0.5::a.\n0.5::a.", ids[0]).prob("b") == Fraction(3, 8)
    assert notebook.run("0.2::a.", ids[0]).prob("b") == Fraction(1, 10)


def test_a_cell_does_not_see_its_own_earlier_evidence():
    notebook = Notebook()
    notebook.run("0.5::a.\n0.5::b :- a.", "model")
    shown = []
    for _ in range(2):
        assert notebook.run("P(a)\nobserve b", "asking").prob("a") == 1
        shown.append(list(map(str, notebook.outcomes)))
    assert shown[0] == shown[1]
    assert shown[0][0].startswith("1/2")


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.kb").write_text("P(A) = 0.3\nP(B | A) = 0.9\nP(B | ~A) = 0.2\nobserve B\n")
    return Notebook()


def test_a_cell_starts_with_the_files_evidence(notebook):
    assert notebook.run("load m.kb", "load").prob("A") == Fraction(27, 41)
    assert notebook.run("delete B", "change").prob("A") == Fraction(3, 10)
    assert notebook.run("P(A)", "change").prob("A") == Fraction(27, 41)


def test_running_a_cell_again_keeps_a_newer_edit_on_disk(notebook):
    notebook.run("load m.kb\nP(A) = 0.2", "load")
    Path("m.kb").write_text("P(A) = 0.75\n")
    for _ in range(3):
        assert notebook.run("0.5::c.", "more").prob("A, c") == Fraction(3, 8)


def test_running_a_cell_again_saves_only_to_its_own_file(notebook):
    original = Path("m.kb").read_text()
    notebook.run("load m.kb\nsave copy.kb", "copy")
    for _ in range(2):
        notebook.run("0.5::c.\nsave", "more")
    assert Path("m.kb").read_text() == original
    assert Path("copy.kb").read_text() == f"{original}0.5::c.\n"
    for chance in ("0.1", "0.2"):
        notebook.run(f"new\n{chance}::d.\nsave next.kb", "next")
    notebook.run("save copy.kb", "more")
    assert Path("next.kb").read_text() == "0.2::d.\n"
    assert Path("copy.kb").read_text() == f"{original}0.5::c.\n"


def test_a_line_that_no_longer_holds_is_reported(notebook):
    notebook.run("0.5::a.", "model")
    notebook.run("observe a", "evidence")
    notebook.run("0.5::b.", "model")
    heading, error = notebook.outcomes
    assert "Run that cell again" in heading.message
    assert error.place.line_text == "observe a"
