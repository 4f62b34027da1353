"""Read a class's answers from a CSV file, as spreadsheets and online forms save it."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from os.path import basename

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, Source
from problog_lite.grading.question_labels import Labels
from problog_lite.grading.spreadsheet_columns import (
    Columns,
    label_columns,
    match_columns,
    name_columns,
)
from problog_lite.grading.submission import Medium, Submission, listed_briefly, shortened

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 50
_SUMMARY_ROW = re.compile(
    r"(?i)(?:(?:grand )?totals?|sum|average|avg|mean|median|points possible):?"
)


class _CsvRow(Struct, frozen=True):
    line: int
    cells: list[str]
    is_broken: bool = False  # By a quote that is never closed.


class _Header(Struct, frozen=True):
    separator: str
    row: _CsvRow
    columns: dict[str, list[int]]  # For each label that has any.


def has_header(source: Source, labels: Labels) -> bool:
    """Whether a file that is not named as a table is one all the same."""
    with _long_cells():
        header = _header(source, labels)
    if header is None:
        return False
    return sum(labels.named(cell) is not None for cell in header.row.cells) > 1


def read_spreadsheet(source: Source, labels: Labels, notes: list[str]) -> list[Submission]:
    with _long_cells():
        header = _header(source, labels)
        if header is None:
            raise KBError(
                f"{source.name} has no row of headings that names the sheet's questions. It needs "
                "a row for each student, under headings such as: "
                f"student,{listed_briefly(labels.labels).replace(', ', ',')}"
            )
        rows = [row for row in _rows(source, header.separator) if row.line > header.row.line]
    name, names = basename(source.name), name_columns(header.row.cells, labels)
    rows = [row for row in rows if row.cells != header.row.cells]
    if skipped := [str(row.line) for row in rows if not _is_student(row, names)]:
        notes.append(f"These lines of {name} are no student's: {listed_briefly(skipped)}")
        rows = [row for row in rows if _is_student(row, names)]
    if len(header.columns) == 1 and _has_labels_below(rows, header, labels):
        raise KBError(
            f"{source.name} has the questions down a column. It needs a column for each question, "
            "and a row for each student."
        )
    if not rows:
        raise KBError(f"{source.name} has headings, but no students below them.")
    sound = [_cells(row, header) for row in rows if not _fault(row, header)]
    columns = match_columns(name, header.row.cells, sound, labels)
    notes += columns.notes
    return [_submission(row, header, columns, source) for row in rows]


def _is_student(row: _CsvRow, names: Sequence[int]) -> bool:
    name = " ".join(row.cells[column] for column in names if column < len(row.cells))
    return any(map(str.isalnum, "".join(row.cells))) and not _SUMMARY_ROW.fullmatch(name)


def _has_labels_below(rows: Sequence[_CsvRow], header: _Header, labels: Labels) -> bool:
    [[column, *_]] = header.columns.values()
    below = [cell for row in rows for cell in row.cells[column : column + 1]]
    return 2 * sum(labels.named(cell) is not None for cell in below) > len(below)


def _cells(row: _CsvRow, header: _Header) -> list[str]:
    return row.cells + [""] * (len(header.row.cells) - len(row.cells))


def _submission(row: _CsvRow, header: _Header, columns: Columns, source: Source) -> Submission:
    cells = _cells(row, header)
    origin = f"line {row.line} of {basename(source.name)}"
    student = shortened(" ".join(cells[column] for column in columns.names), 200) or origin
    if fault := _fault(row, header):
        return Submission(student, origin, {}, fault=f"{fault} See {origin}.")
    answers = {label: [cells[c] for c in own] for label, own in columns.answers.items()}
    has_commas = header.separator == ";"
    medium: Medium = "spreadsheet with decimal commas" if has_commas else "spreadsheet"
    return Submission(student, origin, answers, medium=medium)


def _fault(row: _CsvRow, header: _Header) -> str:
    if row.is_broken:
        return "A quote in this row is not closed, so its columns cannot be told apart."
    extra = row.cells[len(header.row.cells) :]
    width = max(column for column, heading in enumerate(header.row.cells) if heading) + 1
    if header.separator == "," and "".join(row.cells[width - 1 : width]) == "0":
        extra = [*filter(None, row.cells[width:]), *extra]  # 0,23 may spill under a blank heading.
    # A spare separator at the end is harmless, unless an answer looks cut in two.
    is_cut = header.separator == "," and re.search(r",0,[0-9]", ",".join(["", *row.cells]))
    is_open = any(cell[:1] in tuple("<{[") and cell[-1] not in ">}]" for cell in row.cells)
    if any(extra) or (extra and (is_cut or is_open)):
        return (
            "This row has more cells than there are headings, so its answers may be in the wrong "
            f"columns. An answer that holds {header.separator!r} needs quotes around it."
        )
    return ""


def _header(source: Source, labels: Labels) -> _Header | None:
    """The first row that names several labels, or else the fullest that names one."""
    found = []
    for separator in _SEPARATORS:
        for row in islice(_rows(source, separator), _TITLE_ROWS):
            if columns := label_columns(row.cells, labels):
                found.append(_Header(separator, row, columns))
                if len(columns) > 1 and any(map(labels.named, row.cells)):
                    break
    return max(found, key=lambda header: _likeness(header, labels), default=None)


def _likeness(header: _Header, labels: Labels) -> tuple[int, bool, int, int]:
    is_exact = any(map(labels.named, header.row.cells))
    return min(len(header.columns), 2), is_exact, -header.row.line, len(header.columns)


def _rows(source: Source, separator: str) -> Iterator[_CsvRow]:
    """The rows that are not blank. A stray quote spoils its own row, and swallows no other."""
    lines, start = source.text.split("\n"), 0
    while start < len(lines):
        rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        first = start
        try:
            for cells in reader:
                if any(stripped := [cell.strip() for cell in cells]):
                    yield _CsvRow(start + 1, stripped)
                start = first + reader.line_num
            return
        except csv.Error:
            [cells] = csv.reader([lines[start]], delimiter=separator, skipinitialspace=True)
            is_broken = lines[start].count('"') % 2 == 1
            start += 1
            yield _CsvRow(start, [cell.strip() for cell in cells], is_broken)


@contextmanager
def _long_cells() -> Iterator[None]:
    """One enormous answer must be read, to score 0 alone."""
    usual = csv.field_size_limit(limits.FILE_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)
