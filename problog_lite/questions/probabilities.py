"""`P(...)`, arithmetic over it, and the tables: `dist`, `cpt`, `marginals`, `mpe` and `map`."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError, LimitError
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.graph.dag import reachable
from problog_lite.language import asks, syntax
from problog_lite.language.arithmetic import evaluate
from problog_lite.language.values import Values
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork
from problog_lite.network.events import event_variables
from problog_lite.network.network import Network
from problog_lite.network.variable import true_index
from problog_lite.questions.answer import Answer

if TYPE_CHECKING:
    import sympy


class Numeric(Answer, frozen=True, kw_only=True):
    view: ClassVar[str] = "probabilities"

    exact: bool = True  # False where floating point was asked for.


class Probability(Numeric, frozen=True):
    number: Number

    @property
    def value(self) -> "sympy.Expr":
        return to_sympy(self.number)


class Column(Struct, frozen=True):
    name: str
    values: Values


class Distribution(Numeric, frozen=True):
    columns: tuple[Column, ...]
    numbers: tuple[Number, ...]  # Last variable fastest.

    @property
    def values(self) -> "dict[str, sympy.Expr]":
        return dict(zip(keys(self.columns), map(to_sympy, self.numbers), strict=True))


class ConditionalTable(Numeric, frozen=True):
    columns: tuple[Column, ...]
    given: tuple[Column, ...]
    rows: tuple[tuple[Number, ...] | None, ...]  # None where the condition is impossible.


class Marginals(Numeric, frozen=True):
    rows: tuple[tuple[Column, tuple[Number, ...]], ...]

    @property
    def values(self) -> "dict[str, dict[str, sympy.Expr]]":
        return {column.name: Distribution((column,), row).values for column, row in self.rows}


class Assignment(Numeric, frozen=True):
    columns: tuple[Column, ...]
    ties: tuple[tuple[int, ...], ...]  # Each of the most probable, as the indices of its values.
    complete: bool
    number: Number

    @property
    def assignments(self) -> list[dict[str, str]]:
        return [
            {c.name: c.values[v] for c, v in zip(self.columns, t, strict=True)} for t in self.ties
        ]

    @property
    def value(self) -> "sympy.Expr":
        return to_sympy(self.number)


def keys(columns: Sequence[Column]) -> list[str]:
    """Each combination of values: `a`, or for several variables `a,true`."""
    return [",".join(values) for values in product(*(column.values for column in columns))]


def answer_expression(question: asks.Evaluate, context: Context) -> Answer:
    expression = question.expression
    if not isinstance(expression, syntax.Probability):
        number = evaluate(expression, context.model.symbols, lambda p: probability_of(p, context))
        return Probability(number, exact=context.exact)
    first = expression.events[0]
    if isinstance(first, syntax.Name) and context.model.names.is_pattern(first):
        from problog_lite.questions.queries import answer_pattern

        return answer_pattern(expression, context)
    if names := distribution_variables(expression, context):
        return _distribution(names, expression.givens, context)
    event = context.event(expression.events)
    conditioned = context.conditioned(names := tuple(event_variables(event)), expression.givens)
    notes = _unconnected(names, expression.givens, conditioned, context)
    return Probability(conditioned.probability(event), exact=context.exact, notes=notes)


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


def answer_listing(question: asks.Listing, context: Context) -> Answer:
    names = context.names(question.variables)
    if question.kind == "dist":
        return _distribution(names, question.givens, context)
    if question.kind == "cpt":
        return _conditional_table(names, question.givens, context)
    if not names:
        instead = "map A, B" if question.kind == "mpe" else "P(A)"
        require_every_atom(question.kind, f"Name the atoms, as in: {instead}", context)
    conditioned = context.conditioned(names, question.givens, whole=not names)
    if not (names or conditioned.variables):
        raise KBError("The model has no variables.")
    if question.kind != "marginals":
        return _assignment(names, conditioned)
    found = conditioned.marginals(conditioned.variables)
    rows = zip(
        _columns(conditioned.network, conditioned.variables),
        map(tuple, found.values()),
        strict=True,
    )
    return Marginals(tuple(rows), exact=context.exact)


def require_every_atom(word: str, advice: str, context: Context) -> None:
    """An answer about every variable would be wrong for a part of them."""
    if not context.model.is_finite:
        raise LimitError(
            f"`{word}` needs every atom of the program, and they cannot all be listed: they are "
            f"endless, or pass the limit of {limits.GROUND_ATOMS:,}. {advice}"
        )


def _distribution(names: Sequence[str], givens: Sequence[syntax.Given], context: Context) -> Answer:
    conditioned = context.conditioned(names, givens)
    columns = _listed_columns(conditioned.network, names)
    notes = _unconnected(names, givens, conditioned, context)
    return Distribution(
        columns, tuple(conditioned.posterior(names)), exact=context.exact, notes=notes
    )


def _conditional_table(
    names: tuple[str, ...], givens: Sequence[syntax.Given], context: Context
) -> Answer:
    """A bare name behind the bar is a column. Anything else there is evidence, as ever."""
    bare = [given for given in givens if isinstance(given, syntax.Name)]
    parents = context.names(bare)
    if twice := set(parents) & set(names):
        raise KBError(f"{min(twice)} stands on both sides of the bar.", bare[0].place)
    conditioned = context.conditioned(
        [*parents, *names], [given for given in givens if given not in bare]
    )
    columns = _listed_columns(conditioned.network, [*parents, *names])
    joint = conditioned.posterior([*parents, *names])
    width = prod(len(column.values) for column in columns[len(parents) :])
    rows = []
    for start in range(0, len(joint), width):
        total = sum(joint[start : start + width], ZERO)
        rows.append(tuple(each / total for each in joint[start : start + width]) if total else None)
    given, own = columns[: len(parents)], columns[len(parents) :]
    return ConditionalTable(own, given, tuple(rows), exact=context.exact)


def _assignment(names: Sequence[str], conditioned: ConditionedNetwork) -> Answer:
    from problog_lite.inference.elimination.mpe import most_probable

    if not names:
        settled = {*conditioned.observed, *(each.variable for each in conditioned.interventions)}
        names = [name for name in conditioned.variables if name not in settled]
    best = conditioned.explaining(most_probable, conditioned.network, names, conditioned.evidence)
    columns = _columns(conditioned.network, names)
    return Assignment(columns, best.assignments, best.complete, best.probability)


def _columns(network: Network, names: Sequence[str]) -> tuple[Column, ...]:
    return tuple(Column(name, network[name].values) for name in names)


def _listed_columns(network: Network, names: Sequence[str]) -> tuple[Column, ...]:
    if prod(len(network[name].values) for name in names) > limits.LISTED_ROWS:
        raise LimitError(f"This table would pass the limit of {limits.LISTED_ROWS:,} rows.")
    return _columns(network, names)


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
    if model.clauses and (conditioned.interventions or not model.is_finite):
        return ()
    if apart := _apart(model.whole([first, *others]), first, others):
        return (
            f"Nothing in the model connects {first} and {apart}, so it makes them independent.",
        )
    return ()


def _apart(network: Network, first: str, others: Sequence[str]) -> str | None:
    part = network.derived(_parts)
    return next((name for name in others if part[name] != part[first]), None)


def _parts(network: Network) -> dict[str, str]:
    """For each variable, the first of all those that arcs connect it to."""
    neighbours = {variable.name: list(variable.parents) for variable in network}
    for variable in network:
        for parent in variable.parents:
            neighbours[parent].append(variable.name)
    parts: dict[str, str] = {}
    for name in neighbours:
        if name not in parts:
            parts.update(dict.fromkeys(reachable([name], neighbours.__getitem__), name))
    return parts
