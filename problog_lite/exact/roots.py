"""The real roots of formulas in one symbol, and their signs between those roots.

SymPy isolates and orders the roots exactly, by continued fractions (Akritas and Strzeboński, 2005).
A root's digits come from FLINT's certified balls, since SymPy's `CRootOf` takes seconds to
evaluate, or to compare, at the degrees that the limits allow.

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

from flint import arb, arb_poly, ctx, fmpz_poly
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

    def sign_of(self, polynomial: Poly) -> int:
        if polynomial.to_field().rem(self.minimal).is_zero:
            return 0
        # The value is not 0, so a narrow enough ball settles its sign.
        bits = 64
        while True:
            with ctx.workprec(bits):
                value = arb_poly(_in_flint(polynomial))(_balls(self.minimal, bits)[self.index])
            if value > 0 or value < 0:
                return 1 if value > 0 else -1
            bits *= 4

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
        digits, exponent = _balls(self.minimal, bits)[self.index].mid().man_exp()
        return int(digits) * Fraction(2) ** int(exponent)


Real: TypeAlias = Fraction | Irrational


class SignChart:
    """The line, cut at every zero and pole of some formulas into cells where no sign changes.

    The odd cells are the `roots` in order, and the even ones the open intervals around them.
    """

    def __init__(self, numbers: Iterable[Number]) -> None:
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
        if degree > limits.SOLVED_DEGREE:
            raise LimitError(
                f"This needs the roots of a polynomial of degree {degree:,}, which is past the "
                f"limit of {limits.SOLVED_DEGREE:,}."
            )
        self.roots: list[Real] = []
        for _, (owner,) in intervals(factors, fast=True) if factors else []:
            factor, cells = factors[owner], self._cells_of[factors[owner]]
            self.roots.append(_real(factor, len(cells)))
            cells.append(2 * len(self.roots) - 1)
        self.cells = range(2 * len(self.roots) + 1)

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


def sign_at(number: Number, point: Real) -> int | None:
    """-1, 0 or 1 for a number with at most one symbol, or None at a pole."""
    if isinstance(number, Fraction):
        return (number > 0) - (number < 0)
    top, bottom = (_sign(_poly(side), point) for side in (number.numerator, number.denominator))
    return top * bottom if bottom else None


def real_text(real: Real, name: str) -> str:
    """In SymPy's syntax."""
    if isinstance(real, Fraction):
        return exact_text(real)
    if (radical := real.radical()) is not None:
        return expression_text(radical)
    return f"CRootOf({real.polynomial(name)}, {real.index})"


def _sign(polynomial: Poly, point: Real) -> int:
    if isinstance(point, Irrational):
        return point.sign_of(polynomial)
    return int(sign(polynomial.to_field().eval(Rational(*point.as_integer_ratio()))))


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


def _in_flint(polynomial: Poly) -> fmpz_poly:
    return fmpz_poly([*map(int, reversed(polynomial.all_coeffs()))])


@lru_cache(maxsize=64)
def _balls(minimal: Poly, bits: int) -> list[arb]:
    with ctx.workprec(bits):
        # FLINT lists the real roots first and in order, with imaginary parts of exactly 0.
        roots = _in_flint(minimal).complex_roots()
        return [each.real for each, _ in roots if each.imag.is_zero()]
