"""The mathematics of a line in TeX's notation, for LaTeX and for MathJax."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from msgspec import Struct

from problog_lite.render.document import Identifier, Math, Ratio, SumOver, Value
from problog_lite.render.parts import part_text
from problog_lite.render.tex_letters import SIGNS, pieces, printed_width
from problog_lite.render.values import Radical, is_shortened, value_text

if TYPE_CHECKING:
    import sympy

MathPart = str | Identifier | Value | Ratio | SumOver | Math

_STACKED = 56  # A fraction with a longer top or bottom is written along the line, where it wraps.
_TOKENS = re.compile(
    r'(?P<quoted>"(?:[^"\\]|\\.)*"|\.\.\.\[[^]]*\])'
    r"|(?P<power>(?:\*\*|\^)(?:-?[0-9]+|\([0-9]+/[0-9]+\)))"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?)(?:e(?P<exponent>[-+]?[0-9]+))?"
    r"|(?P<word>\w+)|(?P<space>(?<![^\w\")]) +(?![^\w\"~]))|->|<-|<=|>=|!=|_\|_|\.\.\.|.",
    re.DOTALL,
)
_OPERATORS = SIGNS | {
    "->": r"\rightarrow",
    "<-": r"\leftarrow",
    "<=": r"\leq",
    ">=": r"\geq",
    "!=": r"\neq",
    "_|_": r"\perp",
    "...": r"\ldots",
    "|": r"\mid",
    "~": r"\lnot",
    "*": r"\cdot",
    "{": r"\lbrace",
    "}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    **{sign: sign for sign in "()+-=/,.:;! "},
}


class Notation(Struct, frozen=True):
    upright: Callable[[str], str]  # Any text as a part of a formula, kept as it is.
    may_break: str = ""

    def tex(self, part: MathPart) -> str:
        match part:
            case str():
                return "".join(map(self._token, _TOKENS.finditer(part)))
            case Identifier():
                return self._name(part.text)
            case Value():
                return self._value(part)
            case Ratio():
                width = max(printed_width(part_text(side)) for side in (part.top, part.bottom))
                return self._fraction(self.tex(part.top), self.tex(part.bottom), width)
            case Radical() if printed_width(part_text(part)) <= _STACKED:  # A root cannot wrap.
                return self._formula(part.expression)
            case SumOver():
                names = ", ".join(part.names)
                if printed_width(names) > _STACKED:
                    return f"\\sum \\lbrack {self._name(names)}\\rbrack "
                return f"{self.may_break}\\sum_{{{self.upright(names)}}} {self.may_break}"
        return "".join(map(self.tex, part.parts))

    def _name(self, text: str) -> str:
        """Upright, with room to break after a space, or inside a name too long for a line."""
        words = re.split("(?<= )", text)
        return self.may_break.join(self.upright(piece) for word in words for piece in pieces(word))

    def _token(self, token: re.Match[str]) -> str:
        text = token[0]
        if token["number"]:
            exponent = token["exponent"]
            digits = self.may_break.join(pieces(token["number"]))
            return f"{digits} \\times 10^{{{exponent.lstrip('+')}}}" if exponent else digits
        if token["power"]:
            return f"{{}}^{{{text.strip('*^()')}}}"
        if token["space"]:
            return f"\\;{self.may_break}"
        if text in _OPERATORS:
            return f"{_OPERATORS[text]} {self.may_break if text in ',/' else ''}"
        if text in ("<", ">"):
            return f"\\mathrel{{{self.upright(text)}}}"
        if token["word"]:
            return text if text in ("P", "I") else self._name(text)
        return self._name(text) + self.may_break

    def _fraction(self, top: str, bottom: str, width: int) -> str:
        if width <= _STACKED:
            return f"\\dfrac{{{top}}}{{{bottom}}}"
        return f"\\bigl({top}\\bigr) \\big/ {self.may_break}\\bigl({bottom}\\bigr)"

    def _value(self, value: Value) -> str:
        if not isinstance(value.number, Fraction) and not is_shortened(value):
            return self._formula(value.number.form.expression)
        text = value_text(value)
        fraction = re.match(r"(-?)([0-9]+)/([0-9]+)(?= |$)", text)
        if not fraction or max(map(len, fraction.groups())) > _STACKED:
            return self.tex(text)
        sign, top, bottom = fraction.groups()
        command = "dfrac" if value.style == "answer" else "frac"
        return f"{sign}\\{command}{{{top}}}{{{bottom}}}{self.tex(text[fraction.end() :])}"

    def _formula(self, expression: "sympy.Expr") -> str:
        from sympy import fraction

        from problog_lite.exact.printing import expression_text
        from problog_lite.render.tex_formulas import FormulaPrinter

        printer = FormulaPrinter(self._name, self.may_break)
        top, bottom = fraction(expression, exact=True)
        if bottom == 1:
            return printer.tex(expression)
        width = max(printed_width(expression_text(side)) for side in (top, bottom))
        return self._fraction(printer.tex(top), printer.tex(bottom), width)
