"""How a class did on a sheet."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from problog_lite.exact.numbers import exact_text, written_text
from problog_lite.grading.gradebook import feedback
from problog_lite.grading.grades import STATUSES, Grades, Mark, Script
from problog_lite.grading.submission import shortened
from problog_lite.render.document import BLANK, Block, Grid, line
from problog_lite.render.nodes import counted
from problog_lite.render.views.checks import shown_value

_LISTED = 20


def describe(answer: Grades) -> list[Block]:
    if len(answer.scripts) == 1:
        return list(_one_student(answer, answer.scripts[0]))
    return [*_questions(answer), *_for_the_teacher(answer), *_scores(answer)]


def record(answer: Grades) -> dict[str, Any]:
    questions = [
        {
            "label": question.label,
            "question": question.marker.ask.text,
            "points": exact_text(question.points),
            "value": question.marker.key.text,
            "verdicts": {status: answer.counts(position)[status] for status in STATUSES},
            "commonest_wrong": [
                {"answer": mark.given, "count": count, "slips": _kinds(mark)}
                for mark, count in answer.commonest_wrong(position)
            ],
        }
        for position, question in enumerate(answer.sheet.questions)
    ]
    labels = [question.label for question in answer.sheet.questions]
    students = [
        {
            "student": script.student,
            "score": exact_text(script.score),
            "verdicts": dict(zip(labels, (mark.status for mark in script.marks), strict=True)),
            "notes": list(script.notes),
        }
        for script in answer.scripts
    ]
    return {"kind": "grades", "questions": questions, "students": students}


def _one_student(answer: Grades, script: Script) -> Iterator[Block]:
    score = f"{written_text(script.score)} out of {written_text(answer.sheet.points)}"
    yield line(f"{shortened(script.student)}: {score}", tone="strong")
    for question, mark in zip(answer.sheet.questions, script.marks, strict=True):
        given = f" = {shortened(mark.given)}" if mark.given else ""
        yield line(f"{question.label}{given}", indent=1)
        yield line(feedback(mark), indent=2, tone="good" if mark.passed else "bad")
    reasons = {mark.reason for mark in script.marks}
    yield from (line(note) for note in script.notes if note not in reasons)


def _questions(answer: Grades) -> Iterator[Block]:
    for position, question in enumerate(answer.sheet.questions):
        points = f"{written_text(question.points)} point{'s' * (question.points != 1)}"
        yield line(f"{question.label} [{points}]: {question.marker.ask.text}", tone="strong")
        key = question.marker.key
        yield line("Answer: ", shown_value(key.numbers, key.text), indent=1)
        counts = answer.counts(position)
        passed = f"{counts['exact'] + counts['rounded']:,} of {len(answer.scripts):,} correct"
        parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
        yield line(f"{passed}: {parts}", indent=1)
        rows = tuple(
            (
                f"{count:,} wrote",
                shortened(mark.given, 40),
                " or ".join(_kinds(mark)) or mark.status,
            )
            for mark, count in answer.commonest_wrong(position)
        )
        if rows:
            yield Grid(rows, indent=2)
        yield BLANK


def _for_the_teacher(answer: Grades) -> Iterator[Block]:
    flagged: list[str] = []
    unread: list[str] = []
    for script in answer.scripts:
        name = shortened(script.student, 40)
        flagged += [f"{name}: {note}" for note in script.notes]
        for question, mark in zip(answer.sheet.questions, script.marks, strict=True):
            if mark.reason and mark.reason not in script.notes:
                text = f"{name}, {question.label} = {shortened(mark.given, 40)}: {mark.reason}"
                (flagged if mark.status == "flagged" else unread).append(text)
    for heading, items in (("For you to look at:", flagged), ("Unreadable, so scored 0:", unread)):
        if items:
            yield line(heading, tone="strong")
            yield from (line(item, indent=1) for item in items[:_LISTED])
            if rest := len(items[_LISTED:]):
                yield line(f"... and {rest:,} more, all of which -o marks.csv lists.", indent=1)
            yield BLANK


def _scores(answer: Grades) -> Iterator[Block]:
    if answer.lists_scores:
        rows = tuple((shortened(s.student, 40), written_text(s.score)) for s in answer.scripts)
        yield from (Grid(rows, ("student", "score")), BLANK)
    mean = sum((script.score for script in answer.scripts), Fraction(0)) / len(answer.scripts)
    total = written_text(answer.sheet.points)
    students = counted(len(answer.scripts), "student")
    yield line(f"{students}, with a mean of {written_text(round(mean, 2))} out of {total}.")


def _kinds(mark: Mark) -> list[str]:
    return [] if mark.checked is None else [slip.kind for slip in mark.checked.slips]
