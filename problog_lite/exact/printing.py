"""Quotients of polynomials as SymPy expressions, arranged and printed as in a textbook.

SymPy's own arrangement is `-1/(eps - 2)` or `-p*q + p + q`. So the expressions here are built
unevaluated, with the lowest terms first, and SymPy prints them in that order.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

from flint import fmpq, fmpz_mpoly
from msgspec import Struct
from sympy import Add, Expr, Integer, Mul, Pow, Rational, Symbol
from sympy.printing.str import StrPrinter

from problog_lite.exact.factoring import factored

_READABLE_TERMS = 100  # Longer formulas are not also tried with both sides negated.
_FACTORED_TERMS = 2_000  # Factoring a longer polynomial could take long.

_Term = tuple[int, tuple[tuple[str, int], ...]]  # A coefficient, and symbols with their powers.
_Product = tuple[int, list[tuple[Expr, int]]]  # A coefficient, and sums with their powers.


class Form(Struct, frozen=True):
    expression: Expr
    text: str


class _Printer(StrPrinter):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__({"order": "none"})
        self._print_Add = cache(super()._print_Add)  # The forms of one formula share their sums.

    def parenthesize(self, item: Expr, level: int, strict: bool = False) -> str:
        """Looking up each symbol's precedence would take half of the time."""
        return str(item.name if item.is_Symbol else super().parenthesize(item, level, strict))

    def _print_Pow(self, power: Pow) -> str:
        """`1/p**2`, and not `p**(-2)`."""
        if power.exp.p < -1:
            return f"1/{self._print(_power(power.base, -power.exp))}"
        return str(super()._print_Pow(power))

    def _print_Rational(self, number: Rational) -> str:
        """Python refuses to print an integer of over 4,300 digits, and FLINT does not."""
        return str(fmpq(number.p, number.q))

    _print_Integer = _print_Rational


def expression_text(expression: Expr) -> str:
    """In Python's syntax, with the terms in the order that they have."""
    return str(_Printer().doprint(expression))


def shortest_form(names: Sequence[str], top: fmpz_mpoly, bottom: fmpz_mpoly) -> Form:
    """`top / bottom`, with each side expanded or factored, whichever prints shorter."""
    signs = [1, -1] if len(top) + len(bottom) <= _READABLE_TERMS else [_lowest_sign(bottom)]
    expressions = [
        _quotient(above, below)
        for sign in signs
        for above, below in product(_products(sign * top, names), _products(sign * bottom, names))
        if below[0] > 0 or len(signs) == 1
    ]
    printer = _Printer()
    return min((Form(each, printer.doprint(each)) for each in expressions), key=_length)


def _length(form: Form) -> int:
    return len(form.text) + 3 * (form.text.startswith("-") + form.text.count("(-"))


def _quotient(top: _Product, bottom: _Product) -> Expr:
    coefficient = Rational(top[0], bottom[0])
    factors = [_power(base, power) for base, power in top[1]]
    factors += [_power(base, -power) for base, power in bottom[1]]
    if coefficient != 1:
        factors.insert(0, coefficient)
    return Mul(*factors, evaluate=False)


def _products(polynomial: fmpz_mpoly, names: Sequence[str]) -> list[_Product]:
    """The polynomial factored and expanded, where each could be the shorter."""
    if len(polynomial) > _FACTORED_TERMS:
        return [(1, [(_sum(_terms(polynomial, names)), 1)])]
    coefficient, factors = factored(polynomial)
    sums = []
    for factor, power in factors:
        sign = _lowest_sign(factor)  # `1 - p` is the usual way round.
        coefficient *= sign**power
        sums.append((_terms(sign * factor, names), power))
    sums.sort(key=lambda pair: (len(pair[0]), pair))
    products = [(coefficient, [(_sum(terms), power) for terms, power in sums])]
    if 1 < len(polynomial) <= 4 * sum(len(terms) for terms, _ in sums):
        products.append((1, [(_sum(_terms(polynomial, names)), 1)]))
    return products


def _lowest_sign(polynomial: fmpz_mpoly) -> int:
    return 1 if polynomial.coeffs()[-1] > 0 else -1


def _terms(polynomial: fmpz_mpoly, names: Sequence[str]) -> list[_Term]:
    """By rising degree, but led by a positive one."""
    terms = [
        (int(times), tuple((name, int(n)) for name, n in zip(names, powers, strict=True) if n))
        for powers, times in polynomial.terms()
    ]
    terms.sort(key=lambda term: sum(power for _, power in term[1]))
    first_positive = next((index for index, term in enumerate(terms) if term[0] > 0), 0)
    return [terms.pop(first_positive), *terms]


def _sum(terms: Sequence[_Term]) -> Expr:
    raised = cache(lambda name, power: _power(Symbol(name), power))
    monomials = []
    for times, powers in terms:
        factors = [raised(*pair) for pair in powers]
        if times != 1:
            factors.insert(0, Integer(times))
        monomials.append(Mul(*factors, evaluate=False))
    return Add(*monomials, evaluate=False)


def _power(base: Expr, power: int) -> Expr:
    return base if power == 1 else Pow(base, power, evaluate=False)
