"""Cut a line of a `table` or a `joint` into its cells."""

import re

from problog_lite.errors import KBError, Position
from problog_lite.language.hints import DECIMAL_COMMA, WORDS_AFTER_PERCENT
from problog_lite.language.splitting import QUOTED, Piece, without_quotes
from problog_lite.language.syntax import Cell

_MARKS = re.compile(
    rf"{QUOTED}|(?P<open>\(|(?<=[Ppr])\[)|(?P<close>[)\]])"
    r"|(?<=\S)\s++%|(?<!\w)not\s++"  # `90 %` and `not a` are one cell each.
    r"|(?P<separator>(?:[\s,;:|∣│]|(?<=\s)=(?=\s))++)"
)
_CLOSERS = {"<": ">", "⟨": "⟩", "[": "]"}


def cells_of(line: Piece) -> list[Cell]:
    cells, start, depth = [], 0, 0
    text = f"{line.text} "
    for mark in _MARKS.finditer(text):
        depth = max(0, depth + (mark.lastgroup == "open") - (mark.lastgroup == "close"))
        if mark.lastgroup == "separator" and not depth:
            cells.append(Cell(text[start : mark.start()], _at(line, start)))
            if start < mark.start() and mark.end() < len(text):
                _refuse_empty_cell(mark, line)
            start = mark.end()
    cells.append(Cell(text[start:].rstrip(), _at(line, start)))
    return [cell for cell in cells if cell.text]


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


def _refuse_empty_cell(gap: re.Match[str], line: Piece) -> None:
    # A double bar is a ruling, as between the parents and the numbers.
    if len(gap[0]) > 1 and re.search(r"[,;]\s*+[,;]|[|∣│]\s++[|∣│]", gap[0]):
        message = "This cell is empty. Fill it in, or write * for any value of a parent."
        raise KBError(message, _at(line, gap.start() + 1))


def _at(line: Piece, offset: int) -> Position:
    return Position(line.place.source, line.place.offset + offset)
