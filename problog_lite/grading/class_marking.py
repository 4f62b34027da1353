"""Mark every student's answers to a problem sheet. `marking.py` marks each one."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.grading import answer_cleanup
from problog_lite.grading.marking import HEADINGS, Checked, Marker
from problog_lite.grading.problem_sheet import Sheet, SheetQuestion
from problog_lite.grading.submission import Medium, Submission, shortened
from problog_lite.grading.verdicts import PASSING, VERDICTS, Verdict
from problog_lite.render.parts import part_text

# An answer is `flagged` when only the teacher can say what the student meant.
Status: TypeAlias = Verdict | Literal["blank", "unreadable", "flagged"]
STATUSES: tuple[Status, ...] = (*VERDICTS, "blank", "unreadable", "flagged")

_SHOWN_CHARACTERS = 200
_REASONS = {
    "blank": "No answer was given.",
    "unreadable": "This could not be read.",
    "flagged": "This is left for the teacher to mark.",
}
_ALIKE = 3  # Fewer students may write the same unreadable words by chance.


def right_answer_text(checked: Checked) -> str:
    return part_text(checked.right_value()).replace(" ≈ ", ", about ")


class MarkedAnswer(Struct, frozen=True, eq=False):
    """Students who gave the same answer share one."""

    status: Status
    given: str = ""
    checked: Checked | None = None
    reason: str = ""

    @property
    def passed(self) -> bool:
        return self.status in PASSING

    @property
    def slip_kinds(self) -> list[str]:
        return [] if self.checked is None else [slip.kind for slip in self.checked.slips]

    def feedback(self, right_text: Callable[[Checked], str] = right_answer_text) -> str:
        if (checked := self.checked) is None:
            return f"{_REASONS[self.status]} {self.reason}".rstrip()
        heading = HEADINGS[checked.verdict]
        if checked.passed:
            return heading
        return " ".join([heading, f"The answer is {right_text(checked)}.", *checked.advice()])


class MarkedSubmission(Struct, frozen=True):
    """One student's work, marked. The `marks` are in the order of the sheet."""

    name: str
    marks: tuple[MarkedAnswer, ...]
    score: Fraction
    notes: tuple[str, ...]


def grade(sheet: Sheet, submissions: Sequence[Submission]) -> tuple[MarkedSubmission, ...]:
    known: dict[tuple[str, Medium, str], MarkedAnswer] = {}

    def mark(question: SheetQuestion, submission: Submission) -> MarkedAnswer:
        if submission.fault:
            return MarkedAnswer("unreadable", reason=submission.fault)
        texts = [text for text in dict.fromkeys(submission.answers.get(question.label, ())) if text]
        if len(texts) > 1:
            given = shortened(" | ".join(texts[:10]), _SHOWN_CHARACTERS)
            return MarkedAnswer(
                "flagged", given, reason=f"There are {len(texts)} different answers."
            )
        key = (question.label, submission.medium, "".join(texts))
        if key not in known:
            known[key] = _mark_text(key[2], question.marker, submission.medium)
        return known[key]

    students = []
    for each in submissions:
        marks = tuple(mark(question, each) for question in sheet.questions)
        points = (q.points for q, m in zip(sheet.questions, marks, strict=True) if m.passed)
        notes = (each.fault, *each.notes) if each.fault else each.notes
        students.append(MarkedSubmission(each.student, marks, sum(points, Fraction(0)), notes))
    _check_whole_class(sheet, students)
    return tuple(students)


def _check_whole_class(sheet: Sheet, students: Sequence[MarkedSubmission]) -> None:
    """What fails for everyone alike is a fault of the files, and no student should pay for it."""
    marks = [mark for student in students for mark in student.marks]
    if len(students) > 1 and all(mark.status in ("blank", "unreadable") for mark in marks):
        reasons = [*(mark.reason for mark in marks), *(n for s in students for n in s.notes)]
        raise KBError(
            f"None of the {len(students):,} students has an answer that can be read, so nothing is "
            f"marked. {next(filter(None, reasons), 'Every answer is blank.')}"
        )
    for position, question in enumerate(sheet.questions):
        given = [student.marks[position] for student in students]
        is_alike = len(given) >= _ALIKE and len({mark.given for mark in given}) == 1
        if is_alike and given[0].status == "unreadable" and " " in given[0].given:
            raise KBError(
                f"For {question.label}, every student has the same text, which is no answer: "
                f"{shortened(given[0].given)}\nPut the heading {question.label} over the answers."
            )


def _mark_text(text: str, marker: Marker, medium: Medium) -> MarkedAnswer:
    given = shortened(text, _SHOWN_CHARACTERS)
    try:
        marker.check_length(text)
    except KBError as error:
        return MarkedAnswer("unreadable", given, reason=error.message)
    if not (text := answer_cleanup.normalized(text)):
        return MarkedAnswer("blank")
    shape = marker.key.shape
    readings = answer_cleanup.number_readings(text, shape, medium)
    if shape == "numbers" and readings != [text] and _best([text], given, marker).passed:
        readings = [text]  # `<1,0>, <0,1>` has no decimal commas.
    is_cell = medium != "text" and shape == "number"
    marks = [_best(answer_cleanup.as_typed(r) if is_cell else [r], given, marker) for r in readings]
    if len({mark.passed for mark in marks}) > 1:
        return MarkedAnswer(
            "flagged", given, reason=f"This may be {' or '.join(map(shortened, readings))}."
        )
    if (
        medium != "text"
        and not marks[0].passed
        and (damage := answer_cleanup.spreadsheet_damage(text, shape))
    ):
        return MarkedAnswer("flagged", given, reason=damage)
    return marks[0]


def _best(texts: Sequence[str], given: str, marker: Marker) -> MarkedAnswer:
    """Any of the texts may pass. If none does, the feedback is on the first, which was given."""
    try:
        found = list(map(marker.mark, texts))
    except KBError as error:
        return MarkedAnswer("unreadable", given, reason=shortened(error.message, _SHOWN_CHARACTERS))
    checked = next((each for each in found if each.passed), found[0])
    return MarkedAnswer(checked.verdict, given, checked)
