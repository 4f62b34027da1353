"""Mark every student's answers to a sheet."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.grading import typing_habits
from problog_lite.grading.marking import Checked, Marker
from problog_lite.grading.sheet import Question, Sheet
from problog_lite.grading.submission import Medium, Submission, shortened
from problog_lite.grading.verdicts import PASSING, VERDICTS, Verdict
from problog_lite.language.values import as_number
from problog_lite.questions.answer import Answer

# An answer is `flagged` when only the teacher can say what the student meant.
Status: TypeAlias = Verdict | Literal["blank", "unreadable", "flagged"]
STATUSES: tuple[Status, ...] = (*VERDICTS, "blank", "unreadable", "flagged")

_SHOWN_CHARACTERS = 200
_COMMONEST = 3
_ALIKE = 3  # Fewer students may write the same unreadable words by chance.


class Mark(Struct, frozen=True, eq=False):
    status: Status
    given: str = ""
    checked: Checked | None = None
    reason: str = ""

    @property
    def passed(self) -> bool:
        return self.status in PASSING


class Script(Struct, frozen=True):
    """One student's work, marked. The `marks` are in the order of the sheet."""

    student: str
    marks: tuple[Mark, ...]
    score: Fraction
    notes: tuple[str, ...]


class Grades(Answer, frozen=True):
    view: ClassVar[str] = "grades"

    sheet: Sheet
    scripts: tuple[Script, ...]
    lists_scores: bool = True

    def counts(self, position: int) -> Counter[Status]:
        return Counter(script.marks[position].status for script in self.scripts)

    def commonest_wrong(self, position: int) -> list[tuple[Mark, int]]:
        marks = [script.marks[position] for script in self.scripts]
        wrong = [mark for mark in marks if mark.checked is not None and not mark.passed]
        keys = [_sameness(mark) for mark in wrong]
        first = dict(zip(reversed(keys), reversed(wrong), strict=True))
        return [(first[key], count) for key, count in Counter(keys).most_common(_COMMONEST)]


def grade(sheet: Sheet, submissions: Sequence[Submission]) -> tuple[Script, ...]:
    known: dict[tuple[str, Medium, str], Mark] = {}

    def mark(question: Question, submission: Submission) -> Mark:
        if submission.fault:
            return Mark("unreadable", reason=submission.fault)
        texts = [text for text in dict.fromkeys(submission.answers.get(question.label, ())) if text]
        if len(texts) > 1:
            given = shortened(" | ".join(texts[:10]), _SHOWN_CHARACTERS)
            return Mark("flagged", given, reason=f"There are {len(texts)} different answers.")
        key = (question.label, submission.medium, "".join(texts))
        if key not in known:
            known[key] = mark_text(key[2], question.marker, submission.medium)
        return known[key]

    scripts = []
    for each in submissions:
        marks = tuple(mark(question, each) for question in sheet.questions)
        points = (q.points for q, m in zip(sheet.questions, marks, strict=True) if m.passed)
        notes = (each.fault, *each.notes) if each.fault else each.notes
        scripts.append(Script(each.student, marks, sum(points, Fraction(0)), notes))
    _check_whole_class(sheet, scripts)
    return tuple(scripts)


def _check_whole_class(sheet: Sheet, scripts: Sequence[Script]) -> None:
    """What fails for everyone alike is a fault of the files, and no student should pay for it."""
    marks = [mark for script in scripts for mark in script.marks]
    if len(scripts) > 1 and all(mark.status in ("blank", "unreadable") for mark in marks):
        reasons = [*(mark.reason for mark in marks), *(n for s in scripts for n in s.notes)]
        raise KBError(
            f"None of the {len(scripts):,} students has an answer that can be read, so nothing is "
            f"marked. {next(filter(None, reasons), 'Every answer is blank.')}"
        )
    for position, question in enumerate(sheet.questions):
        given = [script.marks[position] for script in scripts]
        is_alike = len(given) >= _ALIKE and len({mark.given for mark in given}) == 1
        if is_alike and given[0].status == "unreadable" and " " in given[0].given:
            raise KBError(
                f"For {question.label}, every student has the same text, which is no answer: "
                f"{shortened(given[0].given)}\nPut the heading {question.label} over the answers."
            )


def mark_text(text: str, marker: Marker, medium: Medium) -> Mark:
    given = shortened(text, _SHOWN_CHARACTERS)
    try:
        marker.check_length(text)
    except KBError as error:
        return Mark("unreadable", given, reason=error.message)
    if not (text := typing_habits.tidied(text)):
        return Mark("blank")
    shape = marker.key.shape
    readings = typing_habits.number_readings(text, shape, medium)
    if shape == "numbers" and readings != [text] and _best([text], given, marker).passed:
        readings = [text]  # `<1,0>, <0,1>` has no decimal commas.
    is_cell = medium != "text" and shape == "number"
    marks = [_best(typing_habits.as_typed(r) if is_cell else [r], given, marker) for r in readings]
    if len({mark.passed for mark in marks}) > 1:
        return Mark(
            "flagged", given, reason=f"This may be {' or '.join(map(shortened, readings))}."
        )
    if medium != "text" and not marks[0].passed and (damage := typing_habits.damage(text, shape)):
        return Mark("flagged", given, reason=damage)
    return marks[0]


def _best(texts: Sequence[str], given: str, marker: Marker) -> Mark:
    """Any of the texts may pass. If none does, the feedback is on the first, which was given."""
    try:
        found = list(map(marker.mark, texts))
    except KBError as error:
        return Mark("unreadable", given, reason=shortened(error.message, _SHOWN_CHARACTERS))
    checked = next((each for each in found if each.passed), found[0])
    return Mark(checked.verdict, given, checked)


def _sameness(mark: Mark) -> str | Fraction:
    """0.24, .240 and 24% are one wrong answer."""
    assert mark.checked is not None
    text = mark.checked.given.casefold().replace(" ", "")
    number = as_number(text.removesuffix("%"))
    return text if number is None else number / (100 if text.endswith("%") else 1)
