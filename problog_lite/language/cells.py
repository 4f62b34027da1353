"""Cut a line of a `table` or a `joint` into its cells."""

import re
from itertools import pairwise

from problog_lite.errors import KBError, Position
from problog_lite.language.brackets import without_quotes
from problog_lite.language.grammar import pattern
from problog_lite.language.hints import DECIMAL_COMMA, WORDS_AFTER_PERCENT
from problog_lite.language.parser import Parser
from problog_lite.language.scanner import Piece
from problog_lite.language.syntax import Cell

_TEXT, _OPEN, _CLOSE, _SEPARATOR = map(
    pattern, ("CELL_TEXT", "CELL_OPEN", "CELL_CLOSE", "_SEPARATOR")
)
_TOKENS = re.compile(f"(?:{_TEXT}|{_CLOSE})+(?P<cell>)|{_SEPARATOR}|{_OPEN}(?P<nested>)")
# A double bar is a ruling, as between the parents and the numbers.
_EMPTY_CELL = re.compile(r"[,;]\s*+[,;]|[|∣│]\s++[|∣│]")
_CLOSERS = {"<": ">", "⟨": "⟩", "[": "]"}


def cells_of(line: Piece) -> list[Cell]:
    """By the rule `cells`. Unless brackets nest, its terminals alone do it, and much quicker."""
    cells: list[Cell] = []
    for token in _TOKENS.finditer(line.text):
        if token.lastgroup == "cell":
            cells.append(Cell(token[0], _at(line, token.start())))
        elif token.lastgroup == "nested":
            cells = Parser("cells").read(line.text, line.place)
            break
    if _EMPTY_CELL.search(line.text):
        _refuse_empty_cells(cells, line)
    return cells


def unbracketed(cells: list[Cell]) -> list[Cell]:
    """The numbers of a row, without any `<` and `>` around them all."""
    first = cells[0]
    closer = _CLOSERS.get(first.text[0])
    if closer is None or not cells[-1].text.endswith(closer):
        return cells
    cells = [Cell(first.text[1:], Position(first.place.source, first.place.offset + 1)), *cells[1:]]
    cells[-1] = Cell(cells[-1].text[:-1], cells[-1].place)
    return [cell for cell in cells if cell.text]


def refuse_misleading(line: Piece) -> None:
    """Refuse what would otherwise pass for several cells."""
    if "," not in line.text and "%" not in line.text:
        return
    code = without_quotes(line.text)
    if words := re.search(r"%\s*+[^\W\d]", code):
        raise KBError(WORDS_AFTER_PERCENT, _at(line, words.start()))
    # The commas of `<0,1>` and of `roll(1,2)` are plainly separators.
    code = re.sub(r"<[^<>]*+>|(?<=\w)\([^()]*+\)", lambda part: "v" * len(part[0]), code)
    if (comma := re.search(r"(?<=[0-9]),(?=[0-9])", code)) and re.search(r"[\s;|]", code):
        raise KBError(DECIMAL_COMMA, _at(line, comma.start()))


def _refuse_empty_cells(cells: list[Cell], line: Piece) -> None:
    for left, right in pairwise(cells):
        gap = left.place.offset + len(left.text) - line.place.offset
        if _EMPTY_CELL.search(line.text, gap, right.place.offset - line.place.offset):
            message = "This cell is empty. Fill it in, or write * for any value of a parent."
            raise KBError(message, _at(line, gap + 1))


def _at(line: Piece, offset: int) -> Position:
    return Position(line.place.source, line.place.offset + offset)
