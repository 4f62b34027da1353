"""Blocks and figures for Jupyter: Markdown with MathJax, in which users' text is never markup."""

import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.render.document import Bar, Block, Grid, Inline, Line, Picture, Verbatim
from problog_lite.render.parts import part_text
from problog_lite.render.pictures.dot import svg_text
from problog_lite.render.pictures.figure import Figure
from problog_lite.render.pictures.mermaid import mermaid_text
from problog_lite.render.pictures.text_drawing import terminal_text
from problog_lite.render.tex_math import Notation
from problog_lite.render.text import printable, with_shortening_note

# MathJax's `\text` takes no commands, so these signs stand outside it.
_MATH_SIGNS = {
    "\\": r"\backslash",
    "{": r"\lbrace",
    "}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "<": r"\lt",
    ">": r"\gt",
    "|": r"\vert",
    "*": r"\ast",
    "~": r"\sim",
    "^": r"\hat{}",
    "`": r"\grave{}",
    "$": r"\text{＄}",  # A real dollar sign would end the formula in some notebooks.
    **{sign: f"\\{sign}" for sign in "_%&#"},
}
_MATH_SIGN = re.compile(f"([{re.escape(''.join(_MATH_SIGNS))}])")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@]|:(?=//)|(?<=www)\.")


def blocks_markdown(shown: Sequence[Block], heading: str = "") -> str:
    paragraphs = [f"<b>{_escaped(heading)}</b>"] if heading else []
    paragraphs += map(_block, with_shortening_note(shown))
    return "\n\n".join(filter(None, paragraphs))


def graph_bundle(figure: Figure) -> dict[str, str]:
    """A MIME bundle: SVG if that extra is installed, or else Mermaid, and always text."""
    bundle = {"text/plain": printable(terminal_text(figure))}
    if not figure.is_within(limits.DRAWN_NODES, limits.DRAWN_ARCS):
        return bundle
    try:
        return bundle | {"image/svg+xml": svg_text(figure)}
    except KBError:
        return bundle | {"text/vnd.mermaid": mermaid_text(figure)}


def _block(block: Block) -> str:
    match block:
        case Line():
            return _line(block)
        case Grid():
            return _grid(block)
        case Verbatim():
            return _fenced(block.text)
        case Picture():
            with suppress(KBError):
                image = b64encode(svg_text(block.figure).encode()).decode()
                return f'<img alt="The network" src="data:image/svg+xml;base64,{image}">'
            return _fenced(terminal_text(block.figure))


def _line(block: Line) -> str:
    if not (text := "".join(map(_inline, block.parts))) and not block.remark:
        return ""
    tag = {"plain": "span", "faint": "small"}.get(block.tone, "b")
    remark = f" &emsp;<small><i>{_escaped(block.remark)}</i></small>" if block.remark else ""
    return f"{'&emsp;' * block.indent}<{tag}>{text}</{tag}>{remark}"


def _grid(grid: Grid) -> str:
    rows = [list(map(_inline, row)) for row in (grid.header, *grid.rows)]
    width = max(map(len, rows))
    rows.insert(1, [":--"] * width)
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]
    return "\n".join(lines) if width else ""


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text).rstrip()}\n{fence}"


def _inline(part: Inline | Bar) -> str:
    if isinstance(part, str | Bar):
        return _escaped(part_text(part))
    tex = Notation(_upright).tex(part).strip()
    return f"<span>${tex}$</span>" if tex else ""


def _upright(text: str) -> str:
    runs = filter(None, _MATH_SIGN.split(_one_line(text)))
    return "".join(f"{{{_MATH_SIGNS[r]}}}" if r in _MATH_SIGNS else f"\\text{{{r}}}" for r in runs)


def _escaped(text: str) -> str:
    """MathJax reads the finished page, so a sign that could open a formula gets its own element."""

    def code(sign: re.Match[str]) -> str:
        entity = f"&#{ord(sign[0])};"
        return f"<span>{entity}</span>" if sign[0] in "$\\" else entity

    return _MARKUP.sub(code, _one_line(text))


def _one_line(text: str) -> str:
    return re.sub(r"\s", " ", printable(text))
