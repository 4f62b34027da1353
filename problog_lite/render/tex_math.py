"""Formulas in TeX's notation, for LaTeX and for MathJax."""

import re
from collections.abc import Callable
from fractions import Fraction

from msgspec import Struct

from problog_lite.render.document import Identifier, Math, Ratio, SumOver, Value
from problog_lite.render.parts import part_text
from problog_lite.render.tex_letters import SIGNS, pieces, printed_width
from problog_lite.render.values import is_shortened, value_text

MathPart = str | Identifier | Value | Ratio | SumOver | Math

_STACKED = 56  # A fraction with a longer top or bottom is written along the line, where it wraps.
_TOKENS = re.compile(
    r'(?P<quoted>"(?:[^"\\]|\\.)*"|\.\.\.\[[^]]*\])|(?P<power>(?:\*\*|\^)-?[0-9]+)'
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
_GREEK = {command[1:] for sign, command in SIGNS.items() if sign.isalpha()}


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
                return self._ratio(part.top, part.bottom)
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
            return f"{{}}^{{{text.lstrip('*^')}}}"
        if token["space"]:
            return f"\\;{self.may_break}"
        if text in _OPERATORS:
            return f"{_OPERATORS[text]} {self.may_break if text in ',/' else ''}"
        if text in ("<", ">"):
            return f"\\mathrel{{{self.upright(text)}}}"
        if token["word"]:
            return text if text in ("P", "I") else self._name(text)
        return self._name(text) + self.may_break

    def _ratio(self, top: Math, bottom: Math) -> str:
        if max(printed_width(part_text(side)) for side in (top, bottom)) <= _STACKED:
            return f"\\dfrac{{{self.tex(top)}}}{{{self.tex(bottom)}}}"
        return (
            f"\\bigl({self.tex(top)}\\bigr) \\big/ {self.may_break}\\bigl({self.tex(bottom)}\\bigr)"
        )

    def _value(self, value: Value) -> str:
        if not isinstance(value.number, Fraction):
            return self._formula(value)
        text = value_text(value)
        fraction = re.match(r"(-?)([0-9]+)/([0-9]+)(?= |$)", text)
        if not fraction or max(map(len, fraction.groups())) > _STACKED:
            return self.tex(text)
        sign, top, bottom = fraction.groups()
        command = "dfrac" if value.style == "answer" else "frac"
        return f"{sign}\\{command}{{{top}}}{{{bottom}}}{self.tex(text[fraction.end() :])}"

    def _formula(self, value: Value) -> str:
        from problog_lite.exact.forms import shortest_form

        if isinstance(value.number, Fraction) or is_shortened(value):
            return self.tex(value_text(value))
        form = shortest_form(value.number)
        top, bottom = str(form.top), str(form.bottom)
        if bottom == "1" or max(map(printed_width, (top, bottom))) > _STACKED:
            return self._polynomial(str(form))
        return f"\\dfrac{{{self._polynomial(top)}}}{{{self._polynomial(bottom)}}}"

    def _polynomial(self, text: str) -> str:
        """Python's syntax as in a book: `2*p1**2` is 2p₁², and `eps` is ε."""
        tex = []
        for token in _TOKENS.finditer(text):
            if token["word"]:
                tex.append(self._symbol(token[0]))
            elif token["power"]:
                tex.append(f"^{{{token[0][2:]}}}")
            else:
                tex.append(f"\\,{self.may_break}" if token[0] == "*" else self._token(token))
        return "".join(tex)

    def _symbol(self, name: str) -> str:
        stem, index = re.split(r"(?=[0-9]*$)", name, maxsplit=1)
        if len(stem) == 1 and stem.isascii() and stem.isalpha():
            letter = stem
        elif stem in SIGNS or stem in _GREEK or stem == "eps":
            letter = SIGNS.get(stem) or ("\\varepsilon" if stem == "eps" else f"\\{stem}")
        else:
            return self._name(name)
        return f"{letter}_{{{index}}}" if index else f"{letter} "
