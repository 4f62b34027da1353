"""`factorize`: the joint distribution as a product, by the chain rule for Bayesian networks."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from problog_lite.graph.dag import Graph
from problog_lite.language.spelling import probability_text
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedFactors, Unmarkable
from problog_lite.questions.graph_scope import NodeNames, before_selection_notes, every_arc
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, Identifier, Math, SumOver, line, math
from problog_lite.render.nodes import hidden_notes, names_text, node_text
from problog_lite.render.parts import part_text

_LINE_WIDTH = 80


class Factorization(Answer, frozen=True):
    graph: Graph
    factors: tuple[tuple[str, NodeNames], ...]  # Each node with its parents, parents first.

    def blocks(self) -> list[Block]:
        if not self.factors:
            return [line("There are no variables.")]
        graph, shown = self.graph, list[Block]()
        parts: list[str | SumOver | Math] = [factor_math(graph, graph.named, ()), " = "]
        if hidden := [node for node in graph.order if node in graph.hidden]:
            parts.append(SumOver((names_text(graph, hidden),)))
        indent, width = 0, len(part_text(math(*parts)))
        for position, (node, parents) in enumerate(self.factors):
            factor = factor_math(graph, [node], parents)
            if position and width + len(part_text(factor)) > _LINE_WIDTH:
                shown.append(line(math(*parts), indent=indent))
                parts, indent, width = ["× "], 2, 6
            elif position:
                parts.append(" ")
            parts.append(factor)
            width += len(part_text(factor)) + 1
        return [*shown, line(math(*parts), indent=indent), *self.footnote_lines()]

    def footnotes(self) -> tuple[str, ...]:
        return hidden_notes(self.graph, self.graph.order)

    def json_keys(self) -> Json:
        text = partial(node_text, self.graph)
        texts = [probability_text(text(node), map(text, above)) for node, above in self.factors]
        return {
            "kind": "factorization",
            "value": " * ".join(texts),
            "factors": [{"variable": node, "parents": [*above]} for node, above in self.factors],
            "hidden": sorted(self.graph.hidden),
        }

    def expected(self) -> Expected:
        if self.graph.hidden:
            return Unmarkable("With hidden nodes in the model, `factorize`")
        return ExpectedFactors(self.factors)


def answer_factorize(context: Context) -> Factorization:
    graph = every_arc(context.model, "factorize")
    return replace(factorize(graph), caveats=before_selection_notes(graph))


def factorize(graph: Graph) -> Factorization:
    return Factorization(graph, tuple((node, tuple(graph.parents[node])) for node in graph.order))


def factor_math(graph: Graph, nodes: Sequence[str], parents: Sequence[str]) -> Math:
    given = (" | ", Identifier(names_text(graph, parents))) if parents else ()
    return math("P(", Identifier(names_text(graph, nodes)), *given, ")")


FACTORIZE = QuestionKind(
    answer_factorize,
    {"factorize": Topic("the joint as a product", "factorize")},
    uses_evidence=False,
)
