"""Write grades to a file: a CSV for a spreadsheet, or Gradescope's results for one student."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from functools import cache

from problog_lite.exact.numbers import written_text
from problog_lite.grading.class_marking import MarkedAnswer, right_answer_text
from problog_lite.grading.grade_report import Grades
from problog_lite.grading.marking import Checked

# A spreadsheet runs what starts with one of these signs, also after a separator of its own.
_FORMULA = re.compile(r"(^|[;\t])(?=[\s\"]*[-=+@＝＋－＠])")
_DATE = re.compile(r"(?i)[0-9]+ ?[-/:] ?\w+(?:[-/:][0-9]+)?|[a-z]{3,9}[-/][0-9]+")
_UNMARKED = (
    "This submission could not be marked. Hand in one text file, with each answer after its "
    "question's label. If you did, tell your teacher."
)


def marks_csv(grades: Grades) -> str:
    sheet = grades.sheet
    parts = ("verdict", "answer", "feedback")
    headings = [f"{question.label} {part}" for question in sheet.questions for part in parts]
    writers = [_cell_writer() for _ in sheet.questions]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["student", "score", "out of", *headings, "notes"])
    total = written_text(sheet.points)
    for student in grades.students:
        cells = [c for write, mark in zip(writers, student.marks, strict=True) for c in write(mark)]
        notes = as_text(" ".join(student.notes))
        table.writerow([as_text(student.name), written_text(student.score), total, *cells, notes])
    # Excel reads UTF-8 only after a byte-order mark, which other programs would rather not see.
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def is_written_by_grade(text: str) -> bool:
    return text.startswith("student,score,out of,") or '"test_name_format": "text"' in text


def gradescope_json(grades: Grades) -> str:
    [student] = grades.students
    tests = [
        {
            "name": f"{question.label}: {question.marker.ask.text}",
            "score": float(question.points if mark.passed else 0),
            "max_score": float(question.points),
            "status": "passed" if mark.passed else "failed",
            "output": mark.feedback(),
            # The feedback holds the right answer, and students may submit again until then.
            "visibility": "after_due_date",
        }
        for question, mark in grades.marks(student)
    ]
    # Students see this at once. Even whether an answer is flagged or unreadable can depend on
    # the right one, so it says only what the submission alone shows.
    blank = [
        f"{question.label}: {mark.feedback()}"
        for question, mark in grades.marks(student)
        if mark.status == "blank"
    ]
    return _results(float(student.score), "\n".join([*student.notes, *blank]), tests)


def unmarked_json() -> str:
    """Gradescope's results for a run that failed. Its error may quote the sheet, so is left out."""
    return _results(0.0, _UNMARKED, [])


def _results(score: float, output: str, tests: Sequence[object]) -> str:
    results = {
        "score": score,
        "output": output,
        "stdout_visibility": "hidden",
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    return json.dumps(results, indent=2) + "\n"


def as_text(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run, or make a date of."""
    cell = cell.replace("\n", " ").replace("\r", " ")
    return f"'{cell}" if _DATE.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def _cell_writer() -> Callable[[MarkedAnswer], tuple[str, str, str]]:
    """A right answer may have thousands of digits, so each is put into words only once."""
    texts: dict[str, str] = {}

    def right_text(checked: Checked) -> str:
        if checked.right_text not in texts:
            texts[checked.right_text] = right_answer_text(checked)
        return texts[checked.right_text]

    return cache(
        lambda mark: (mark.status, as_text(mark.given), as_text(mark.feedback(right_text)))
    )
