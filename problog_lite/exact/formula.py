"""Rational functions of symbols, in lowest terms, that mix freely with fractions.

They are the field that inference computes in, on FLINT's polynomials. SymPy prints the results.

>>> eps = symbol("eps")
>>> eps / (1 - (1 - eps) ** 2)
1/(2 - eps)
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import comb, prod
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from problog_lite import limits
from problog_lite.errors import KBError, LimitError

if TYPE_CHECKING:
    from problog_lite.exact.printing import Form

Polynomial: TypeAlias = fmpz_mpoly
Operand: TypeAlias = "Fraction | Formula | int"


class Formula:
    """A quotient of integer polynomials. Arithmetic whose symbols cancel gives a `Fraction`."""

    def __init__(self, symbols: tuple[str, ...], top: Polynomial, bottom: Polynomial) -> None:
        self.symbols = symbols
        self.numerator = top
        self.denominator = bottom

    def __add__(self, other: Operand) -> "Fraction | Formula":
        symbols, a, b, c, d = _aligned(self, other)
        if b == d:
            return quotient(symbols, a + c, b)
        return quotient(symbols, times(a, d) + times(c, b), times(b, d))

    def __mul__(self, other: Operand) -> "Fraction | Formula":
        symbols, a, b, c, d = _aligned(self, other)
        return quotient(symbols, times(a, c), times(b, d))

    def __truediv__(self, other: Operand) -> "Fraction | Formula":
        symbols, a, b, c, d = _aligned(self, other)
        return quotient(symbols, times(a, d), times(b, c))

    def __rtruediv__(self, other: Operand) -> "Fraction | Formula":
        return self**-1 * other

    def __neg__(self) -> "Formula":
        return Formula(self.symbols, -self.numerator, self.denominator)

    def __sub__(self, other: Operand) -> "Fraction | Formula":
        return self + -other

    def __rsub__(self, other: Operand) -> "Fraction | Formula":
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> "Fraction | Formula":
        top, bottom = (_raised(part, abs(exponent)) for part in (self.numerator, self.denominator))
        return quotient(self.symbols, *((top, bottom) if exponent >= 0 else (bottom, top)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula) or self.symbols != other.symbols:
            return False
        return bool(self.numerator == other.numerator and self.denominator == other.denominator)

    def __hash__(self) -> int:
        return hash((self.symbols, *self.numerator.coeffs(), *self.denominator.coeffs()))

    def __str__(self) -> str:
        return self.form.text

    __repr__ = __str__

    @cached_property
    def form(self) -> "Form":
        from problog_lite.exact.printing import shortest_form

        return shortest_form(self.symbols, self.numerator, self.denominator)


def symbol(name: str) -> Formula:
    ring = _ring(1)
    return Formula((name,), ring.gen(0), ring.constant(1))


def symbols_of(numbers: Iterable[Operand]) -> tuple[str, ...]:
    return tuple(sorted({s for n in numbers if isinstance(n, Formula) for s in n.symbols}))


def polynomials(number: Operand, symbols: tuple[str, ...]) -> tuple[Polynomial, Polynomial]:
    """The numerator and denominator, in the ring of `symbols`."""
    ring = _ring(len(symbols))
    if not isinstance(number, Formula):
        return ring.constant(number.numerator), ring.constant(number.denominator)
    if number.symbols == symbols:
        return number.numerator, number.denominator
    return _moved(number.numerator, number.denominator, number.symbols, symbols)


def quotient(symbols: tuple[str, ...], top: Polynomial, bottom: Polynomial) -> Fraction | Formula:
    """`top / bottom` in lowest terms, over only the symbols that remain."""
    if not bottom:
        raise ZeroDivisionError
    if not top:
        return Fraction(0)
    one = _ring(len(symbols)).constant(1)
    top, bottom = top * one, bottom * one
    common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
    top, bottom = top / common, bottom / common
    degrees = [max(pair) for pair in zip(top.degrees(), bottom.degrees(), strict=True)]
    used = tuple(name for name, degree in zip(symbols, degrees, strict=True) if degree > 0)
    if not used:
        return Fraction(int(top.leading_coefficient()), int(bottom.leading_coefficient()))
    return Formula(
        used, *(_moved(top, bottom, symbols, used) if used != symbols else (top, bottom))
    )


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    check_product(left, right)
    return left * right


def check_product(left: Polynomial, right: Polynomial) -> None:
    """Refuse a product beforehand, if it could be past the limits."""
    if len(left) * len(right) > limits.POLYNOMIAL_TERMS:
        degrees = [int(a + b) for a, b in zip(left.degrees(), right.degrees(), strict=True)]
        check_size(min(len(left) * len(right), prod(d + 1 for d in degrees)), max(degrees))


def check_size(terms: int, degree: int = 0) -> None:
    if terms > limits.POLYNOMIAL_TERMS or degree > limits.POLYNOMIAL_DEGREE:
        raise LimitError(
            f"This formula would pass the limit of {limits.POLYNOMIAL_TERMS:,} terms or of degree "
            f"{limits.POLYNOMIAL_DEGREE:,}. Give some symbols values, with `where`."
        )


def _raised(base: Polynomial, exponent: int) -> Polynomial:
    degree = int(base.total_degree()) * exponent
    check_size(0, degree)
    dense = prod(int(each) * exponent + 1 for each in base.degrees())
    terms = min(dense, comb(len(base) + exponent - 1, exponent))
    check_size(terms)
    digits = int(sum(map(abs, base.coeffs())) - 1).bit_length() * exponent * 3 // 10
    if digits > limits.WRITTEN_DIGITS or digits * terms > 100 * limits.WRITTEN_DIGITS:
        raise KBError(f"This formula would have over {limits.WRITTEN_DIGITS:,} digits.")
    return base**exponent


def _ring(size: int) -> fmpz_mpoly_ctx:
    # FLINT takes only ASCII names, so a formula keeps the real ones beside its polynomials.
    return fmpz_mpoly_ctx.get(("x", size), "lex")


def _moved(
    top: Polynomial, bottom: Polynomial, old: tuple[str, ...], new: tuple[str, ...]
) -> tuple[Polynomial, Polynomial]:
    ring, position = _ring(len(new)), {name: index for index, name in enumerate(new)}
    mapping = {index: position[name] for index, name in enumerate(old) if name in position}
    return top.project_to_context(ring, mapping), bottom.project_to_context(ring, mapping)


def _aligned(
    left: Formula, right: Operand
) -> tuple[tuple[str, ...], Polynomial, Polynomial, Polynomial, Polynomial]:
    symbols = symbols_of((left, right))
    return symbols, *polynomials(left, symbols), *polynomials(right, symbols)
