"""What an answer shows, before it becomes plain text or LaTeX.

Every string here is plain text, which may hold users' names: each printer escapes it.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.render.pictures.figure import Figure

Tone: TypeAlias = Literal["plain", "good", "bad", "faint", "strong"]


class Value(Struct, frozen=True):
    """An exact number. `answer` shows `1/3 ≈ 0.333333`, and `decimal` shows `0.25` for 1/4."""

    number: Number
    style: Literal["answer", "fraction", "decimal", "approximate"] = "answer"


class Identifier(Struct, frozen=True):
    """A variable's or a value's name inside `Math`, kept upright and whole."""

    text: str


class Ratio(Struct, frozen=True):
    top: "Math"
    bottom: "Math"


class SumOver(Struct, frozen=True):
    """A summation sign over these variables."""

    names: tuple[str, ...]


class Math(Struct, frozen=True):
    """A formula. In its strings, `| ~ × ≈ -> <- α` and the like become LaTeX's own signs."""

    parts: tuple["str | Identifier | Value | Ratio | SumOver | Math", ...]


Inline: TypeAlias = str | Value | Math


class Line(Struct, frozen=True):
    """A sentence or an equation, with a `remark` (a law's name, a source line) at its right."""

    parts: tuple[Inline, ...] = ()
    indent: int = 0
    remark: str = ""
    tone: Tone = "plain"


class Bar(Struct, frozen=True):
    """A grid cell that shows a probability as a length."""

    number: Number


class Grid(Struct, frozen=True):
    rows: tuple[tuple[Inline | Bar, ...], ...]
    header: tuple[Inline, ...] = ()
    indent: int = 0


class Verbatim(Struct, frozen=True):
    """Text whose layout matters: a `.kb` listing, say."""

    text: str


class Picture(Struct, frozen=True):
    """A network, which each printer draws in its own way."""

    figure: Figure


Block: TypeAlias = Line | Grid | Verbatim | Picture
BLANK = Line()


def line(*parts: Inline, indent: int = 0, remark: str = "", tone: Tone = "plain") -> Line:
    return Line(parts, indent, remark, tone)


def joined(separator: str, parts: Iterable[Value | Math]) -> Math:
    spaced: list[str | Value | Math] = []
    for part in parts:
        spaced += [separator, part]
    return Math(tuple(spaced[1:]))


def footnote(text: str) -> Line:
    return Line((text,), tone="faint")


def math(*parts: "str | Identifier | Value | Ratio | SumOver | Math") -> Math:
    return Math(parts)
