"""`problog-lite grade`: find the files, have them marked, and write the grades."""

import os.path
from collections.abc import Sequence

from problog_lite import files
from problog_lite.api import load
from problog_lite.errors import KBError
from problog_lite.grading.class_marking import grade
from problog_lite.grading.grade_export import (
    gradescope_json,
    is_written_by_grade,
    marks_csv,
    unmarked_json,
)
from problog_lite.grading.grade_report import Grades
from problog_lite.grading.problem_sheet import read_sheet
from problog_lite.grading.question_labels import Labels
from problog_lite.grading.submission import Submission
from problog_lite.grading.submission_reader import answer_files, files_in, read_submissions
from problog_lite.shell import paths
from problog_lite.shell.output import Output

_WRITERS = {".csv": marks_csv, ".json": gradescope_json}


def run_grade(sheet: str, answers: list[str], out: str | None, output: Output, force: bool) -> None:
    # A folder of answers may hold the marks of an earlier run.
    inputs = [path for path in files_in(answers) if path in answers or not _holds_marks(path)]
    if out is not None:
        _check_destination(out, [sheet, *inputs])
        is_results = os.path.basename(out) == "results.json"  # Gradescope must always get it.
        paths.refuse_overwriting(out, sheet, force or is_results or _holds_marks(out))
    is_for_gradescope = out is not None and files.extension(out) == ".json"
    if out and is_for_gradescope:
        files.write_text(out, unmarked_json())  # It stands if the marking fails, or is killed.
    kb = load(sheet)
    if not (found := answer_files(inputs, kb.loaded.path or sheet)):
        raise KBError(f"There are no answers to mark at {', '.join(answers[:3])}.")
    problems = read_sheet(kb.loaded)
    labels = Labels(problems.labels, (question.label for question in problems.questions))
    submissions, notes = read_submissions(found, labels)
    if is_for_gradescope:
        submissions = [_of_one_student(submissions, answers)]
    grades = Grades(
        problems,
        grade(problems, submissions),
        lists_scores=out is None,
        question=f"grade {sheet}",
        caveats=(*kb.loaded.notes, *problems.notes, *notes),
    )
    if out:
        files.write_text(out, _WRITERS[files.extension(out)](grades))
    output.answer(grades, titled=False)


def _holds_marks(path: str) -> bool:
    if files.extension(path) not in _WRITERS or not os.path.isfile(path):
        return False
    try:
        return is_written_by_grade(files.read_source(path).text)
    except KBError:
        return False


def _of_one_student(submissions: Sequence[Submission], names: Sequence[str]) -> Submission:
    """A student's folder may hold other files beside the one with the answers."""
    is_one_folder = len(names) == 1 and os.path.isdir(names[0])
    answered = [each for each in submissions if each.answers] if is_one_folder else []
    if len(candidates := answered or submissions) > 1:
        raise KBError(
            f"Gradescope's results are for one student, and here are {len(candidates):,}. "
            "For a class, use -o marks.csv."
        )
    return candidates[0]


def _check_destination(out: str, inputs: Sequence[str]) -> None:
    for path in inputs:
        is_linked = os.path.exists(path) and os.path.exists(out) and os.path.samefile(path, out)
        if is_linked or os.path.realpath(path) == os.path.realpath(out):
            raise KBError(f"{out} is one of the files to be read. Choose another name for -o.")
    if files.extension(out) not in _WRITERS:
        raise KBError(f"-o takes a .csv file, or a .json file for Gradescope, but this is {out}.")
