"""`problog-lite grade`."""

import os.path
from collections.abc import Sequence

from problog_lite import files
from problog_lite.classroom.grades import Grades, grade
from problog_lite.classroom.labels import Labels
from problog_lite.classroom.sheet import read_sheet
from problog_lite.classroom.submissions import answer_files, read_submissions
from problog_lite.errors import KBError
from problog_lite.questions.knowledge_base import load
from problog_lite.render.marks import gradescope_json, marks_csv
from problog_lite.shell.output import Output

_WRITERS = {".csv": marks_csv, ".json": gradescope_json}


def run_grade(sheet: str, answers: list[str], out: str | None, output: Output) -> None:
    kb = load(sheet)
    sheet_path = kb.loaded.path or sheet
    paths = answer_files(answers, sheet_path)
    if out is not None:
        _check_destination(out, [sheet_path, *paths])
    problems = read_sheet(kb)
    submissions, notes = read_submissions(paths, Labels(problems.labels))
    if out and files.extension(out) == ".json" and len(submissions) > 1:
        raise KBError(
            f"Gradescope's results are for one student, and here are {len(submissions):,}. "
            "For a class, use -o marks.csv."
        )
    grades = Grades(
        problems,
        grade(problems, submissions),
        lists_scores=out is None,
        question=f"grade {sheet}",
        notes=(*kb.notes, *problems.notes, *notes),
    )
    if out:
        files.write_text(out, _WRITERS[files.extension(out)](grades))
    output.answer(grades, titled=False)


def _check_destination(out: str, inputs: Sequence[str]) -> None:
    for path in inputs if os.path.exists(out) else ():
        if os.path.exists(path) and os.path.samefile(path, out):
            raise KBError(f"{out} is one of the files to be read. Choose another name for -o.")
    if files.extension(out) not in _WRITERS:
        raise KBError(f"-o takes a .csv file, or a .json file for Gradescope, but this is {out}.")
