"""The rows of `table` and `joint` blocks."""

import re
from collections.abc import Iterator

from problog_lite.errors import KBError, Place, Source
from problog_lite.language import syntax
from problog_lite.language.lines import parse
from problog_lite.language.sentence_rules import numeral
from problog_lite.language.spelling import normal_name, unquoted
from problog_lite.language.splitting import (
    QUOTED,
    Piece,
    UnfinishedError,
    cut_line,
    next_start,
    without_quotes,
)
from problog_lite.language.statement_rules import Header
from problog_lite.language.syntax import Cell, Expression, Mention, Sentence, Span
from problog_lite.language.syntax_errors import DECIMAL_COMMA

_CELL_MARKS = re.compile(rf"{QUOTED}|[()]|[^\S\n]+%|(?P<separator>[\s,;|∣│<>⟨⟩]+)")
_PLAIN_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_RULING = re.compile(r"[-=+|:\s]*[-=]{2}[-=+|:\s]*")
_NEW_STATEMENT = re.compile(r"(?:P|Pr)\(.*\)\s*=|table\s+P\w?\s*[(\[]|(?:var|check|joint)\s.*[{(]")


def cut_block(source: Source, heading: Piece) -> tuple[list[Piece], int]:
    """The lines of a block, and the offset past its `end`."""
    lines: list[Piece] = []
    offset = heading.end
    while (offset := next_start(source, offset)) < len(source.text):
        line = cut_line(source, offset, runs_on=False)
        if line.text.lower() == "end":
            return lines, line.end
        if _NEW_STATEMENT.match(line.text):
            raise KBError(
                f"This block needs an `end` before line {line.place.line}.", heading.place
            )
        if line.text and not _RULING.fullmatch(line.text):
            lines.append(line)
        offset = line.end
    raise UnfinishedError("This block needs an `end`.", heading.place)


def read_block(
    header: Header, lines: list[Piece], span: Span, errors: list[KBError]
) -> syntax.TableBlock | syntax.JointBlock:
    """The block. A line that cannot be read adds to `errors`."""
    names = [column.name for column in header.columns]
    for index, column in enumerate(header.columns):
        if column.name in names[:index]:
            raise KBError(f"{column.name} is named twice.", column.place)
    if lines and _is_heading(lines[0], header):
        lines = lines[1:]
    if header.subject is None:
        entries = [_joint_entry(*line) for line in _read_lines(header, lines, errors)]
        return syntax.JointBlock(header.columns, tuple(entries), span)
    rows = [
        syntax.Row(header.subject, conditions, amount, Span(line.place, line.end))
        for conditions, amount, line in _read_lines(header, lines, errors)
    ]
    return syntax.TableBlock(header.subject, header.columns, tuple(rows), span)


_Line = tuple[tuple[Sentence, ...] | None, Expression | syntax.Vector, Piece]


def _read_lines(header: Header, lines: list[Piece], errors: list[KBError]) -> Iterator[_Line]:
    for line in lines:
        try:
            yield _read_line(header, line)
        except KBError as error:
            errors.append(error.at(line.place))


def _read_line(header: Header, line: Piece) -> _Line:
    _refuse_decimal_comma(line)
    cells = _cells(line)
    is_otherwise = bool(cells) and cells[0].text.lower() == "otherwise"
    width = 1 if is_otherwise else len(header.columns)
    if len(cells) <= width:
        names = ", ".join(column.name for column in header.columns)
        raise KBError(f"This line is too short. It needs values for {names}, then a probability.")
    numbers = tuple(map(_number, cells[width:]))
    amount = numbers[0] if len(numbers) == 1 else syntax.Vector(numbers, numbers[0].place)
    if is_otherwise:
        return None, amount, line
    pairs = zip(header.columns, cells, strict=False)
    return tuple(_test(column, cell) for column, cell in pairs if cell.text != "*"), amount, line


def _joint_entry(
    conditions: tuple[Sentence, ...] | None, amount: Expression | syntax.Vector, line: Piece
) -> tuple[tuple[Sentence, ...], Expression]:
    if conditions is None or isinstance(amount, syntax.Vector):
        message = "A line of a joint holds one value for each variable, then one probability."
        raise KBError(message, line.place)
    return conditions, amount


def _is_heading(line: Piece, header: Header) -> bool:
    """Whether the line only repeats the columns' names, as the top of a book's table does."""
    cells, width = [cell.text for cell in _cells(line)], len(header.columns)
    names = [column.name.casefold() for column in header.columns]
    has_title = len(cells) > width and re.match(r"(?:Pr?|p)[(\[]|P$|(?i:prob)", cells[width])
    return [cell.casefold() for cell in cells[:width]] == names and bool(
        has_title or len(cells) == width
    )


def _cells(line: Piece) -> list[Cell]:
    cells, start, depth = [], 0, 0
    text = f"{line.text} "
    for mark in _CELL_MARKS.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark.lastgroup and (depth <= 0 or mark.end() == len(text)):
            if start < mark.start():
                place = Place(line.place.source, line.place.offset + start)
                cells.append(Cell(text[start : mark.start()], place))
            start = mark.end()
    return cells


def _refuse_decimal_comma(line: Piece) -> None:
    if "," not in line.text:
        return
    code = re.sub(r"<.*>", lambda row: "v" * len(row[0]), without_quotes(line.text))
    if (comma := re.search(r"(?<=[0-9]),(?=[0-9])", code)) and re.search(r"[\s;|]", code):
        raise KBError(DECIMAL_COMMA, Place(line.place.source, line.place.offset + comma.start()))


def _test(column: Mention, cell: Cell) -> Sentence:
    is_quoted = re.fullmatch(QUOTED, cell.text)
    value = unquoted(cell.text) if is_quoted else normal_name(cell.text.replace("−", "-"))
    return syntax.Test(column, "=", value, cell.place)


def _number(cell: Cell) -> Expression:
    if _PLAIN_NUMBER.fullmatch(cell.text):
        return numeral(cell.text, cell.place)
    if cell.text in "+-*/^×·−":
        raise KBError("In a table, arithmetic with spaces needs brackets: (1 - p).", cell.place)
    expression: Expression = parse(cell.text, cell.place, "sum")
    return expression
