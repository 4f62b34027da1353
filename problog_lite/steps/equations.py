"""What a worked solution is made of: equations between small expressions, and remarks."""

from collections.abc import Iterable
from math import prod
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import ONE, ZERO, Number


class Fact(NamedTuple):
    """A variable with the index of a value or, in a general formula, with none."""

    variable: str
    value: int | None = None


Facts = tuple[Fact, ...]


class ProbabilityTerm(Struct, frozen=True):
    """P(facts | given)."""

    facts: Facts
    given: Facts = ()
    is_tabled: bool = False  # Whether it is read straight from a table, which `do` leaves alone.


class FactorTerm(Struct, frozen=True):
    """A factor of variable elimination, such as f3(A, B), or one cell of it."""

    number: int
    facts: Facts


class Combination(Struct, frozen=True):
    sign: Literal["+", "-", "×", "/"]
    operands: tuple["StepExpression", ...]


class Summed(Struct, frozen=True):
    variables: tuple[str, ...]
    body: "StepExpression"


class Alpha(Struct, frozen=True):
    """The constant that makes a distribution sum to 1."""


StepExpression: TypeAlias = Number | ProbabilityTerm | FactorTerm | Combination | Summed | Alpha


class Equation(Struct, frozen=True):
    """All the sides are equal. One term of a sum is shown by its `case`, not by its first side."""

    sides: tuple[StepExpression, ...]
    law: str = ""
    case: Facts = ()


class Independent(Struct, frozen=True):
    """The d-separation I(first, second | given), which justifies the equation before it."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    given: tuple[str, ...]


class Remark(Struct, frozen=True):
    text: str
    is_omission: bool = False  # Whether it stands for steps that are left out.


class Tabulated(Struct, frozen=True):
    """A whole table, last variable fastest."""

    heading: ProbabilityTerm | FactorTerm
    variables: tuple[str, ...]
    cells: tuple[Number, ...]


Step: TypeAlias = Equation | Independent | Remark | Tabulated


def times(factors: Iterable[StepExpression]) -> StepExpression:
    return _joined("×", tuple(factors), ONE)


def plus(terms: Iterable[StepExpression]) -> StepExpression:
    return _joined("+", tuple(terms), ZERO)


def over(top: StepExpression, bottom: StepExpression) -> StepExpression:
    return Combination("/", (top, bottom))


def summed(variables: Iterable[str], body: StepExpression) -> StepExpression:
    return Summed(names, body) if (names := tuple(variables)) else body


def equation(*sides: StepExpression, law: str = "", case: Facts = ()) -> Equation:
    """With no side repeated, as a product of one number would repeat its value."""
    kept = [side for index, side in enumerate(sides) if not index or side != sides[index - 1]]
    return Equation(tuple(kept), law, case)


def product_of(numbers: Iterable[Number]) -> Number:
    return prod(numbers, start=ONE)


def sum_of_products(terms: list[list[Number]]) -> tuple[StepExpression, Number]:
    """The sum as it would be written out, and its value."""
    return plus(map(times, terms)), sum(map(product_of, terms), ZERO)


def _joined(
    sign: Literal["+", "×"], operands: tuple[StepExpression, ...], neutral: Number
) -> StepExpression:
    return Combination(sign, operands) if len(operands) > 1 else (*operands, neutral)[0]
