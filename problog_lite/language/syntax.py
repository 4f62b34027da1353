"""Sentences, arithmetic and the statements of a model, as typed data."""

from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from problog_lite.errors import Position
from problog_lite.errors import Span as Span
from problog_lite.language.terms import Compound, Term


class Name(Struct, frozen=True):
    """A variable as it was written. An atom with arguments keeps its term."""

    name: str
    place: Position
    term: Compound | None = None


class Test(Struct, frozen=True):
    """`Grade = a`, `Grade != a` or `Die > 3`."""

    variable: Name
    relation: str
    value: str
    place: Position


class Not(Struct, frozen=True):
    operand: "Sentence"
    place: Position


class And(Struct, frozen=True):
    """With a single operand, it stands for brackets or for the plus of `+a`."""

    operands: tuple["Sentence", ...]
    place: Position


class Or(Struct, frozen=True):
    operands: tuple["Sentence", ...]
    place: Position


Sentence: TypeAlias = Name | Test | Not | And | Or


class Numeral(Struct, frozen=True):
    value: Fraction
    text: str
    place: Position


class Symbol(Struct, frozen=True):
    name: str
    place: Position


class Operation(Struct, frozen=True):
    """Operands with one of `+ - * / ^` between each pair, applied from the left."""

    operands: tuple["Expression", ...]
    signs: tuple[str, ...]
    place: Position


class Probability(Struct, frozen=True):
    """`P(events | givens)`."""

    events: tuple[Sentence, ...]
    givens: tuple["Given", ...]
    place: Position


Expression: TypeAlias = Numeral | Symbol | Operation | Probability


class Vector(Struct, frozen=True):
    entries: tuple[Expression, ...]
    place: Position


class Intervention(Struct, frozen=True):
    """`do(Drug)`. Where the model has a predicate `do`, it is that `atom` instead."""

    settings: tuple[Sentence, ...]
    place: Position
    atom: Name | None


class Likelihood(Struct, frozen=True):
    """`likelihood(Toothache, 4, 1)`, or that `atom` where the model has such a predicate."""

    variable: Name
    weights: tuple[Expression, ...]
    place: Position
    atom: Name | None


class Belief(Struct, frozen=True):
    """Jeffrey's update: `P(Toothache) = 0.8` behind the bar."""

    events: tuple[Sentence, ...]
    amount: Expression | Vector
    place: Position


class Otherwise(Struct, frozen=True):
    place: Position


Given: TypeAlias = Sentence | Intervention | Likelihood | Belief | Otherwise


class Row(Struct, frozen=True):
    """`P(A | B) = 0.3`, or one line of a `table`. With no `conditions`, it is the `otherwise`."""

    subject: Sentence
    conditions: tuple[Sentence, ...] | None
    amount: Expression | Vector
    span: Span


class Cell(Struct, frozen=True):
    text: str
    place: Position


class TableBlock(Struct, frozen=True):
    subject: Name
    parents: tuple[Name, ...]
    rows: tuple[Row, ...]
    span: Span
    # Where untitled lines hold the subject's value too: what they say if that comes first.
    subject_first: tuple[Row, ...] = ()


class JointBlock(Struct, frozen=True):
    variables: tuple[Name, ...]
    rows: tuple[tuple[tuple[Sentence, ...], Expression], ...]
    span: Span


class Declarations(Struct, frozen=True):
    """`var`. A true/false variable has no values here."""

    variables: tuple[tuple[Name, tuple[Cell, ...]], ...]
    span: Span


class Params(Struct, frozen=True):
    symbols: tuple[Symbol, ...]
    span: Span


Chain: TypeAlias = tuple[tuple[Name, ...], ...]  # Each group points at the next.


class Arcs(Struct, frozen=True):
    chains: tuple[Chain, ...]
    span: Span

    @property
    def groups(self) -> list[tuple[Name, ...]]:
        return [group for chain in self.chains for group in chain]


class Head(Struct, frozen=True):
    functor: str
    arguments: tuple[Term, ...]
    chance: Term | None = None
    negated: bool = False


class Clause(Struct, frozen=True):
    """A fact, a rule, or with several heads an annotated disjunction."""

    heads: tuple[Head, ...]
    body: Term | None
    span: Span


class Directive(Struct, frozen=True):
    goal: Term
    span: Span


Definition: TypeAlias = (
    Row | TableBlock | JointBlock | Declarations | Params | Arcs | Clause | Directive
)


def mentions(sentence: Sentence) -> list[Name]:
    match sentence:
        case Name():
            return [sentence]
        case Test():
            return [sentence.variable]
        case Not():
            return mentions(sentence.operand)
    return [mention for operand in sentence.operands for mention in mentions(operand)]


def is_symmetric(numbers: tuple[Expression, ...]) -> bool:
    """Whether these are two equal numbers, whose order cannot matter."""
    values = [each.value for each in numbers if isinstance(each, Numeral)]
    return len(numbers) == len(values) == 2 and values[0] == values[1]
