"""Quotients of polynomials as SymPy expressions, arranged and printed as in a textbook.

SymPy's own arrangement is `-1/(eps - 2)` or `-p*q + p + q`. So the expressions here are built
unevaluated, with the lowest terms first, and SymPy prints them in that order.
"""

from collections.abc import Sequence
from itertools import product

from flint import fmpz, fmpz_mpoly
from sympy import Add, Expr, Integer, Mul, Pow, Rational, Symbol
from sympy.printing.str import StrPrinter

# Past this many terms nobody reads the formula, and factoring it could take long.
_FACTORED_TERMS = 2_000

_Product = tuple[int, tuple[tuple[Expr, int], ...]]  # A coefficient, and factors with their powers.


class _Printer(StrPrinter):  # type: ignore[misc]
    """Python refuses to print an integer of over 4,300 digits, and FLINT does not."""

    def _print_Integer(self, integer: Integer) -> str:
        return str(fmpz(integer.p))


def expression_text(expression: Expr) -> str:
    """In Python's syntax, with the terms in the order that they have."""
    return str(_Printer({"order": "none"}).doprint(expression))


def shortest_form(names: Sequence[str], top: fmpz_mpoly, bottom: fmpz_mpoly) -> Expr:
    """`top / bottom`, with each side expanded or factored, whichever prints shorter."""
    symbols = [Symbol(name) for name in names]
    sides = product(_products(top, symbols), _products(bottom, symbols))
    forms = [_quotient(*pair) for pair in sides]
    return min(forms, key=_length) if len(forms) > 1 else forms[0]


def _length(form: Expr) -> int:
    text = expression_text(form)
    return len(text) + 3 * (text.startswith("-") + text.count("(-"))


def _quotient(top: _Product, bottom: _Product) -> Expr:
    coefficient = Rational(top[0], bottom[0])
    factors = [_power(base, power) for base, power in top[1]]
    factors += [_power(base, -power) for base, power in bottom[1]]
    # A lone `p**(-2)` needs its 1 to print as `1/p**2`.
    if coefficient != 1 or (len(factors) == 1 and not top[1]):
        factors.insert(0, coefficient)
    return Mul(*factors, evaluate=False)


def _products(polynomial: fmpz_mpoly, symbols: list[Symbol]) -> list[_Product]:
    """The ways to write the polynomial that could be the shortest."""
    if len(polynomial) > _FACTORED_TERMS:
        sign = _lowest_sign(polynomial)
        return [(sign, ((_sum(sign * polynomial, symbols), 1),))]
    content, factors = polynomial.factor()
    coefficient, powers = int(content), []
    for factor, power in sorted(factors, key=lambda pair: _rank(pair[0])):
        sign = _lowest_sign(factor)  # `1 - p` is the usual way round.
        coefficient *= sign ** int(power)
        powers.append((_sum(sign * factor, symbols), int(power)))
    products = [(coefficient, tuple(powers))]
    if 1 < len(polynomial) <= 2 * sum(len(factor) for factor, _ in factors):
        products += [(sign, ((_sum(sign * polynomial, symbols), 1),)) for sign in (1, -1)]
    return list(dict.fromkeys(products))


def _lowest_sign(polynomial: fmpz_mpoly) -> int:
    return 1 if polynomial.coeffs()[-1] > 0 else -1


def _rank(factor: fmpz_mpoly) -> tuple[int, list[list[int]]]:
    """Short factors come first, and otherwise the symbols keep their order."""
    return len(factor), [[-power for power in powers] for powers in factor.monoms()]


def _sum(polynomial: fmpz_mpoly, symbols: list[Symbol]) -> Expr:
    """The terms by rising degree, but led by a positive one."""
    terms = sorted(polynomial.terms(), key=lambda term: sum(term[0]))
    positive = next((index for index, (_, times) in enumerate(terms) if times > 0), 0)
    terms.insert(0, terms.pop(positive))
    monomials = []
    for powers, times in terms:
        factors = [_power(*pair) for pair in zip(symbols, map(int, powers), strict=True) if pair[1]]
        if times != 1:
            factors.insert(0, Integer(int(times)))
        monomials.append(Mul(*factors, evaluate=False))
    return Add(*monomials, evaluate=False)


def _power(base: Expr, power: int) -> Expr:
    return base if power == 1 else Pow(base, power, evaluate=False)
