"""Exact numbers as SymPy's, for the Python interface."""

from fractions import Fraction
from typing import TYPE_CHECKING

from problog_lite.exact.numbers import Number

if TYPE_CHECKING:
    import sympy


def to_sympy(number: Number) -> "sympy.Expr":
    """A `Rational`, or an expression whose names are all plain symbols."""
    import sympy

    if isinstance(number, Fraction):
        return sympy.Rational.from_coprime_ints(*number.as_integer_ratio())
    top, bottom = sympy.fraction(number.form.expression, exact=True)
    return top.doit() / bottom.doit()
