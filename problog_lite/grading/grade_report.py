"""`Grades`: how a class did on a problem sheet, as text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from problog_lite.exact.numbers import exact_text, written_text
from problog_lite.grading.class_marking import STATUSES, MarkedAnswer, MarkedSubmission
from problog_lite.grading.marking import shown_value
from problog_lite.grading.problem_sheet import Sheet, SheetQuestion
from problog_lite.grading.submission import shortened
from problog_lite.language.value_lookup import as_number
from problog_lite.questions.answer import Answer, Json
from problog_lite.render.document import BLANK, Block, Grid, line
from problog_lite.wording import counted

_LISTED = 20
_COMMONEST = 3


class Grades(Answer, frozen=True):
    sheet: Sheet
    students: tuple[MarkedSubmission, ...]
    lists_scores: bool = True

    def blocks(self) -> list[Block]:
        if len(self.students) == 1:
            return list(self._one_student(self.students[0]))
        questions = [block for each in self._by_question() for block in _question_blocks(*each)]
        return [*questions, *self._for_the_teacher(), *self._scores()]

    def json_keys(self) -> Json:
        questions = [_question_json(*each) for each in self._by_question()]
        students = [
            {
                "student": student.name,
                "score": exact_text(student.score),
                "verdicts": {question.label: mark.status for question, mark in self.marks(student)},
                "notes": list(student.notes),
            }
            for student in self.students
        ]
        return {"kind": "grades", "questions": questions, "students": students}

    def marks(self, student: MarkedSubmission) -> Iterator[tuple[SheetQuestion, MarkedAnswer]]:
        return zip(self.sheet.questions, student.marks, strict=True)

    def _by_question(self) -> Iterator[tuple[SheetQuestion, list[MarkedAnswer]]]:
        for position, question in enumerate(self.sheet.questions):
            yield question, [student.marks[position] for student in self.students]

    def _one_student(self, student: MarkedSubmission) -> Iterator[Block]:
        score = f"{written_text(student.score)} out of {written_text(self.sheet.points)}"
        yield line(f"{shortened(student.name)}: {score}", tone="strong")
        for question, mark in self.marks(student):
            given = f" = {shortened(mark.given)}" if mark.given else ""
            yield line(f"{question.label}{given}", indent=1)
            yield line(mark.feedback(), indent=2, tone="good" if mark.passed else "bad")
        reasons = {mark.reason for mark in student.marks}
        yield from (line(note) for note in student.notes if note not in reasons)

    def _for_the_teacher(self) -> list[Block]:
        flagged: list[str] = []
        unread: list[str] = []
        for student in self.students:
            name = shortened(student.name, 40)
            flagged += [f"{name}: {note}" for note in student.notes]
            for question, mark in self.marks(student):
                if mark.reason and mark.reason not in student.notes:
                    text = f"{name}, {question.label} = {shortened(mark.given, 40)}: {mark.reason}"
                    (flagged if mark.status == "flagged" else unread).append(text)
        return [*_list("For you to look at:", flagged), *_list("Unreadable, so scored 0:", unread)]

    def _scores(self) -> Iterator[Block]:
        if self.lists_scores:
            rows = tuple((shortened(s.name, 40), written_text(s.score)) for s in self.students)
            yield from (Grid(rows, ("student", "score")), BLANK)
        mean = sum((student.score for student in self.students), Fraction(0)) / len(self.students)
        students, total = counted(len(self.students), "student"), written_text(self.sheet.points)
        yield line(f"{students}, with a mean of {written_text(round(mean, 2))} out of {total}.")


def _question_blocks(question: SheetQuestion, marks: Sequence[MarkedAnswer]) -> Iterator[Block]:
    points = "1 point" if question.points == 1 else f"{written_text(question.points)} points"
    yield line(f"{question.label} [{points}]: {question.marker.ask.text}", tone="strong")
    key = question.marker.key
    yield line("Answer: ", shown_value(key.numbers, key.text), indent=1)
    counts = Counter(mark.status for mark in marks)
    parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    yield line(f"{sum(m.passed for m in marks):,} of {len(marks):,} correct: {parts}", indent=1)
    rows = tuple(
        (f"{count:,} wrote", shortened(mark.given, 40), " or ".join(mark.slip_kinds) or mark.status)
        for mark, count in _commonest_wrong(marks)
    )
    if rows:
        yield Grid(rows, indent=2)
    yield BLANK


def _question_json(question: SheetQuestion, marks: Sequence[MarkedAnswer]) -> Json:
    counts = Counter(mark.status for mark in marks)
    return {
        "label": question.label,
        "question": question.marker.ask.text,
        "points": exact_text(question.points),
        "value": question.marker.key.text,
        "verdicts": {status: counts[status] for status in STATUSES},
        "commonest_wrong": [
            {"answer": mark.given, "count": count, "slips": mark.slip_kinds}
            for mark, count in _commonest_wrong(marks)
        ],
    }


def _list(heading: str, items: Sequence[str]) -> Iterator[Block]:
    if items:
        yield line(heading, tone="strong")
        yield from (line(item, indent=1) for item in items[:_LISTED])
        if rest := len(items[_LISTED:]):
            yield line(f"... and {rest:,} more, all of which -o marks.csv lists.", indent=1)
        yield BLANK


def _commonest_wrong(marks: Sequence[MarkedAnswer]) -> list[tuple[MarkedAnswer, int]]:
    alike: dict[str | Fraction, list[MarkedAnswer]] = {}
    for mark in marks:
        if mark.checked is not None and not mark.passed:
            alike.setdefault(_canonical(mark.checked.given), []).append(mark)
    commonest = sorted(alike.values(), key=len, reverse=True)[:_COMMONEST]
    return [(same[0], len(same)) for same in commonest]


def _canonical(answer: str) -> str | Fraction:
    """0.24, .240 and 24% are one wrong answer."""
    text = answer.casefold().replace(" ", "")
    number = as_number(text.removesuffix("%"))
    return text if number is None else number / (100 if text.endswith("%") else 1)
