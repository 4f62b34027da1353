"""The shortest usual form of a formula, such as `1/(2 - eps)`, and its SymPy expression."""

from itertools import product
from math import prod
from typing import Any

from msgspec import Struct

from problog_lite.exact.formula import Formula, Polynomial
from problog_lite.exact.numbers import integer_text

# Past this many terms nobody reads the formula, and factoring it could take long.
_FACTORED_TERMS = 2_000

Monomial = tuple[int, tuple[tuple[str, int], ...]]  # A coefficient, and symbols with their powers.
Sum = tuple[Monomial, ...]


class Product(Struct, frozen=True):
    coefficient: int
    factors: tuple[tuple[Sum, int], ...]

    @property
    def is_one_sum(self) -> bool:
        return self.coefficient == 1 and [power for _, power in self.factors] == [1]

    def __str__(self) -> str:
        if self.is_one_sum:
            return _sum_text(self.factors[0][0])
        powers = [_power_text(_bracketed(terms), power) for terms, power in self.factors]
        return _scaled_text(self.coefficient, powers)


class Form(Struct, frozen=True):
    top: Product
    bottom: Product

    def __str__(self) -> str:
        top, bottom = str(self.top), str(self.bottom)
        if bottom == "1":
            return top
        if self.top.is_one_sum:
            top = _bracketed(self.top.factors[0][0])
        parts = len(self.bottom.factors) + (self.bottom.coefficient != 1)
        is_sum = self.bottom.is_one_sum and not bottom.isidentifier()
        return f"{top}/({bottom})" if parts > 1 or is_sum else f"{top}/{bottom}"


def shortest_form(formula: Formula) -> Form:
    """Each side expanded or factored, whichever prints shorter."""
    candidates = [
        Form(top, bottom)
        for sign in (1, -1)
        for top, bottom in product(
            _products(sign * formula.numerator, formula.symbols),
            _products(sign * formula.denominator, formula.symbols),
        )
    ]
    return min(candidates, key=_length)


def formula_to_sympy(formula: Formula) -> Any:
    form = shortest_form(formula)
    return _product_to_sympy(form.top) / _product_to_sympy(form.bottom)


def _length(form: Form) -> int:
    text = str(form)
    return len(text) + 3 * (text.startswith("-") + text.count("(-") + text.count("/-"))


def _products(polynomial: Polynomial, symbols: tuple[str, ...]) -> list[Product]:
    if polynomial.is_constant():
        return [Product(int(polynomial.leading_coefficient()), ())]
    expanded = Product(1, ((_sum(polynomial, symbols), 1),))
    if len(polynomial) > _FACTORED_TERMS:
        return [expanded]
    content, factors = polynomial.factor()
    # `1 - p` is the usual way round, so each factor's lowest term is made positive.
    signs = [1 if factor.coeffs()[-1] > 0 else -1 for factor, _ in factors]
    signed = [(sign, f, int(power)) for sign, (f, power) in zip(signs, factors, strict=True)]
    sums = [(_sum(sign * factor, symbols), power) for sign, factor, power in signed]
    coefficient = int(content) * prod(sign**power for sign, _, power in signed)
    factored = Product(coefficient, tuple(sorted(sums, key=lambda pair: (len(pair[0]), pair))))
    return [factored] if len(polynomial) == 1 else [factored, expanded]


def _sum(polynomial: Polynomial, symbols: tuple[str, ...]) -> Sum:
    terms = [
        (int(coefficient), tuple((s, int(e)) for s, e in zip(symbols, powers, strict=True) if e))
        for powers, coefficient in polynomial.terms()
    ]
    terms.sort(key=lambda term: sum(power for _, power in term[1]))
    first_positive = next((index for index, term in enumerate(terms) if term[0] > 0), 0)
    return (terms.pop(first_positive), *terms)


def _sum_text(terms: Sum) -> str:
    texts = [_scaled_text(c, [_power_text(*pair) for pair in powers]) for c, powers in terms]
    return " + ".join(texts).replace("+ -", "- ")


def _bracketed(terms: Sum) -> str:
    return f"({_sum_text(terms)})" if len(terms) > 1 else _sum_text(terms)


def _power_text(base: str, power: int) -> str:
    return base if power == 1 else f"{base}**{power}"


def _scaled_text(coefficient: int, factors: list[str]) -> str:
    if factors and abs(coefficient) == 1:
        return "-" * (coefficient < 0) + "*".join(factors)
    return "*".join([integer_text(coefficient), *factors])


def _product_to_sympy(side: Product) -> Any:
    from sympy import Add, Mul, Symbol

    def monomial(coefficient: int, powers: tuple[tuple[str, int], ...]) -> Any:
        return Mul(coefficient, *(Symbol(name) ** power for name, power in powers))

    sums = [Add(*(monomial(*term) for term in terms)) ** power for terms, power in side.factors]
    return Mul(side.coefficient, *sums)
