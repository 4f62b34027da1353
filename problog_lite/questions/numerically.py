"""`numerically I(X, Y | Z)`: independence by the numbers, whatever the arcs say."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import ZERO, Number
from problog_lite.graph.active_paths import Path
from problog_lite.graph.d_separation import separated
from problog_lite.language import asks, syntax
from problog_lite.language.spelling import condition_text
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork, Observation, with_event
from problog_lite.network.entries import symbols_in
from problog_lite.network.events import event_variables
from problog_lite.network.network import Network
from problog_lite.questions.answer import Answer
from problog_lite.questions.separation import Independence, disjoint_sets, selection_notes

Names = tuple[str, ...]

_BY_THE_NUMBERS = "This is decided by the numbers, since a `joint` has no arcs."


class CounterExample(Struct, frozen=True):
    """P(x | given) is `before`, and P(x | y, given) is `after`."""

    x: Names
    y: Names
    given: Names
    before: Number
    after: Number


class NumericIndependence(Answer, frozen=True):
    """True when the numbers make the sets independent."""

    view = "numerically"

    xs: Names
    ys: Names
    given: Names  # Variables, each standing for all of its values.
    fixed: Names  # Sentences, such as `~A`.
    separated: bool  # Whether the arcs alone guarantee it.
    counter_example: CounterExample | None = None
    symbols: Names = ()
    impossible_contexts: int = 0
    on_joint: bool = False  # If so, there are no arcs to compare the numbers with.

    def __bool__(self) -> bool:
        return self.counter_example is None


class JointIndependence(Independence, frozen=True, kw_only=True):
    """`I(...)` on a joint. `separated` is the verdict of the numbers, and there are no paths."""

    view = "numerically"

    test: NumericIndependence

    @property
    def _found(self) -> tuple[Path, ...]:
        return ()


def answer_numerically(question: asks.Numerically, context: Context) -> NumericIndependence:
    claim = question.claim
    bare = [each for each in claim.known if isinstance(each, syntax.Name)]
    sentences = [each for each in claim.known if not isinstance(each, syntax.Name)]
    sets = [context.names(group) for group in (claim.first, claim.second, bare)]
    return by_the_numbers(sets, sentences, context)


def by_the_numbers(
    sets: Sequence[Sequence[str]], sentences: Sequence[syntax.Sentence], context: Context
) -> NumericIndependence:
    """For the first set, the second and the given one, where these sentences hold."""
    xs, ys, given = (tuple(dict.fromkeys(group)) for group in sets)
    if imported := context.model.imported:
        given = imported.graph.with_selected(given)
    about = [event_variables(context.event([sentence])) for sentence in sentences]
    names = [*xs, *ys, *given, *(name for each in about for name in each)]
    network = context.model.network(names).above(names)
    context.model.require_defined(network, names)
    lone = [each[0] for each in about if len(each) == 1]
    graph = network.graph
    disjoint_sets(graph, xs, ys, [name for name in (*given, *lone) if name not in graph.selected])
    conditioned = _setting(network, sentences, context)
    pins_values = all(name in conditioned.observed for each in about for name in each)
    known = {*given, *conditioned.observed}.difference(xs, ys)
    is_separated = pins_values and separated(conditioned.network.graph, xs, ys, known)
    fixed = tuple(observation.text for observation in conditioned.observations)
    on_joint = bool(graph.joints_among(names))
    answer = NumericIndependence(xs, ys, given, fixed, is_separated, on_joint=on_joint)
    answer = replace(answer, notes=selection_notes(graph))
    if is_separated and not sentences:
        return answer
    if on_joint and not is_separated:
        answer = replace(answer, notes=(_BY_THE_NUMBERS,))
    return _tested(replace(answer, symbols=symbols_in(network)), conditioned)


def _setting(
    network: Network, sentences: Sequence[syntax.Sentence], context: Context
) -> ConditionedNetwork:
    """These sentences alone: neither `observe` nor the file's evidence plays a part."""
    observations = []
    for sentence in sentences:
        text = context.event_text(event := context.event([sentence]))
        network, conditions = with_event(network, event, text)
        observations.append(Observation(text, tuple(conditions), sentence.place))
    return ConditionedNetwork(network, (), tuple(observations))


def _tested(claim: NumericIndependence, conditioned: ConditionedNetwork) -> NumericIndependence:
    network, groups = conditioned.network, (claim.given, claim.xs, claim.ys)
    contexts, height, width = (prod(len(network[n].values) for n in group) for group in groups)
    if contexts * height * width > limits.LISTED_ROWS:
        raise LimitError(f"Their joint table would pass the limit of {limits.LISTED_ROWS:,} rows.")
    cells = iter(conditioned.posterior([name for group in groups for name in group]))
    impossible = 0
    for context in range(contexts):
        table = [list(islice(cells, width)) for _ in range(height)]
        impossible += not any(map(any, table))
        for row, column, before, after in _differences(table):
            given, x, y = map(_conditions, [network] * 3, groups, (context, row, column))
            example = CounterExample(x, y, (*given, *claim.fixed), before, after)
            return replace(claim, counter_example=example)
    return replace(claim, impossible_contexts=impossible)


def _differences(table: list[list[Number]]) -> Iterator[tuple[int, int, Number, Number]]:
    """Each row and column where P(row) and P(row | column) differ, with those two."""
    columns = [sum(column, ZERO) for column in zip(*table, strict=True)]
    if not (total := sum(columns, ZERO)):
        return
    for row, cells in enumerate(table):
        before = sum(cells, ZERO) / total
        for column, (cell, mass) in enumerate(zip(cells, columns, strict=True)):
            if mass and cell / mass != before:
                yield row, column, before, cell / mass


def _conditions(network: Network, names: Names, position: int) -> Names:
    values = next(islice(network.combinations(names), position, None))
    return tuple(map(condition_text, names, [network[name].values for name in names], values))
