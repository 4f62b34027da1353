"""Blocks as text for a terminal."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from msgspec import Struct

from problog_lite.render.document import (
    Block,
    Grid,
    Line,
    Math,
    Picture,
    Ratio,
    Tone,
    Value,
    Verbatim,
    line,
)
from problog_lite.render.parts import Part, part_text
from problog_lite.render.values import is_shortened

_REMARK_COLUMN = 72
_COLOURS: dict[Tone, str] = {"good": "32", "bad": "31", "faint": "2", "strong": "1"}
_ASCII = str.maketrans(
    {"≈": "~=", "×": "*", "·": "*", "Σ": "sum", "α": "alpha", "π": "pi", "λ": "lambda", "±": "+/-"}
    | {"█": "#", "⊥": "_|_", "≤": "<=", "≥": ">=", "≠": "!=", "…": "...", "∝": "~", "¬": "~"}
)
# A name from a file must not move the cursor or recolour the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SHORTENED = line("Long values are shortened here; --json prints them whole.", tone="faint")


class Terminal(Struct, frozen=True):
    colour: bool = False
    unicode: bool = True


PLAIN = Terminal()


def blocks_text(shown: Sequence[Block], terminal: Terminal = PLAIN) -> str:
    lines: list[str] = []
    for _, group in groupby(with_shortening_note(shown), key=type):
        run = list(group)
        widths = [len(_line_text(b, terminal)) for b in run if isinstance(b, Line) and b.remark]
        column = max((width for width in widths if width <= _REMARK_COLUMN), default=0)
        for block in run:
            lines += _block_lines(block, column, terminal)
    return "\n".join(lines)


def with_shortening_note(shown: Sequence[Block]) -> Sequence[Block]:
    is_cut = any(is_shortened(value) for block in shown for value in _values(block))
    return [*shown, _SHORTENED] if is_cut else shown


def printable(text: str, terminal: Terminal = PLAIN) -> str:
    text = _CONTROLS.sub("?", text)
    return text if terminal.unicode else text.translate(_ASCII)


def _block_lines(block: Block, column: int, terminal: Terminal) -> list[str]:
    if isinstance(block, Picture):
        from problog_lite.render.pictures.text_drawing import terminal_text

        return [printable(terminal_text(block.figure, terminal.unicode), terminal)]
    if isinstance(block, Verbatim):
        return [printable(block.text, terminal).rstrip("\n")]
    if isinstance(block, Grid):
        return _grid_lines(block, terminal)
    text = _line_text(block, terminal)
    if not block.remark:
        return [_toned(text, block.tone, terminal)]
    remark = _toned(printable(block.remark, terminal), "faint", terminal)
    return [f"{_toned(text.ljust(column), block.tone, terminal)}   {remark}"]


def _line_text(block: Line, terminal: Terminal) -> str:
    return printable("  " * block.indent + "".join(map(part_text, block.parts)), terminal)


def _grid_lines(grid: Grid, terminal: Terminal) -> list[str]:
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    cells = [[printable(part_text(cell), terminal) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    lines = [("  " * grid.indent + "  ".join(map(str.ljust, r, widths))).rstrip() for r in cells]
    if grid.header:
        lines[0] = _toned(lines[0], "strong", terminal)
    return lines


def _toned(text: str, tone: Tone, terminal: Terminal) -> str:
    return f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if terminal.colour and tone in _COLOURS else text


def _values(part: Block | Part) -> Iterator[Value]:
    inner: Sequence[Part] = ()
    match part:
        case Value():
            yield part
        case Line() | Math():
            inner = part.parts
        case Ratio():
            inner = (part.top, part.bottom)
        case Grid():
            inner = [cell for row in part.rows for cell in row]
    for each in inner:
        yield from _values(each)
