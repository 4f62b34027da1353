"""The real solutions of `formula = 0` that meet some requirements, factor by irreducible factor.

>>> from problog_lite.exact.formula import symbol
>>> p, m = symbol("p"), symbol("m")
>>> solutions_of(4 * p * m - 1, "p", [Requirement(1 - p, ">=")])
[Solution(value=1/(4*m), conditions=('m < 0 or 1/4 <= m',), failure='')]
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace
from sympy import Add, Expr, Mul, sqrt

from problog_lite.errors import LimitError
from problog_lite.exact.algebra import coefficients, irreducible_factors, substituted
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.formula import Formula, symbols_of
from problog_lite.exact.inequalities import Requirement, conditions_of
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.exact.printing import expression_text
from problog_lite.exact.roots import Irrational, Real, SignChart, real_text


class QuadraticRoot(Struct, frozen=True):
    """`centre + sign * sqrt(square)`: a root of a quadratic whose coefficients have symbols."""

    centre: Number
    sign: int
    square: Number

    @property
    def expression(self) -> Expr:
        """Unevaluated, as a formula's is."""
        centre, square = (
            part.form.expression if isinstance(part, Formula) else to_sympy(part)
            for part in (self.centre, self.square)
        )
        radical = sqrt(square, evaluate=False)
        if self.sign < 0:
            radical = Mul(-1, radical, evaluate=False)
        return Add(*Add.make_args(centre), radical, evaluate=False) if self.centre else radical


Root: TypeAlias = "Number | Irrational | QuadraticRoot"


class Solution(Struct, frozen=True):
    value: Root
    conditions: tuple[str, ...] = ()  # What the other symbols must meet.
    failure: str = ""  # Why it is no solution after all, if it is none.

    def text(self, name: str) -> str:
        """In SymPy's syntax."""
        if isinstance(self.value, Real):
            return real_text(self.value, name)
        if isinstance(self.value, QuadraticRoot):
            return expression_text(self.value.expression)
        return str(self.value)

    def to_sympy(self, name: str) -> Expr:
        if isinstance(self.value, Irrational):
            return self.value.to_sympy(name)
        if isinstance(self.value, QuadraticRoot):
            return to_sympy(self.value.centre) + self.value.sign * sqrt(to_sympy(self.value.square))
        return to_sympy(self.value)

    def approximation(self) -> Fraction | None:
        """None for a value with symbols in it."""
        if isinstance(self.value, Irrational):
            return self.value.approximation()
        return self.value if isinstance(self.value, Fraction) else None


def solutions_of(
    difference: Formula, name: str, requirements: Sequence[Requirement]
) -> list[Solution]:
    """Each real root in the symbol `name`, judged by the requirements. Plain numbers come first."""
    factors = [factor for factor in irreducible_factors(difference) if name in factor.symbols]
    own = [factor for factor in factors if factor.symbols == (name,)]
    forbidden = SignChart(f for f in own if _is_forbidden(f, requirements)).roots
    solutions = []
    for value in SignChart(own).roots:
        solution = _judged(value, name, requirements)
        if value in forbidden and not solution.failure:  # Other symbols stood beside it.
            solution = replace(solution, failure="the answer would be undefined")
        solutions.append(solution)
    for factor in factors:
        if factor not in own:
            solutions += _symbolic_solutions(factor, name, requirements)
    return solutions


def free_cases(
    difference: Formula, name: str, requirements: Sequence[Requirement]
) -> Iterator[str]:
    """Equations in the other symbols that make the difference 0 whatever this symbol is."""
    for factor in irreducible_factors(difference):
        if name in factor.symbols or _is_forbidden(factor, requirements):
            continue
        other, *more = factor.symbols
        if more:
            yield f"{factor} = 0"
            continue
        for value in SignChart([factor]).roots:
            if not _judged(value, other, requirements).failure:
                yield f"{other} = {real_text(value, other)}"


def _symbolic_solutions(
    factor: Formula, name: str, requirements: Sequence[Requirement]
) -> Iterator[Solution]:
    *lower, leading = coefficients(factor.symbols, factor.numerator, name)
    needed = [*requirements, Requirement(leading, "!=")]
    if len(lower) == 1:
        yield _judged(-lower[0] / leading, name, needed)
    elif len(lower) > 2:
        others = ", ".join(each for each in factor.symbols if each != name)
        raise LimitError(
            f"This equation has degree {len(lower)} in {name}, and with other symbols in it the "
            f"limit is 2. Give values to {others}, with `where`."
        )
    elif not _is_forbidden(factor, requirements):
        centre = -lower[1] / (2 * leading)
        square = centre * centre - lower[0] / leading
        needed.append(Requirement(square, ">="))
        for sign in (-1, 1):
            yield _judged(QuadraticRoot(centre, sign, square), name, needed)


def _judged(value: Root, name: str, requirements: Sequence[Requirement]) -> Solution:
    """With the conditions left on other symbols, or with the reason that it fails."""
    left = []
    for each in requirements:
        symbols = symbols_of([each.number])
        if name not in symbols:
            left.append(each)
        elif symbols == (name,) and isinstance(value, Real):
            if not each.holds_at(value):
                return Solution(value, failure=each.failure)
        elif remaining := _at_value(each, name, value):
            left.append(remaining)
        else:
            return Solution(value, failure=each.failure)
    if (conditions := conditions_of(left)) is None:
        return Solution(value, failure="no values of the other symbols would make the model valid")
    # What the other symbols must meet in any case is no condition of this solution.
    others = [r for r in requirements if r.failure and name not in symbols_of([r.number])]
    anyway = conditions_of(others) or ()
    return Solution(value, tuple(each for each in conditions if each not in anyway))


def _at_value(requirement: Requirement, name: str, value: Root) -> Requirement | None:
    """The requirement with the value put in, where it can be, or None if it then fails."""
    if isinstance(value, Irrational):
        return requirement
    if isinstance(value, QuadraticRoot):
        symbols = symbols_of([requirement.number, value.centre, value.square])
        return _at_quadratic_root(requirement, name, value) if len(symbols) == 2 else requirement
    try:
        left = replace(requirement, number=substituted(requirement.number, name, value))
    except ZeroDivisionError:
        return None
    fails = isinstance(left.number, Fraction) and not left.holds_at(ZERO)
    return None if fails else left


def _at_quadratic_root(requirement: Requirement, name: str, root: QuadraticRoot) -> Requirement:
    """By Horner's rule, on pairs that stand for `a + b * sqrt(square)`."""
    number = requirement.number
    assert isinstance(number, Formula)
    # A product has the sign of the quotient, and is a polynomial.
    product = number.numerator * number.denominator
    a: Number = ZERO
    b: Number = ZERO
    for coefficient in reversed(coefficients(number.symbols, product, name)):
        a, b = (
            a * root.centre + b * root.sign * root.square + coefficient,
            a * root.sign + b * root.centre,
        )
    return replace(requirement, number=a, surd=b, square=root.square)


def _is_forbidden(factor: Formula, requirements: Sequence[Requirement]) -> bool:
    return any(r.relation == "!=" and factor in irreducible_factors(r.number) for r in requirements)
