"""Substitution, derivatives, factors and coefficients, of formulas and fractions alike."""

from fractions import Fraction

from problog_lite.exact.factoring import factored
from problog_lite.exact.formula import Formula, Polynomial, quotient
from problog_lite.exact.numbers import ZERO, Number, power


def substituted(number: Number, name: str, value: Number) -> Number:
    """The number with a value in place of a symbol. Raises `ZeroDivisionError` at a pole."""
    if not isinstance(number, Formula) or name not in number.symbols:
        return number

    def side(polynomial: Polynomial) -> Number:
        terms = _terms(number.symbols, polynomial, name).items()
        return sum((times * power(value, Fraction(degree)) for degree, times in terms), ZERO)

    return side(number.numerator) / side(number.denominator)


def derivative(number: Number, name: str) -> Number:
    if not isinstance(number, Formula) or name not in number.symbols:
        return ZERO
    top, bottom, index = number.numerator, number.denominator, number.symbols.index(name)
    change = top.derivative(index) * bottom - top * bottom.derivative(index)
    return quotient(number.symbols, change, bottom * bottom)


def denominator(formula: Formula) -> Number:
    return _number(formula.symbols, formula.denominator)


def irreducible_factors(number: Number) -> list[Formula]:
    """Those of the numerator, each once."""
    if not isinstance(number, Formula):
        return []
    factors = [_number(number.symbols, factor) for factor, _ in factored(number.numerator)[1]]
    return [factor for factor in factors if isinstance(factor, Formula)]


def coefficients(symbols: tuple[str, ...], polynomial: Polynomial, name: str) -> list[Number]:
    """Of each power of one symbol, the constant first."""
    terms = _terms(symbols, polynomial, name)
    return [terms.get(degree, ZERO) for degree in range(max(terms) + 1)]


def _terms(symbols: tuple[str, ...], polynomial: Polynomial, name: str) -> dict[int, Number]:
    """The coefficient of each power of the symbol that occurs."""
    index = symbols.index(name)
    groups: dict[int, dict[tuple[int, ...], int]] = {}
    for powers, times in polynomial.terms():
        others = (*powers[:index], 0, *powers[index + 1 :])
        groups.setdefault(int(powers[index]), {})[others] = times
    ring = polynomial.context()
    return {degree: _number(symbols, ring.from_dict(group)) for degree, group in groups.items()}


def _number(symbols: tuple[str, ...], polynomial: Polynomial) -> Number:
    return quotient(symbols, polynomial, polynomial**0)
