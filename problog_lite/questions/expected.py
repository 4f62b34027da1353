"""The kinds of value that mark an answer. `grading` has a key for each, and knows no question."""

from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from problog_lite.exact.numbers import Number

if TYPE_CHECKING:
    from problog_lite.exact.solutions import Solution


class ExpectedNumber(Struct, frozen=True):
    number: Number
    symbols: tuple[str, ...] = ()  # Those that the question adds to the model's.


class ExpectedCount(Struct, frozen=True):
    """A whole number, which is never rounded."""

    count: int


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
    | ExpectedTruth
    | ExpectedSet
    | ExpectedSets
    | ExpectedChoice
    | ExpectedFactors
    | ExpectedSolutions
    | Unmarkable
)
