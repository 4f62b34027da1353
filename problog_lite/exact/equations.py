"""The real solutions of `formula = 0` that meet some requirements."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from problog_lite.errors import LimitError
from problog_lite.exact.conditions import Requirement, conditions_of
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.formula import Formula, quotient, symbol, symbols_of
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.exact.roots import (
    Irrational,
    real_roots,
    real_text,
)


class Branch(Struct, frozen=True):
    """`centre + sign * sqrt(square)`: a root of a quadratic whose coefficients have symbols."""

    centre: Number
    sign: int
    square: Number

    @property
    def symbols(self) -> tuple[str, ...]:
        return symbols_of([self.centre, self.square])

    def to_sympy(self) -> Any:
        from sympy import sqrt

        return to_sympy(self.centre) + self.sign * sqrt(to_sympy(self.square))


class Root(Struct, frozen=True):
    value: Number | Irrational | Branch
    conditions: tuple[str, ...] = ()  # What the other symbols must meet.
    failure: str = ""  # Why it is no solution, if it is none.


def roots_of(difference: Formula, name: str, requirements: Sequence[Requirement]) -> list[Root]:
    """Each real root in the symbol `name`, judged by the requirements. Plain numbers come first."""
    own = [factor for factor in _factors(difference) if factor.symbols == (name,)]
    forbidden = real_roots(f.numerator for f in own if _is_forbidden(f, requirements))
    roots = []
    for value in real_roots(factor.numerator for factor in own):
        root = _judged(Root(value), name, requirements)
        is_missed = value in forbidden and not root.failure  # Other symbols stood beside it.
        roots.append(replace(root, failure="the answer would be undefined") if is_missed else root)
    for factor in _factors(difference):
        if name in factor.symbols and factor not in own:
            roots += _symbolic_roots(factor, name, requirements)
    return roots


def free_cases(
    difference: Formula, name: str, requirements: Sequence[Requirement]
) -> Iterator[str]:
    """Equations in the other symbols that make the difference 0 whatever this symbol is."""
    for factor in _factors(difference):
        if name in factor.symbols or _is_forbidden(factor, requirements):
            continue
        other, *more = factor.symbols
        if more:
            yield f"{factor} = 0"
            continue
        for real in real_roots([factor.numerator]):
            if not _judged(Root(real), other, requirements).failure:
                yield f"{other} = {real_text(real, other)}"


def _judged(root: Root, name: str, requirements: Sequence[Requirement]) -> Root:
    """The root with the conditions left on other symbols, or with the reason that it fails."""
    value, left = root.value, []
    for each in requirements:
        symbols = symbols_of([each.number])
        if name not in symbols:
            left.append(each)
        elif symbols == (name,) and isinstance(value, Fraction | Irrational):
            if not each.holds_at(value):
                return replace(root, failure=each.failure)
        elif isinstance(value, Fraction | Formula):
            number = _substituted(each.number, name, value)
            if number is None or (
                isinstance(number, Fraction) and not replace(each, number=number).holds_at(ZERO)
            ):
                return replace(root, failure=each.failure)
            left.append(replace(each, number=number))
        elif isinstance(value, Branch) and len({*symbols, *value.symbols} - {name}) == 1:
            left.append(_on_branch(each, name, value))
        else:
            left.append(each)
    if (conditions := conditions_of(left)) is None:
        return replace(root, failure="no values of the other symbols would make the model valid")
    # What the other symbols must meet in any case is no condition of this solution.
    anyway = conditions_of([r for r in requirements if r.failure and not _uses(r, name)]) or ()
    return replace(root, conditions=tuple(each for each in conditions if each not in anyway))


def _symbolic_roots(
    factor: Formula, name: str, requirements: Sequence[Requirement]
) -> Iterator[Root]:
    *lower, leading = _coefficients(factor, name)
    needed = [*requirements, Requirement(leading, "!=")]
    if len(lower) == 1:
        yield _judged(Root(-lower[0] / leading), name, needed)
        return
    if len(lower) > 2:
        others = ", ".join(each for each in factor.symbols if each != name)
        raise LimitError(
            f"This equation has degree {len(lower)} in {name}, and with other symbols in it the "
            f"limit is 2. Give values to {others}, with `where`."
        )
    if _is_forbidden(factor, requirements):
        return
    centre = -lower[1] / (2 * leading)
    square = centre * centre - lower[0] / leading
    for sign in (-1, 1):
        yield _judged(
            Root(Branch(centre, sign, square)), name, [*needed, Requirement(square, ">=")]
        )


def _on_branch(requirement: Requirement, name: str, branch: Branch) -> Requirement:
    """The requirement with the branch put in, by Horner's rule on pairs `a + b * sqrt(square)`."""
    number = requirement.number
    assert isinstance(number, Formula)
    # A product has the sign of the quotient, and is a polynomial.
    product = quotient(number.symbols, number.numerator * number.denominator, number.numerator**0)
    a: Number = ZERO
    b: Number = ZERO
    for coefficient in reversed(_coefficients(product, name)):
        a, b = (
            a * branch.centre + b * branch.sign * branch.square + coefficient,
            a * branch.sign + b * branch.centre,
        )
    return replace(requirement, number=a, surd=b, square=branch.square)


def _is_forbidden(factor: Formula, requirements: Sequence[Requirement]) -> bool:
    return any(r.relation == "!=" and factor in _factors(r.number) for r in requirements)


def _uses(requirement: Requirement, name: str) -> bool:
    return name in symbols_of([requirement.number])


def _substituted(number: Number, name: str, value: Number) -> Number | None:
    try:
        return number.substitute({name: value}) if isinstance(number, Formula) else number
    except ZeroDivisionError:
        return None


def _coefficients(factor: Number, name: str) -> list[Number]:
    """Of each power of the symbol, the constant first."""
    found: list[Number] = []
    rest: Number = factor
    while rest:
        found.append(_substituted(rest, name, ZERO) or ZERO)
        rest = (rest - found[-1]) / symbol(name)
    return found


def _factors(number: Number) -> list[Formula]:
    """The irreducible factors of the numerator."""
    if not isinstance(number, Formula):
        return []
    factors = [quotient(number.symbols, f, f**0) for f, _ in number.numerator.factor()[1]]
    return [factor for factor in factors if isinstance(factor, Formula)]
