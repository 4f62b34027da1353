"""Read what students hand in: a text file each, or spreadsheets with a row each."""

import os.path
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from problog_lite import files, limits
from problog_lite.errors import KBError, LimitError, Source
from problog_lite.grading.question_labels import Labels
from problog_lite.grading.spreadsheet_columns import UnmatchedColumnsError
from problog_lite.grading.spreadsheet_reader import has_header, read_spreadsheet
from problog_lite.grading.submission import Submission, shortened

_TABLES = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_COMMENT = re.compile(r"(?:^|\s)#.*|^\s*(?://|%).*")
_HEADING = re.compile(r"(?i)(?:student(?: name| id)?|name|id|e-?mail|date)\s*[:=]")
_RUNS_ON = tuple(",=+*/<{([")
# A bullet looks like a minus or a times sign, so no word may follow those.
_CONTINUES = re.compile(r"[+/×·÷=≈]\s*[\w.(]|[-−*]\s*(?:[0-9.(]|[a-z]\s*(?:[-+*/^]|$))")
_STRAY_LINES = 3


def files_in(names: Sequence[str]) -> list[str]:
    """A folder stands for the files in it."""
    return [
        path
        for name in names
        for path in (sorted(map(str, Path(name).glob("[!.]*"))) if os.path.isdir(name) else [name])
    ]


def answer_files(names: Sequence[str], sheet: str) -> list[str]:
    """Each file once, without the sheet, which may lie among them. None if none exists."""
    paths: dict[str, str] = {}
    for path in names:
        paths.setdefault(os.path.realpath(path), path)
    paths.pop(os.path.realpath(sheet), None)
    return list(paths.values()) if any(map(os.path.exists, paths)) else []


def read_submissions(paths: Sequence[str], labels: Labels) -> tuple[list[Submission], list[str]]:
    """The submissions, and notes on the files as a whole."""
    found: list[Submission] = []
    notes: list[str] = []
    for path, student in zip(paths, _student_names(paths), strict=True):
        is_table = _is_table(path)
        try:
            source = _source(path, may_be_table=is_table or len(paths) == 1)
            if is_table or (len(paths) == 1 and has_header(source, labels)):
                found += read_spreadsheet(source, labels, notes)
            else:
                found.append(_read_answer_file(source, student, labels))
        except UnmatchedColumnsError:
            raise
        except KBError as error:
            if all(map(_is_table, paths)):  # Among text files, it is one student's work.
                raise
            found.append(Submission(student, path, {}, fault=error.message))
    return list(_with_namesakes_noted(found)), notes


def _read_answer_file(source: Source, student: str, labels: Labels) -> Submission:
    """Lines such as `q1 = 0.7`. An answer runs on where it breaks before or after an operator."""
    if len(source.text) > limits.ANSWER_FILE_BYTES:
        raise _too_large(source.name)
    parts: list[tuple[str, list[str]]] = []
    strays: list[str] = []
    above: str | None = None  # The line before, if it is part of an answer.
    for number, whole in enumerate(source.text.split("\n"), 1):
        if not (text := _COMMENT.sub("", whole).strip()):
            continue
        if labelled := labels.leading(text):
            parts.append((labelled[0], [text := labelled[1]]))
        elif above is not None and _runs_on(above, text) and not labels.seems_labelled(text):
            parts[-1][1].append(text)
        else:
            if not _HEADING.match(text):
                strays.append(f"Line {number} has no label of the sheet: {shortened(text)}")
            above = None
            continue
        above = text
    answers: dict[str, list[str]] = {}
    for label, lines in parts:
        answers.setdefault(label, []).append(" ".join(lines))
    if rest := len(strays[_STRAY_LINES:]):
        strays[_STRAY_LINES:] = [f"Nor have {rest:,} more lines."]
    return Submission(student, source.name, answers, tuple(strays))


def _runs_on(above: str, below: str) -> bool:
    return not above or above.endswith(_RUNS_ON) or bool(_CONTINUES.match(below))


def _is_table(path: str) -> bool:
    return files.extension(path) in _TABLES + _WORKBOOKS


def _source(path: str, may_be_table: bool) -> Source:
    if files.extension(path) in _WORKBOOKS:
        raise KBError(f"{path} is a workbook. Save it as CSV, and mark that file.")
    is_large = os.path.isfile(path) and os.path.getsize(path) > limits.ANSWER_FILE_BYTES
    if is_large and not may_be_table:
        raise _too_large(path)
    return files.read_source(path)


def _too_large(path: str) -> LimitError:
    return LimitError(f"{path} is larger than the limit of {limits.ANSWER_FILE_BYTES:,} bytes.")


def _student_names(paths: Sequence[str]) -> list[str]:
    """Each file's name, or its path where names repeat, as in `ada/answers.txt`."""
    stems = [Path(path).stem for path in paths]
    counts = Counter(stems)
    return [stem if counts[stem] == 1 else path for stem, path in zip(stems, paths, strict=True)]


def _with_namesakes_noted(submissions: Sequence[Submission]) -> Iterator[Submission]:
    counts = Counter(each.student.casefold() for each in submissions)
    for each in submissions:
        if (count := counts[each.student.casefold()]) > 1:
            note = f"This name appears {count} times, and each is marked. This is {each.origin}."
            each = replace(each, notes=(*each.notes, note))
        yield each
