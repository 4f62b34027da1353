"""`P(...)`, arithmetic over it, and `dist`: a probability, or a distribution.

>>> import problog_lite
>>> problog_lite.parse("P(A) = 0.2").ask("1 - P(A)")
4/5 = 0.8
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import Number
from problog_lite.graph.dag import connected_components
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.spelling import condition_text
from problog_lite.language.syntax import Given, Name
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import event_variables
from problog_lite.network.network import Network
from problog_lite.network.variable import true_index
from problog_lite.questions.answer import Answer, Json, Numeric
from problog_lite.questions.expected import Column, Expected, ExpectedNumber, ExpectedVector
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Bar, Block, Grid, line

if TYPE_CHECKING:
    import sympy


class Probability(Numeric, frozen=True):
    number: Number

    @property
    def value(self) -> "sympy.Expr":
        return to_sympy(self.number)

    def blocks(self) -> list[Block]:
        return [line(self.shown(self.number)), *self.footnote_lines()]

    def json_keys(self) -> Json:
        return self.keys_of("probability", **self.number_keys(self.number))

    def expected(self) -> Expected:
        return ExpectedNumber(self.number)


class EventProbability(Probability, frozen=True):
    """The answer to one `P(...)`."""

    asked: syntax.Probability

    def expected(self) -> Expected:
        """Textbooks write `P(A, B | C)` for `dist A, B | C` too."""
        if not all(isinstance(event, Name) for event in self.asked.events):
            return ExpectedNumber(self.number)
        vector = asks.Question("dist", (self.asked.events, self.asked.givens))
        return ExpectedNumber(self.number, as_vector=vector)


class Distribution(Numeric, frozen=True):
    columns: tuple[Column, ...]
    numbers: tuple[Number, ...]  # Last variable fastest.

    @property
    def values(self) -> "dict[str, sympy.Expr]":
        return dict(zip(outcome_names(self.columns), map(to_sympy, self.numbers), strict=True))

    def blocks(self) -> list[Block]:
        pairs = zip(outcomes(self.columns), self.numbers, strict=True)
        rows = tuple((*values, self.shown(number), Bar(number)) for values, number in pairs)
        return [Grid(rows, (*column_names(self.columns), "probability")), *self.footnote_lines()]

    def json_keys(self) -> Json:
        values = self.row_keys(outcome_names(self.columns), self.numbers)
        return self.keys_of("distribution", values=values, variables=column_names(self.columns))

    def expected(self) -> Expected:
        return ExpectedVector(self.columns, self.numbers)


def answer_expression(context: Context, question: asks.Evaluate) -> Answer:
    asked = question.expression
    if not isinstance(asked, syntax.Probability):
        number = evaluate(asked, context.model.symbols, lambda p: probability_of(p, context))
        return Probability(number, exact=context.exact)
    if isinstance(first := asked.events[0], Name) and context.model.names.is_pattern(first):
        from problog_lite.questions.queries import answer_pattern

        return answer_pattern(asked, context)
    if names := distribution_variables(asked, context):
        return _distribution(names, asked.givens, context)
    event = context.event(asked.events)
    conditioned = context.conditioned(names := tuple(event_variables(event)), asked.givens)
    notes = _unconnected(names, asked.givens, conditioned, context)
    return EventProbability(
        conditioned.probability(event), asked, exact=context.exact, caveats=notes
    )


def answer_dist(context: Context, variables: Sequence[Name], givens: Sequence[Given]) -> Answer:
    return _distribution(context.names(variables), givens, context)


def probability_of(probability: syntax.Probability, context: Context) -> Number:
    event = context.event(probability.events)
    return context.conditioned(event_variables(event), probability.givens).probability(event)


def distribution_variables(probability: syntax.Probability, context: Context) -> tuple[str, ...]:
    """The variables of a `P(...)` that asks for a distribution: none if it asks for a number."""
    bare = [event for event in probability.events if isinstance(event, syntax.Name)]
    if len(bare) < len(probability.events):
        return ()
    is_many_valued = any(true_index(context.model.lookup(mention)[1]) is None for mention in bare)
    return context.names(bare) if is_many_valued else ()


def require_every_atom(word: str, advice: str, context: Context) -> None:
    """An answer about every variable would be wrong for a part of them."""
    if not context.model.is_finite:
        raise LimitError(
            f"`{word}` needs every atom of the program, and they cannot all be listed: they are "
            f"endless, or pass the limit of {limits.GROUND_ATOMS:,}. {advice}"
        )


def conditioned_on_all(
    word: str, instead: str, givens: Sequence[Given], context: Context
) -> ConditionedNetwork:
    """For a question about every variable."""
    require_every_atom(word, f"Name the atoms, as in: {instead}", context)
    conditioned = context.conditioned((), givens, whole=True)
    if not conditioned.variables:
        raise KBError("The model has no variables.")
    return conditioned


def columns_of(network: Network, names: Iterable[str]) -> tuple[Column, ...]:
    return tuple(Column(name, network[name].values) for name in names)


def check_rows(columns: Sequence[Column]) -> None:
    if prod(len(column.values) for column in columns) > limits.LISTED_ROWS:
        raise LimitError(f"This table would pass the limit of {limits.LISTED_ROWS:,} rows.")


def column_names(columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns]


def outcomes(columns: Sequence[Column]) -> Iterator[tuple[str, ...]]:
    return product(*(column.values for column in columns))


def outcome_names(columns: Sequence[Column]) -> list[str]:
    """Each combination of values: `a`, or for several variables `a,true`."""
    return [",".join(values) for values in outcomes(columns)]


def assignment_text(columns: Sequence[Column], indices: Sequence[int]) -> str:
    """`A, ~B, Grade = a`."""
    pairs = zip(columns, indices, strict=True)
    return ", ".join(condition_text(column.name, column.values, index) for column, index in pairs)


def _distribution(names: Sequence[str], givens: Sequence[Given], context: Context) -> Answer:
    conditioned = context.conditioned(names, givens)
    check_rows(columns := columns_of(conditioned.network, names))
    notes = _unconnected(names, givens, conditioned, context)
    numbers = tuple(conditioned.posterior(names))
    return Distribution(columns, numbers, exact=context.exact, caveats=notes)


def _unconnected(
    names: Sequence[str],
    givens: Sequence[syntax.Given],
    conditioned: ConditionedNetwork,
    context: Context,
) -> tuple[str, ...]:
    """A note where no path at all joins two of the question's variables: an arc may be missing."""
    first, *others = [*names, *(name for each in givens for name in context.given_variables(each))]
    if not others or (
        not conditioned.interventions and not _apart(conditioned.network, first, others)
    ):
        return ()
    model = context.model
    # Under `do`, a rule that could never fire before may connect them.
    if model.clauses and (conditioned.interventions or not model.is_small):
        return ()
    if apart := _apart(model.whole([first, *others]), first, others):
        return (
            f"Nothing in the model connects {first} and {apart}, so it makes them independent.",
        )
    return ()


def _apart(network: Network, first: str, others: Sequence[str]) -> str | None:
    component = network.derived(_components)
    return next((name for name in others if component[name] != component[first]), None)


def _components(network: Network) -> dict[str, int]:
    neighbours = {variable.name: list(variable.parents) for variable in network}
    for variable in network:
        for parent in variable.parents:
            neighbours[parent].append(variable.name)
    components = connected_components(neighbours, neighbours.__getitem__)
    return {name: index for index, names in enumerate(components) for name in names}


PROBABILITY = QuestionKind(
    answer_expression,
    {
        "P": Topic(
            "an exact probability, or a distribution",
            "P(Burglary | JohnCalls, ~MaryCalls)\nP(Burglary or Earthquake | Alarm)",
        )
    },
)
DIST = QuestionKind(
    answer_dist, {"dist": Topic("a joint distribution", "dist Burglary, Earthquake | Alarm")}
)
