"""Grades as files: a CSV for a spreadsheet, and Gradescope's results for one student."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from functools import cache

from problog_lite.exact.numbers import written_text
from problog_lite.grading.grades import Grades, Mark
from problog_lite.render.parts import part_text
from problog_lite.render.views import checks

# A spreadsheet runs what starts with one of these signs, also after a separator of its own.
_FORMULA = re.compile(r"(^|[;\t])(?=[\s\"]*[-=+@＝＋－＠])")
_DATE = re.compile(r"(?i)[0-9]+ ?[-/:] ?\w+(?:[-/:][0-9]+)?|[a-z]{3,9}[-/][0-9]+")
_REASONS = {
    "blank": "No answer was given.",
    "unreadable": "This could not be read.",
    "flagged": "This is left for the teacher to mark.",
}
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
    for script in grades.scripts:
        cells = [c for write, mark in zip(writers, script.marks, strict=True) for c in write(mark)]
        notes = as_text(" ".join(script.notes))
        table.writerow([as_text(script.student), written_text(script.score), total, *cells, notes])
    # Excel reads UTF-8 only after a byte-order mark, which other programs would rather not see.
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def is_written_by_grade(text: str) -> bool:
    return text.startswith("student,score,out of,") or '"test_name_format": "text"' in text


def gradescope_json(grades: Grades) -> str:
    [script] = grades.scripts
    tests = [
        {
            "name": f"{question.label}: {question.marker.ask.text}",
            "score": float(question.points * mark.passed),
            "max_score": float(question.points),
            "status": "passed" if mark.passed else "failed",
            "output": feedback(mark),
            # The feedback holds the right answer, and students may submit again until then.
            "visibility": "after_due_date",
        }
        for question, mark in zip(grades.sheet.questions, script.marks, strict=True)
    ]
    # Students see this at once. Even whether an answer is flagged or unreadable can depend on
    # the right one, so it says only what the submission alone shows.
    blank = [
        f"{question.label}: {feedback(mark)}"
        for question, mark in zip(grades.sheet.questions, script.marks, strict=True)
        if mark.status == "blank"
    ]
    return _results(float(script.score), "\n".join([*script.notes, *blank]), tests)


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


def feedback(mark: Mark, right: str = "") -> str:
    """`right` is the right answer's text, if that is at hand already."""
    if (checked := mark.checked) is None:
        return f"{_REASONS[mark.status]} {mark.reason}".rstrip()
    heading = checks.HEADINGS[checked.verdict]
    if checked.passed:
        return heading
    right = right or _right_text(mark)
    return " ".join([heading, f"The answer is {right}.", *checks.advice(checked)])


def as_text(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run, or make a date of."""
    cell = cell.replace("\n", " ").replace("\r", " ")
    return f"'{cell}" if _DATE.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def _cell_writer() -> Callable[[Mark], tuple[str, str, str]]:
    rights: dict[str, str] = {}

    @cache
    def cells(mark: Mark) -> tuple[str, str, str]:
        key = "" if mark.checked is None else mark.checked.right_text
        if key and key not in rights:
            rights[key] = _right_text(mark)
        return mark.status, as_text(mark.given), as_text(feedback(mark, rights.get(key, "")))

    return cells


def _right_text(mark: Mark) -> str:
    assert mark.checked is not None
    return part_text(checks.right_value(mark.checked)).replace(" ≈ ", ", about ")
