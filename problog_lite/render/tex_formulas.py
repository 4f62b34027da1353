"""SymPy's LaTeX printer, set to keep users' names as text and to let long formulas wrap."""

import re
from collections.abc import Callable

from sympy import Expr, Integer, Symbol
from sympy.printing.latex import LatexPrinter

from problog_lite.exact.numbers import integer_text
from problog_lite.render.tex_letters import SIGNS, pieces

_GREEK = {command[1:]: command for sign, command in SIGNS.items() if sign.isalpha()}
_LETTERS = SIGNS | _GREEK | {"eps": r"\varepsilon"}


class FormulaPrinter(LatexPrinter):  # type: ignore[misc]
    def __init__(self, name_tex: Callable[[str], str], may_break: str) -> None:
        super().__init__({"order": "none", "mul_symbol": f"\\,{may_break}"})
        self._settings["mul_symbol_latex_numbers"] = r" \cdot "
        self._name_tex, self._may_break = name_tex, may_break

    def tex(self, expression: Expr) -> str:
        # No line can break between `\left` and `\right`.
        return re.sub(r"\\(?:left|right)(?=[()])", "", self.doprint(expression))

    def _print_Symbol(self, symbol: Symbol) -> str:
        """`p1` is p₁, and `eps` is ε. SymPy would read any other name as TeX, so it is text."""
        stem, index = re.split(r"(?=[0-9]*$)", symbol.name, maxsplit=1)
        letter = stem if re.fullmatch("[A-Za-z]", stem) else _LETTERS.get(stem)
        if letter is None:
            return self._name_tex(symbol.name)
        return f"{letter}_{{{index}}}" if index else f"{letter} "

    def _print_Integer(self, integer: Integer) -> str:
        return self._may_break.join(pieces(integer_text(integer.p)))
