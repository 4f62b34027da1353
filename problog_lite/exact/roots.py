"""The real roots of formulas in one symbol, and their signs between those roots.

SymPy isolates and orders the roots exactly, by continued fractions (Akritas and Strzeboński, 2005).
Its `CRootOf` is made only on request: comparing or evaluating one can take minutes at degree 50.

>>> p = symbol("p")
>>> chart = SignChart([formula := p * (2 * p**2 - 1)])
>>> [real_text(root, "p") for root in chart.roots]
['-sqrt(2)/2', '0', 'sqrt(2)/2']
>>> [chart.sign(formula, cell) for cell in chart.cells]
[-1, 0, 1, 0, -1, 0, 1]
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import ctx, fmpz_poly
from msgspec import Struct
from sympy import ZZ, Add, CRootOf, Dummy, Expr, Poly, Rational, Symbol, intervals, root, sign

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.formula import Formula, Polynomial, symbol
from problog_lite.exact.numbers import ZERO, Number, exact_text
from problog_lite.exact.printing import expression_text

_X = Dummy("x")
_RADICAL_BITS = 2_000  # SymPy looks for factors under a root sign, which long numbers make slow.


class Irrational(Struct, frozen=True):
    """A real root of an irreducible polynomial, counted from the lowest."""

    minimal: Poly
    index: int

    def polynomial(self, name: str) -> Number:
        total: Number = ZERO
        for coefficient in self.minimal.all_coeffs():
            total = total * symbol(name) + int(coefficient)
        return total

    def is_root_of(self, formula: Formula) -> bool:
        return bool(_poly(formula.numerator).prem(self.minimal).is_zero)

    def radical(self) -> Expr | None:
        """`s ± c**(1/n)`, if the polynomial is a multiple of `(x - s)**n - c`."""
        degree, monic = self.minimal.degree(), self.minimal.monic()
        centre = -monic.nth(degree - 1) / degree
        if _bits(centre) > _RADICAL_BITS:
            return None
        shifted = monic.shift(centre)
        power = -shifted.TC()
        if shifted.length() > 2 or _bits(power) > _RADICAL_BITS:
            return None
        is_below = power < 0 if degree % 2 else self.index == 0
        radical = centre + (-1 if is_below else 1) * root(abs(power), degree)
        return Add(*radical.as_ordered_terms(), evaluate=False)

    def to_sympy(self, name: str) -> Expr:
        if (radical := self.radical()) is not None:
            return radical.doit()
        return CRootOf(self.minimal.replace(_X, Symbol(name)), self.index)

    def approximation(self, bits: int = 64) -> Fraction:
        """Right to this many significant bits."""
        return _approximations(self.minimal, bits)[self.index]


Real: TypeAlias = Fraction | Irrational


class SignChart:
    """The line, cut at every zero and pole of some formulas into cells where no sign changes.

    The odd cells are the `roots` in order, and the even ones the open intervals around them.
    """

    def __init__(self, numbers: Iterable[Number], most_degree: int | None = limits.SOLVED_DEGREE):
        self._factors = {
            formula: (_factors(formula.numerator), _factors(formula.denominator))
            for formula in numbers
            if isinstance(formula, Formula)
        }
        self._cells_of: dict[Poly, list[int]] = {
            factor: [] for sides in self._factors.values() for side in sides for factor in side
        }
        factors = list(self._cells_of)
        degree = max((factor.degree() for factor in factors), default=0)
        if most_degree is not None and degree > most_degree:
            raise LimitError(
                f"This needs the roots of a polynomial of degree {degree:,}, which is past the "
                f"limit of {most_degree:,}."
            )
        self.roots: list[Real] = []
        for _, (owner,) in intervals(factors, fast=True) if factors else []:
            factor, cells = factors[owner], self._cells_of[factors[owner]]
            self.roots.append(_real(factor, len(cells)))
            cells.append(2 * len(self.roots) - 1)
        self.cells = range(2 * len(self.roots) + 1)

    def cell_of(self, root: Irrational) -> int:
        return self._cells_of[root.minimal][root.index]

    def sign(self, number: Number, cell: int) -> int | None:
        """-1, 0 or 1 for a fraction or one of the chart's formulas, or None at a pole."""
        if isinstance(number, Fraction):
            return sign_at(number, ZERO)
        top, bottom = self._factors[number]
        if any(cell in self._cells_of[factor] for factor in bottom):
            return None
        if any(cell in self._cells_of[factor] for factor in top):
            return 0
        # Far to the right the leading coefficient decides, and each root on the way changes it.
        changes = sum(
            power
            for factor, power in (top | bottom).items()
            for other in self._cells_of[factor]
            if other > cell
        )
        is_positive = number.numerator.leading_coefficient() > 0
        return 1 if is_positive == (changes % 2 == 0) else -1


def sign_at(number: Number, point: Fraction) -> int | None:
    """-1, 0 or 1 for a number with at most one symbol, or None at a pole."""
    if isinstance(number, Fraction):
        return (number > 0) - (number < 0)
    sides = map(_poly, (number.numerator, number.denominator))
    top, bottom = (int(sign(side.eval(Rational(*point.as_integer_ratio())))) for side in sides)
    return top * bottom if bottom else None


def real_text(real: Real, name: str) -> str:
    """In SymPy's syntax."""
    if isinstance(real, Fraction):
        return exact_text(real)
    if (radical := real.radical()) is not None:
        return expression_text(radical)
    return f"CRootOf({real.polynomial(name)}, {real.index})"


def _poly(polynomial: Polynomial) -> Poly:
    terms = {(int(sum(powers)),): int(times) for powers, times in polynomial.terms()}
    return Poly.from_dict(terms, _X, domain=ZZ)


def _factors(polynomial: Polynomial) -> dict[Poly, int]:
    """The irreducible factors, each with a positive leading coefficient, and their powers."""
    return dict(_poly(polynomial).factor_list()[1])


def _real(factor: Poly, index: int) -> Real:
    if factor.degree() == 1:
        return Fraction(-int(factor.TC()), int(factor.LC()))
    return Irrational(factor, index)


def _bits(rational: Rational) -> int:
    return int(max(rational.p.bit_length(), rational.q.bit_length()))


@lru_cache(maxsize=64)
def _approximations(minimal: Poly, bits: int) -> list[Fraction]:
    """FLINT's certified digits, since SymPy's `evalf` takes seconds for each root at degree 200."""
    with ctx.workprec(bits):
        # FLINT lists the real roots first and in order, with imaginary parts of exactly 0.
        roots = fmpz_poly([*map(int, reversed(minimal.all_coeffs()))]).complex_roots()
        middles = [each.real.mid().man_exp() for each, _ in roots if each.imag.is_zero()]
    return [int(digits) * Fraction(2) ** int(exponent) for digits, exponent in middles]
