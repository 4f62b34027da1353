"""`polytree`: whether the graph is singly connected, and if not, a loop."""

from msgspec.structs import replace

from problog_lite.graph.dag import Graph
from problog_lite.graph.skeleton import undirected_loop
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedTruth
from problog_lite.questions.graph_scope import NodeNames, before_selection_notes, every_arc
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line
from problog_lite.render.nodes import hidden_notes, path_math


class Polytree(Answer, frozen=True):
    graph: Graph
    loop: NodeNames  # It ends where it starts, and is empty for a polytree.

    def __bool__(self) -> bool:
        return not self.loop

    def blocks(self) -> list[Block]:
        if not self.loop:
            why = "at most one path joins any two nodes"
            return [line(f"Yes: the network is a polytree, since {why}.", tone="good")]
        why = "Ignoring the arrows, it has this loop:"
        return [
            line(f"No: the network is not a polytree. {why}", tone="bad"),
            line(path_math(self.graph, self.loop), indent=1),
            *self.footnote_lines(),
        ]

    def footnotes(self) -> tuple[str, ...]:
        return hidden_notes(self.graph, self.loop)

    def json_keys(self) -> Json:
        return {"kind": "polytree", "value": bool(self), "loop": list(self.loop)}

    def expected(self) -> Expected:
        return ExpectedTruth(bool(self))


def answer_polytree(context: Context) -> Polytree:
    graph = every_arc(context.model, "polytree")
    return replace(polytree(graph), caveats=before_selection_notes(graph))


def polytree(graph: Graph) -> Polytree:
    return Polytree(graph, tuple(undirected_loop(graph) or ()))


POLYTREE = QuestionKind(
    answer_polytree,
    {"polytree": Topic("whether the graph is a polytree", "polytree")},
    uses_evidence=False,
)
