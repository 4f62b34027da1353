"""`equivalent FILE`: whether two graphs are Markov equivalent, and if not, a difference."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from problog_lite.errors import KBError
from problog_lite.graph.dag import Graph
from problog_lite.graph.skeleton import extra_adjacency, extra_v_structure
from problog_lite.language.syntax import Cell
from problog_lite.model.context import Context
from problog_lite.model.loading import read_file
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedTruth
from problog_lite.questions.graph_scope import NodeNames, every_arc, selection_notes
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line
from problog_lite.render.nodes import path_math


class Difference(Struct, frozen=True):
    kind: Literal["variable", "adjacency", "v-structure"]
    nodes: NodeNames
    in_first: bool  # Which of the two graphs has it.


class Equivalence(Answer, frozen=True):
    graph: Graph
    other: Graph
    difference: Difference | None

    def __bool__(self) -> bool:
        return self.difference is None

    def blocks(self) -> list[Block]:
        if (difference := self.difference) is None:
            why = "They have the same adjacencies and v-structures."
            return [line(f"Yes: the networks are Markov equivalent. {why}", tone="good")]
        owner = "this network" if difference.in_first else "the other network"
        feature = f"has the {difference.kind} "
        if difference.kind == "adjacency":
            feature = "joins these two, in either direction: "
        nodes = path_math(self.graph if difference.in_first else self.other, difference.nodes)
        return [
            line("No: the networks are not Markov equivalent.", tone="bad"),
            line(f"Only {owner} {feature}", nodes, indent=1),
        ]

    def json_keys(self) -> Json:
        found = self.difference
        difference = found and asdict(found) | {"nodes": list(found.nodes)}
        return {"kind": "equivalence", "value": bool(self), "difference": difference}

    def expected(self) -> Expected:
        return ExpectedTruth(bool(self))


def answer_equivalent(context: Context, file: Cell) -> Equivalence:
    other = read_file(file.text, context.folder).model
    graph = every_arc(context.model, "equivalent")
    try:
        other_graph = every_arc(other, "equivalent")
    except KBError as error:
        raise KBError(f"In {file.text}: {error.message}", error.place, error.hint) from None
    return replace(equivalent(graph, other_graph), caveats=selection_notes(graph))


def equivalent(graph: Graph, other: Graph) -> Equivalence:
    """By Verma and Pearl's theorem: the same adjacencies, and the same v-structures."""
    if difference := _other_variable(graph, other):
        return Equivalence(graph, other, difference)
    is_alike = set(graph.selected) == set(other.selected) and graph.hidden == other.hidden
    difference = _other_arcs(graph, other) if is_alike else None
    if is_alike and difference is None:
        return Equivalence(graph, other, None)
    # Selection and hidden nodes can each make different graphs agree.
    special = {"selected": graph.selected + other.selected, "hidden": graph.hidden | other.hidden}
    for kind, nodes in special.items():
        if nodes:
            raise KBError(
                f"Equivalence cannot be decided: the networks differ, but with {kind} nodes such "
                f"as {min(nodes)} they might still state the same independencies."
            )
    return Equivalence(graph, other, difference)


def _other_variable(graph: Graph, other: Graph) -> Difference | None:
    lone = min(set(graph.named).symmetric_difference(other.named), default=None)
    return None if lone is None else Difference("variable", (lone,), lone in graph.named)


def _other_arcs(graph: Graph, other: Graph) -> Difference | None:
    if nodes := extra_adjacency(graph, other) or extra_adjacency(other, graph):
        return Difference("adjacency", nodes, nodes[0] in graph.parents[nodes[1]])
    for first, second in ((graph, other), (other, graph)):
        if collider := extra_v_structure(first, second):
            return Difference("v-structure", collider, first is graph)
    return None


EQUIVALENT = QuestionKind(
    answer_equivalent,
    {"equivalent": Topic("compare with another graph", 'equivalent "burglary"')},
    uses_evidence=False,
)
