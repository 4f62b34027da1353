"""`parameters`: how many free numbers the tables hold, against the full joint distribution."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from math import prod

from msgspec.structs import replace

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.exact.numbers import integer_text
from problog_lite.graph.dag import Graph
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedCount
from problog_lite.questions.factorize import factor_math
from problog_lite.questions.graph_scope import before_selection_notes, every_arc
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, Grid, Inline, Value, line, math
from problog_lite.render.nodes import hidden_notes
from problog_lite.wording import counted


class Parameters(Answer, frozen=True):
    graph: Graph
    value: int
    joint: int
    counts: Mapping[str, int]
    sizes: Mapping[str, int]

    def blocks(self) -> list[Block]:
        total, joint = Value(Fraction(self.value)), Value(Fraction(self.joint))
        noun = " parameter" if self.value == 1 else " parameters"
        rows = tuple(map(self._row, islice(self.counts, limits.LISTED_SETS)))
        shown: list[Block] = [
            line(total, f"{noun}, against ", joint, " for the full joint distribution."),
            Grid(rows, ("table", "rows × free entries", "parameters"), indent=1),
        ]
        if rest := len(self.counts) - len(rows):
            shown.append(line(f"... and {counted(rest, 'more table')}", indent=1, tone="faint"))
        return shown + self.footnote_lines()

    def footnotes(self) -> tuple[str, ...]:
        if not self.graph.hidden:
            return ()
        meanings = hidden_notes(self.graph, self.counts)
        return ("Every node counts as a full table, hidden nodes included.", *meanings)

    def json_keys(self) -> Json:
        counts = {node: integer_text(number) for node, number in self.counts.items()}
        value, joint = integer_text(self.value), integer_text(self.joint)
        return {"kind": "count", "value": value, "joint": joint, "counts": counts}

    def expected(self) -> Expected:
        return ExpectedCount(self.value)

    def _row(self, node: str) -> tuple[Inline, ...]:
        parents = tuple(self.graph.parents[node])
        sizes = [str(self.sizes[parent]) for parent in parents]
        working = " × ".join([*sizes, f"({self.sizes[node]} - 1)"]) if len(sizes) < 10 else ""
        table = factor_math(self.graph, [node], parents)
        return table, math(working), Value(Fraction(self.counts[node]))


def answer_parameters(context: Context) -> Parameters:
    graph = every_arc(context.model, "parameters")
    sizes = {variable.name: len(variable.values) for variable in context.model.whole()}
    return replace(parameters(graph, sizes), caveats=before_selection_notes(graph))


def parameters(graph: Graph, sizes: Mapping[str, int]) -> Parameters:
    """The free numbers in a full table for each node, where `sizes` counts each node's values."""
    for node in graph.parents:
        if node not in sizes:
            raise KBError(f"The parameters cannot be counted: {node} has no table of its own.")
    counts = {
        node: (sizes[node] - 1) * prod(sizes[parent] for parent in parents)
        for node, parents in graph.parents.items()
    }
    joint = prod(sizes[name] for name in graph.named) - 1
    return Parameters(graph, sum(counts.values()), joint, counts, sizes)


PARAMETERS = QuestionKind(
    answer_parameters,
    {"parameters": Topic("how many numbers the model needs", "parameters")},
    uses_evidence=False,
)
