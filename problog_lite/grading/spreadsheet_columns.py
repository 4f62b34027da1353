"""Find a spreadsheet's column of students' names, and its column for each question."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from problog_lite.errors import KBError
from problog_lite.grading.question_labels import Labels
from problog_lite.grading.submission import listed_briefly

Cells = Sequence[str]

# The likeliest first. A student's name is made of every column that the first match finds.
_NAME_HEADINGS = [
    r"student|(?:student'?s? ?|full ?|your )?name",
    r"(?:first|given|last|family|sur) ?name",
    r"(?:student ?|user ?)(?:id|number|no)|sid|user ?name|login",
    r"e-?mail(?: address)?",
    r"id",
    r".*\b(?:name|student)\b.*",
]
_NO_NAME = re.compile(r"(?i).*(?:time|date|score|total|zeit|horodat).*")
_ABOUT_AN_ANSWER = re.compile(
    r"(?i)(?:^[-:( ]{0,3}|\[)(?:score|points?|marks?|grade|feedback|verdict|comments?)[])]?$"
    r"|^/ ?[0-9.,]+$"  # Moodle heads a column of marks `Q. 1 /2.00`.
)
_QUESTION = re.compile(r"(?i)question ?[0-9]+")
_RESPONSE = re.compile(r"(?i)(?:response|answer) ?[0-9]+")


class UnmatchedColumnsError(KBError):
    """To mark the table would be to guess, for a whole class."""


class Columns(Struct, frozen=True):
    names: Sequence[int]
    answers: Mapping[str, Sequence[int]]
    notes: Sequence[str]


def label_columns(headings: Cells, labels: Labels) -> dict[str, list[int]]:
    """A heading is a label or, as forms write it, a label and then the question."""
    exact: dict[str, list[int]] = {}
    worded: dict[str, list[int]] = {}
    for column, cell in enumerate(headings):
        if label := labels.named(cell):
            exact.setdefault(label, []).append(column)
        elif (start := labels.leading(cell)) and not _ABOUT_AN_ANSWER.search(start[1]):
            worded.setdefault(start[0], []).append(column)
    return worded | exact


def name_columns(headings: Cells, labels: Labels) -> list[int]:
    taken = {column for found in label_columns(headings, labels).values() for column in found}
    free = {
        column: " ".join(cell[:200].replace("_", " ").split()).strip(":?*. ")
        for column, cell in enumerate(headings)
        if column not in taken
    }
    for pattern in _NAME_HEADINGS:
        if found := [column for column, text in free.items() if re.fullmatch(pattern, text, re.I)]:
            return found if "first" in pattern else found[:1]
    others = [column for column, text in free.items() if not _NO_NAME.fullmatch(text)]
    return ([column for column in others if free[column]] or others)[:1]


def match_columns(table: str, headings: Cells, rows: Sequence[Cells], labels: Labels) -> Columns:
    """For the students' rows, each as long as the headings. Raises `UnmatchedColumnsError`."""
    names, found = name_columns(headings, labels), label_columns(headings, labels)
    if rows and not any(row[column] for row in rows for column in names):
        others = ["" if column in names else heading for column, heading in enumerate(headings)]
        named = name_columns(others, labels)
        names = named if any("name" in headings[column].lower() for column in named) else names
    answers = {
        label: _without_question_text(columns, headings, rows) for label, columns in found.items()
    }
    for label, columns in answers.items():
        if label in labels.marked and any(_are_at_odds(columns, row) for row in rows):
            raise UnmatchedColumnsError(
                f"{table} has several columns that may hold the answers to {label}: "
                f"{listed_briefly([headings[c] for c in columns])}. Rename or delete all but one."
            )
    used = {column for columns in answers.values() for column in columns}
    unused = [h for c, h in enumerate(headings) if h and c not in used and c not in names]
    missing = [label for label in labels.marked if label not in answers]
    # What was taken for the names may be a question's column, unless it comes before them all.
    spare = [
        heading or f"column {column + 1}"
        for column, heading in enumerate(headings)
        if column not in used
        and not (column in names and column < min(used))
        and any(row[column] for row in rows)
    ]
    if missing and spare:
        raise UnmatchedColumnsError(
            f"{table} has no column for {listed_briefly(missing)}, and these match no question: "
            f"{listed_briefly(spare)}. Head each question's column with its label, or add an empty "
            "column for a question that was not set."
        )
    if not all(labels.is_spelled_out(headings[column]) for column in used):
        _check_numbering(table, unused, missing, labels)
    notes = [f"{table} has no column for: {listed_briefly(missing)}"] if missing else []
    if unused:
        notes.append(f"These columns of {table} are not marked: {listed_briefly(unused)}")
    return Columns(names, answers, notes)


def _without_question_text(columns: list[int], headings: Cells, rows: Sequence[Cells]) -> list[int]:
    """Beside `Response 1`, a `Question 1` that is the same for everyone is the wording."""
    if not any(_RESPONSE.fullmatch(headings[column]) for column in columns):
        return columns
    return [
        column
        for column in columns
        if not _QUESTION.fullmatch(headings[column])
        or len({row[column] for row in rows} - {"", "-"}) > 1
    ]


def _are_at_odds(columns: Sequence[int], row: Cells) -> bool:
    return len({row[column] for column in columns} - {""}) > 1


def _check_numbering(table: str, others: Cells, missing: Cells, labels: Labels) -> None:
    """A form numbers its own questions, so one more or one fewer may shift all the rest."""
    extra = [h for h in others if labels.seems_labelled(h) and not labels.leading(h)]
    if extra or missing:
        cause = (
            f"has no column for {listed_briefly(missing)}"
            if missing
            else f"also has {listed_briefly(extra)}"
        )
        raise UnmatchedColumnsError(
            f"{table} {cause}, so its numbering may not be the sheet's. "
            f"Head each question's column with its label: {listed_briefly(labels.marked)}"
        )
