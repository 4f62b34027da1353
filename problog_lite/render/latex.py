"""Blocks as LaTeX, for the body of an article that loads amsmath, amssymb and, to draw, tikz."""

import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from problog_lite.render.document import (
    Bar,
    Block,
    Grid,
    Inline,
    Line,
    Math,
    Picture,
    Tone,
    Value,
    Verbatim,
    line,
)
from problog_lite.render.parts import part_text
from problog_lite.render.pictures.figure import Figure
from problog_lite.render.tex_letters import escaped, printed_width, typewritten
from problog_lite.render.tex_math import Notation
from problog_lite.render.text import with_shortening_note

_MATH = Notation(lambda text: f"\\text{{{escaped(text)}}}", "\\allowbreak ")
_FONTS: dict[Tone, str] = {
    "plain": "",
    "good": "\\bfseries ",
    "bad": "\\bfseries ",
    "strong": "\\bfseries ",
    "faint": "\\footnotesize ",
}
# Ragged lines wrap without overflowing, and tall fractions keep their distance.
_OPENING = "\\par\\begingroup\\raggedright\\parskip=2pt\\lineskiplimit=3pt\\lineskip=3pt"
_CLOSING = "\\endgroup\\medskip"
_TABLE_SIZES = ((62, ""), (76, "\\footnotesize"), (88, "\\scriptsize"))  # By letters to a line.
_TABLE_ROWS = 20  # A tabular cannot break across pages, so a long one comes in parts.
_BAR_LETTERS = 14
_LEGIBLE_NODES, _LEGIBLE_ARCS = 60, 150


def blocks_latex(shown: Sequence[Block], heading: str = "") -> str:
    title = [_wrapped(f"\\textbf{{{escaped(heading)}}}\\par\\nobreak")] if heading else []
    return "\n".join([_OPENING, *title, *map(_block, with_shortening_note(shown)), _CLOSING])


def _block(block: Block) -> str:
    match block:
        case Line():
            return _line(block)
        case Grid():
            return "\n".join(_grid(block))
        case Picture():
            return _picture(block.figure)
    rows = [f"\\mbox{{}}{typewritten(row)}\\par" for row in block.text.rstrip("\n").split("\n")]
    return "\n".join(["{\\ttfamily\\small\\parskip=0pt\\lineskiplimit=0pt", *rows, "}"])


def _line(block: Line) -> str:
    if not block.parts and not block.remark:
        return "\\smallskip"
    text = "".join(map(_inline, block.parts))
    if block.remark:
        # The remark sits at the right of the last line, or of a new one if it does not fit.
        remark = escaped(block.remark)
        remark = f"\\mbox{{{remark}}}" if printed_width(block.remark) <= 50 else remark
        text += f"\\quad\\hspace*{{\\fill}}{{\\normalfont\\footnotesize\\itshape {remark}}}"
    margin = f"\\leftskip={min(block.indent, 12)}em\\hangindent=2em"
    return _wrapped(f"{{{margin}\\noindent {_FONTS[block.tone]}{text}\\par}}")


def _inline(part: Inline | Bar) -> str:
    if isinstance(part, str):
        return escaped(part)
    if isinstance(part, Bar):
        share = part.number if isinstance(part.number, Fraction) else Fraction(0)
        return f"\\rule{{{round(share * 70)}pt}}{{1.2ex}}"
    tex = _MATH.tex(part)
    if tex.startswith(("\\times", "+")):
        tex = "{}" + tex  # A sign needs something on its left to be spaced.
    return f"\\({tex}\\)"


def _grid(grid: Grid) -> Iterator[str]:
    columns = list(zip_longest(grid.header, *grid.rows, fillvalue=""))
    width = 2 * grid.indent + sum(max(map(_width, column)) + 2 for column in columns)
    size = next((size for letters, size in _TABLE_SIZES if width <= letters), None)
    if size is None:
        yield from (_line(_row_as_line(grid, row)) for row in grid.rows)
        return
    for start in range(0, max(len(grid.rows), 1) if columns else 0, _TABLE_ROWS):
        yield f"{{{size}\\leftskip={grid.indent}em"
        yield f"\\begin{{tabular}}{{@{{}}{'l' * len(columns)}@{{}}}}"
        if grid.header:
            yield " & ".join(map(_inline, grid.header)) + " \\\\ \\hline"
        for row in grid.rows[start : start + _TABLE_ROWS]:
            cells = " & ".join(map(_inline, row)).replace("\\dfrac", "\\frac")
            yield f"\\rule[-1.3ex]{{0pt}}{{3.8ex}}{cells} \\\\"
        yield "\\end{tabular}\\par}"


def _row_as_line(grid: Grid, row: Sequence[Inline | Bar]) -> Line:
    """A row of a table that is too wide for the page, as a sentence that can wrap."""
    parts: list[Inline] = []
    for title, cell in zip_longest(grid.header, row, fillvalue=""):
        if not isinstance(cell, Bar) and cell != "":
            parts += ["; ", title, ": " if title else "", cell]
    return line(*parts[1:], indent=grid.indent)


def _width(cell: Inline | Bar) -> int:
    if isinstance(cell, Bar):
        return _BAR_LETTERS
    text = part_text(cell)
    if isinstance(cell, Value) and _MATH.tex(cell).startswith(("\\frac", "\\dfrac")):
        text = text.partition("/")[2] if isinstance(cell.number, Fraction) else text
    return printed_width(text) + (len(text) // 8 if isinstance(cell, Math) else 0)


def _picture(figure: Figure) -> str:
    from problog_lite.render.pictures.text_drawing import arc_list
    from problog_lite.render.pictures.tikz import tikz_text

    if not figure.is_within(_LEGIBLE_NODES, _LEGIBLE_ARCS):
        return _block(Verbatim(arc_list(figure)))
    return f"\\begin{{center}}\n{tikz_text(figure)}\\end{{center}}"


def _wrapped(source: str) -> str:
    """TeX reads a line end as a space, and refuses a very long line."""
    return textwrap.fill(source, 100, break_long_words=False, break_on_hyphens=False)
