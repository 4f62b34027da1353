"""The rows of `table` and `joint` blocks."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from problog_lite.errors import KBError
from problog_lite.language import syntax
from problog_lite.language.cells import cells_of, refuse_misleading, unbracketed
from problog_lite.language.parser import parse
from problog_lite.language.scanner import Piece
from problog_lite.language.sentence_builder import numeral
from problog_lite.language.statement_builder import RawBlock
from problog_lite.language.syntax import Cell, Expression, Name, Row, Sentence, Span
from problog_lite.language.titles import VALUE_WORD, ColumnLayout, cell_text, layout_of, needs

Read = TypeVar("Read")

_PLAIN_NUMBER = re.compile(r"[0-9]*+\.?[0-9]++|[0-9]++")


def read_block(block: RawBlock, errors: list[KBError]) -> syntax.TableBlock | syntax.JointBlock:
    """The block. A line that cannot be read adds to `errors`."""
    heading, lines, span = block.heading, block.rows, block.span
    _refuse_repeats(heading.columns)
    has_otherwise = any(line.text.lower().startswith("otherwise") for line in lines)
    titled = layout_of(cells_of(lines[0]), heading, has_otherwise) if lines else None
    layout, lines = (titled, lines[1:]) if titled else (ColumnLayout(heading.columns), lines)
    if (subject := heading.subject) is None:
        entries = _each(lines, lambda line: _joint_entry(layout, line), errors)
        if len(entries) < len(lines):  # Its sum would be a second error about the same line.
            raise errors.pop()
        return syntax.JointBlock(heading.columns, tuple(entries), span)
    rows = _each(lines, lambda line: _table_rows(subject, layout, line), errors)
    read = tuple(row for of_line in rows for row in of_line)
    is_unclear = not titled and any(isinstance(row.subject, syntax.Test) for row in read)
    other = _with_subject_first(subject, heading.columns, lines) if is_unclear else ()
    return syntax.TableBlock(subject, heading.columns, read, span, other)


def _with_subject_first(
    subject: Name, parents: tuple[Name, ...], lines: Sequence[Piece]
) -> tuple[Row, ...]:
    """The rows, if the lines can also be read in the order of the heading `P(A | B)`."""
    layout = ColumnLayout((subject, *parents))
    try:
        return tuple(row for line in lines for row in _table_rows(subject, layout, line))
    except KBError:
        return ()


def _refuse_repeats(columns: tuple[Name, ...]) -> None:
    first: dict[str, Name] = {}
    for column in columns:
        if first.setdefault(column.name, column) is not column:
            raise KBError(f"{column.name} is named twice.", column.place)


def _each(
    lines: Sequence[Piece], read: Callable[[Piece], Read], errors: list[KBError]
) -> list[Read]:
    results = []
    for line in lines:
        try:
            results.append(read(line))
        except KBError as error:
            errors.append(error.at(line.place))
    return results


def _joint_entry(layout: ColumnLayout, line: Piece) -> tuple[tuple[Sentence, ...], Expression]:
    tests, numbers = _split(layout, line)
    if tests is None or len(numbers) > 1:
        raise KBError("A line of a joint holds one value for each variable, then one probability.")
    return tests, _number(numbers[0])


def _table_rows(subject: Name, layout: ColumnLayout, line: Piece) -> list[Row]:
    tests, numbers = _split(layout, line)
    span = Span(line.place, line.end)
    own = [test for test in tests or () if test.variable is subject]
    conditions = tests and tuple(test for test in tests if test.variable is not subject)
    if layout.titles:
        if len(numbers) != len(layout.titles):
            raise KBError(f"This line does not fit the titles above it. {needs(layout)}")
        pairs = zip(layout.titles, numbers, strict=True)
        return [Row(_test(subject, title), conditions, _number(n), span) for title, n in pairs]
    if not own and _is_value_then_number(numbers):
        own, numbers = [_test(subject, numbers[0])], numbers[1:]
    return [Row(own[0] if own else subject, conditions, _amount(numbers), span)]


def _split(layout: ColumnLayout, line: Piece) -> tuple[tuple[syntax.Test, ...] | None, list[Cell]]:
    """What a line says of the columns' variables, or None for `otherwise`, and its other cells."""
    refuse_misleading(line)
    cells = cells_of(line)
    is_otherwise = bool(cells) and cells[0].text.lower() == "otherwise"
    width = 1 if is_otherwise else len(layout.columns)
    if len(cells) <= width or not (numbers := unbracketed(cells[width:])):
        raise KBError(f"This line is too short. {needs(layout)}")
    if is_otherwise:
        return None, numbers
    pairs = zip(layout.columns, cells, strict=False)
    return tuple(_test(column, cell) for column, cell in pairs if cell.text != "*"), numbers


def _is_value_then_number(cells: list[Cell]) -> bool:
    """Whether `+b 0.9` is one entry. As a whole row, a symbol and a number would not sum to 1."""
    return (
        len(cells) == 2
        and bool(re.fullmatch(VALUE_WORD, cell_text(cells[0])))
        and bool(re.fullmatch(r"[0-9./%\s]+(?:[eE]-[0-9]+)?", cell_text(cells[1])))
    )


def _test(column: Name, cell: Cell) -> syntax.Test:
    name, sign, value = cell.text.partition("=")
    if sign and value and name.strip().casefold() == column.name.casefold():
        cell = Cell(value.strip(), cell.place)
    return syntax.Test(column, "=", cell_text(cell), cell.place)


def _amount(cells: list[Cell]) -> Expression | syntax.Vector:
    for cell in cells if len(cells) > 1 else ():
        if cell.text[0] in "+-−–*/^×·" and not cell.text.startswith("//"):
            message = "In a table, arithmetic with spaces needs brackets: (1 - p)."
            raise KBError(message, cell.place)
    numbers = tuple(map(_number, cells))
    return numbers[0] if len(numbers) == 1 else syntax.Vector(numbers, numbers[0].place)


def _number(cell: Cell) -> Expression:
    if _PLAIN_NUMBER.fullmatch(cell.text):
        return numeral(cell.text, cell.place)
    # A spreadsheet may put quotes around every cell.
    expression: Expression = parse(cell.text.replace('"', " "), cell.place, "sum")
    return expression
