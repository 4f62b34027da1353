"""The real roots of polynomials in one symbol, held exactly."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import Any, TypeAlias

from flint import arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly
from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.formula import Formula, Polynomial, symbol
from problog_lite.exact.numbers import ZERO, Number, exact_text

_FIRST_BITS = 64
_RADICAL_BITS = 2_000  # SymPy looks for factors under a root sign, which long numbers make slow.


class Irrational(Struct, frozen=True):
    """A real root of an irreducible polynomial, counted from the lowest."""

    coefficients: tuple[int, ...]  # The constant comes first.
    index: int

    def ball(self, bits: int) -> Any:
        """An interval that is certain to hold the root."""
        return _real_balls(self.coefficients, bits)[self.index]

    def polynomial(self, name: str) -> Number:
        total: Number = ZERO
        for coefficient in reversed(self.coefficients):
            total = total * symbol(name) + coefficient
        return total

    def radical(self) -> Any:
        """`s ± c**(1/n)` in SymPy, for a polynomial that is a multiple of `(x - s)**n - c`."""
        from sympy import Rational, root

        *_, second, first = self.coefficients
        degree = len(self.coefficients) - 1
        shift = fmpq(-second, degree * first)
        constant, *middle, _ = fmpq_poly([*self.coefficients])(fmpq_poly([shift, 1])).coeffs()
        if any(middle) or max(each.height_bits() for each in (constant, shift)) > _RADICAL_BITS:
            return None
        centre, power = (Rational(int(each.p), int(each.q)) for each in (shift, -constant / first))
        is_below = power < 0 if degree % 2 else self.index == 0
        return centre + (-1 if is_below else 1) * root(abs(power), degree)

    def to_sympy(self, name: str) -> Any:
        from sympy import CRootOf, Poly, Symbol

        if (radical := self.radical()) is not None:
            return radical
        return CRootOf(Poly(self.coefficients[::-1], Symbol(name)), self.index)


Real: TypeAlias = Fraction | Irrational


def real_text(real: Real, name: str) -> str:
    """In SymPy's syntax."""
    if isinstance(real, Fraction):
        return exact_text(real)
    radical = real.radical()
    return f"CRootOf({real.polynomial(name)}, {real.index})" if radical is None else str(radical)


def real_roots(polynomials: Iterable[Polynomial]) -> list[Real]:
    """The distinct roots, in order, of polynomials that each use at most one symbol."""
    roots: set[Real] = set()
    for polynomial in polynomials:
        for factor, _ in _univariate(polynomial).factor()[1]:
            coefficients = tuple(map(int, factor.coeffs()))
            if len(coefficients) == 2:
                roots.add(Fraction(-coefficients[0], coefficients[1]))
            else:
                count = len(_real_balls(coefficients, _FIRST_BITS))
                roots.update(Irrational(coefficients, index) for index in range(count))
    return sorted(roots, key=cmp_to_key(_compared))


def sign_at(formula: Formula, point: Real) -> int | None:
    """-1, 0 or 1 for a formula in one symbol, or None at a pole."""
    top, bottom = (_sign(_univariate(p), point) for p in (formula.numerator, formula.denominator))
    return top * bottom if bottom else None


def between(low: Real, high: Real) -> Fraction:
    """A fraction strictly between two different numbers."""
    for bits in _precisions():
        if (start := _bounds(low, bits)[1]) < (end := _bounds(high, bits)[0]):
            break
    return (start + end) / 2


def nearby(real: Real) -> Fraction:
    """The number to about 19 significant digits, for display."""
    return _bounds(real, _FIRST_BITS)[0]


def _compared(first: Real, second: Real) -> int:
    for bits in _precisions():
        (a, b), (c, d) = _bounds(first, bits), _bounds(second, bits)
        if b < c or d < a or first == second:
            break
    return (d < a) - (b < c)


def _sign(polynomial: Any, point: Real) -> int:
    if isinstance(point, Fraction):
        value = polynomial(fmpq(*point.as_integer_ratio()))
    elif not fmpq_poly(polynomial) % fmpq_poly([*point.coefficients]):
        return 0
    else:
        # The value is not 0, so a narrow enough interval settles its sign.
        for bits in _precisions():
            with ctx.workprec(bits):
                value = arb_poly(polynomial)(point.ball(bits))
            if value > 0 or value < 0:
                break
    return 1 if value > 0 else -1 if value < 0 else 0


def _bounds(real: Real, bits: int) -> tuple[Fraction, Fraction]:
    if isinstance(real, Fraction):
        return real, real
    ball = real.ball(bits)
    parts = ball.mid().man_exp(), ball.rad().man_exp()
    middle, radius = (int(digits) * Fraction(2) ** int(exponent) for digits, exponent in parts)
    return middle - radius, middle + radius


def _precisions() -> Iterator[int]:
    bits = _FIRST_BITS
    while True:
        yield bits
        bits *= 4


@lru_cache(maxsize=64)
def _real_balls(coefficients: tuple[int, ...], bits: int) -> list[Any]:
    if len(coefficients) - 1 > limits.SOLVED_DEGREE:
        raise LimitError(
            f"This needs the roots of a polynomial of degree {len(coefficients) - 1:,}, which is "
            f"past the limit of {limits.SOLVED_DEGREE:,}."
        )
    with ctx.workprec(bits):
        # FLINT lists the real roots first and in order, with imaginary parts of exactly 0.
        roots = fmpz_poly([*coefficients]).complex_roots()
        return [root.real for root, _ in roots if root.imag.is_zero()]


def _univariate(polynomial: Polynomial) -> Any:
    terms = {int(sum(powers)): coefficient for powers, coefficient in polynomial.terms()}
    return fmpz_poly([terms.get(power, 0) for power in range(max(terms, default=0) + 1)])
