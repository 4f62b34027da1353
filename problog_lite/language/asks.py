"""Questions and commands, as typed data."""

from fractions import Fraction
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct

from problog_lite.errors import Position
from problog_lite.language.syntax import (
    Cell,
    Clause,
    Definition,
    Expression,
    Name,
    Probability,
    Sentence,
    Symbol,
)


class Question(Struct, frozen=True):
    """An alternative of the grammar's `question` rule that needs no struct of its own.

    The `keyword` is its alias, and the `arguments` are what its parts built, in order. A NAME is
    a `Symbol`, any other terminal a `Cell` in lower case, and an omitted `[part]` None.
    """

    keyword: str
    arguments: tuple[Any, ...]


class Evaluate(Struct, frozen=True):
    """`P(...)`, or arithmetic over probabilities."""

    keyword: ClassVar[str] = "evaluate"
    expression: Expression


class Query(Struct, frozen=True):
    """ProbLog's `query(...)`, which may be the head of a rule."""

    keyword: ClassVar[str] = "query"
    clause: Clause


class Independence(Struct, frozen=True):
    keyword: ClassVar[str] = "independence"
    first: tuple[Name, ...]
    second: tuple[Name, ...]
    known: tuple[Sentence, ...]


class Steps(Struct, frozen=True):
    """The `method` is in lower case, and not yet known to be one that exists."""

    keyword: ClassVar[str] = "steps"
    probability: Probability
    method: Cell | None = None
    order: tuple[Name, ...] = ()
    is_optional: bool = False  # Where there is no working to show, the plain answer will do.


class Sample(Struct, frozen=True):
    keyword: ClassVar[str] = "sample"
    probability: Probability
    method: Cell | None = None
    samples: Expression | None = None
    seed: Expression | None = None
    using: tuple[Expression, ...] = ()


class Claim(Struct, frozen=True):
    """A question, and the text of someone's answer to it."""

    ask: "Ask"
    answer: Cell


class Check(Struct, frozen=True):
    """In `check map B | G = a = ~B`, only the model can tell which `=` starts the answer."""

    keyword: ClassVar[str] = "check"
    readings: tuple[Claim, ...]


AnyQuestion: TypeAlias = Question | Evaluate | Query | Independence | Steps | Sample | Check


class Ask(Struct, frozen=True):
    """A question with all that stands around it. Its `text` has no label."""

    question: AnyQuestion
    text: str
    place: Position
    bindings: tuple[tuple[Symbol, Expression], ...] = ()
    within: Expression | None = None
    label: str | None = None
    points: Fraction = Fraction(1)


Statement: TypeAlias = Definition | Ask
