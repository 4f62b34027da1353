"""`numerically I(X, Y | Z)`: independence by the numbers, whatever the arcs say."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.exact.numbers import ZERO, Number, exact_text
from problog_lite.graph.d_separation import d_separated
from problog_lite.language import asks, syntax
from problog_lite.language.spelling import condition_text, probability_text
from problog_lite.model.context import Context
from problog_lite.model.evidence import ConditionedNetwork, Observation, with_event
from problog_lite.network.events import event_variables
from problog_lite.network.network import Network
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedTruth
from problog_lite.questions.graph_scope import NodeNames, disjoint_sets, selection_notes
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, Value, line, math

_BY_THE_NUMBERS = "This is decided by the numbers, since a `joint` has no arcs."


class CounterExample(Struct, frozen=True):
    """P(x | given) is `before`, and P(x | y, given) is `after`."""

    x: NodeNames
    y: NodeNames
    given: NodeNames
    before: Number
    after: Number

    def sides(self) -> list[tuple[str, Number]]:
        subject = ", ".join(self.x)
        return [
            (probability_text(subject, self.given), self.before),
            (probability_text(subject, (*self.y, *self.given)), self.after),
        ]


class NumericIndependence(Answer, frozen=True):
    """True when the numbers make the sets independent."""

    xs: NodeNames
    ys: NodeNames
    given: NodeNames  # Variables, each standing for all of its values.
    fixed: NodeNames  # Sentences, such as `~A`.
    separated: bool  # Whether the arcs alone guarantee it.
    counter_example: CounterExample | None = None
    symbols: NodeNames = ()
    impossible_contexts: int = 0
    on_joint: bool = False  # If so, there are no arcs to compare the numbers with.

    def __bool__(self) -> bool:
        return self.counter_example is None

    def blocks(self) -> list[Block]:
        pair = f"{_side_text(self.xs)} and {_side_text(self.ys)}"
        known = ", ".join((*self.given, *self.fixed))
        given = f" given {{{known}}}" if known else ""
        symbols = ", ".join(self.symbols)
        if example := self.counter_example:
            shown: list[Block] = [line(f"No: {pair} are dependent{given}.", tone="bad")]
            shown += [line(math(f"{text} = ", Value(p)), indent=1) for text, p in example.sides()]
            if symbols:
                shown.append(
                    line(f"Particular values of {symbols} may still make them independent.")
                )
            return shown
        shown = [line(f"Yes: {pair} are independent{given}.", tone="good")]
        if self.separated:
            return [*shown, line("They are d-separated, so this holds whatever the numbers are.")]
        if not self.on_joint:
            shown.append(line("The numbers make it so. The graph alone does not guarantee it."))
        if symbols:
            shown.append(line(f"It holds identically, for every value of {symbols}."))
        if number := self.impossible_contexts:
            shown.append(line(f"Contexts of probability 0 do not count: {number:,} here."))
        return shown

    def json_keys(self) -> Json:
        example = self.counter_example
        return {
            "kind": "numeric_independence",
            "independent": bool(self),
            "separated": self.separated,
            "counter_example": example and {text: exact_text(p) for text, p in example.sides()},
            "symbols": [*self.symbols],
        }

    def expected(self) -> Expected:
        return ExpectedTruth(bool(self), is_independence=True)


def answer_numerically(context: Context, claim: asks.Independence) -> NumericIndependence:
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
    conditioned = _conditioned_on(network, sentences, context)
    pins_values = all(name in conditioned.observed for each in about for name in each)
    known = {*given, *conditioned.observed}.difference(xs, ys)
    is_separated = pins_values and d_separated(conditioned.network.graph, xs, ys, known)
    fixed = tuple(observation.text for observation in conditioned.observations)
    on_joint = bool(graph.joints_among(names))
    answer = NumericIndependence(xs, ys, given, fixed, is_separated, on_joint=on_joint)
    answer = replace(answer, caveats=selection_notes(graph))
    if is_separated and not sentences:
        return answer
    if on_joint and not is_separated:
        answer = replace(answer, caveats=(_BY_THE_NUMBERS,))
    return _tested(replace(answer, symbols=network.symbols), conditioned)


def _conditioned_on(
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
            given, x, y = map(partial(_conditions, network), groups, (context, row, column))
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


def _conditions(network: Network, names: NodeNames, position: int) -> NodeNames:
    values = next(islice(network.combinations(names), position, None))
    return tuple(map(condition_text, names, [network[name].values for name in names], values))


def _side_text(names: NodeNames) -> str:
    return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"


NUMERICALLY = QuestionKind(
    answer_numerically,
    {"numerically": Topic("independence in the numbers", "numerically I(JohnCalls, MaryCalls)")},
    uses_evidence=False,
)
