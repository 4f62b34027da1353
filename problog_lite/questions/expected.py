"""The kinds of value that mark an answer. `grading` has a key for each, and knows no question."""

from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import Number
from problog_lite.language import asks
from problog_lite.language.syntax import Given
from problog_lite.language.value_lookup import Values

if TYPE_CHECKING:
    from problog_lite.exact.solutions import Solution


class Column(Struct, frozen=True):
    """A variable of a distribution or a table."""

    name: str
    values: Values


class ExpectedNumber(Struct, frozen=True):
    number: Number
    symbols: tuple[str, ...] = ()  # Those that the question adds to the model's.
    as_vector: asks.Question | None = None  # The question that a list of numbers would answer.


class ExpectedCount(Struct, frozen=True):
    """A whole number, which is never rounded."""

    count: int


class ExpectedVector(Struct, frozen=True):
    """A distribution, last variable fastest."""

    columns: tuple[Column, ...]
    numbers: tuple[Number, ...]


class ExpectedEstimate(Struct, frozen=True):
    """A distribution, or with no `columns` a probability, for each convention that is right."""

    columns: tuple[Column, ...]
    estimates: tuple[tuple[Number, ...], ...]


class ExpectedTable(Struct, frozen=True):
    columns: tuple[Column, ...]
    given: tuple[Column, ...]
    rows: tuple[tuple[Number, ...] | None, ...]  # None where the condition is impossible.


class ExpectedAssignment(Struct, frozen=True):
    """Any assignment whose probability is `number`, given the `givens`."""

    columns: tuple[Column, ...]
    ties: tuple[tuple[int, ...], ...]  # Such assignments, as the indices of their values.
    complete: bool  # Whether those are all.
    number: Number
    givens: tuple[Given, ...]
    is_whole: bool  # Whether it is over all the unobserved variables.


class ExpectedTruth(Struct, frozen=True):
    truth: bool
    is_independence: bool = False  # If so, `independent` is a way to say yes.


class ExpectedSet(Struct, frozen=True):
    """A set of variables."""

    members: tuple[str, ...]


class ExpectedSets(Struct, frozen=True):
    """Sets of variables, all of which must be given."""

    sets: tuple[tuple[str, ...], ...]


class ExpectedChoice(Struct, frozen=True):
    """Variables, any of which is right."""

    best: tuple[str, ...]


class ExpectedFactors(Struct, frozen=True):
    """A factorisation: each variable with those that it is conditioned on."""

    factors: tuple[tuple[str, tuple[str, ...]], ...]


class ExpectedSolutions(Struct, frozen=True):
    symbol: str
    roots: "tuple[Solution, ...]"
    every: bool  # Whether every value of the symbol is a solution.


class Unmarkable(Struct, frozen=True):
    """No value: the `subject` has no one right answer."""

    subject: str
    advice: str = ""


Expected: TypeAlias = (
    ExpectedNumber
    | ExpectedCount
    | ExpectedVector
    | ExpectedEstimate
    | ExpectedTable
    | ExpectedAssignment
    | ExpectedTruth
    | ExpectedSet
    | ExpectedSets
    | ExpectedChoice
    | ExpectedFactors
    | ExpectedSolutions
    | Unmarkable
)
