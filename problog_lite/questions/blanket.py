"""`blanket X`: the Markov blanket of a variable, and the role of each member."""

from msgspec.structs import replace

from problog_lite.graph.dag import Graph
from problog_lite.graph.moral_graph import markov_blanket
from problog_lite.language.syntax import Name
from problog_lite.model.context import Context
from problog_lite.questions.answer import Answer, Json
from problog_lite.questions.expected import Expected, ExpectedSet
from problog_lite.questions.graph_scope import (
    NodeNames,
    observable,
    require_finite,
    selection_notes,
    sorted_names,
    whole_graph,
)
from problog_lite.questions.kind import QuestionKind, Topic
from problog_lite.render.document import Block, line
from problog_lite.render.nodes import names_text, node_text, set_text


class Blanket(Answer, frozen=True):
    graph: Graph
    name: str
    members: NodeNames
    parents: NodeNames
    children: NodeNames
    coparents: NodeNames
    linked: NodeNames  # The members that are there only because hidden nodes cannot be.

    def blocks(self) -> list[Block]:
        name, members = node_text(self.graph, self.name), set_text(self.graph, self.members)
        roles = {
            "parents": self.parents,
            "children": self.children,
            "co-parents (its children's other parents)": self.coparents,
            "linked to it through hidden nodes": self.linked,
        }
        shown: list[Block] = [line(f"The Markov blanket of {name} is {members}.")]
        for role, nodes in roles.items():
            if nodes:
                shown.append(line(f"{role}: {names_text(self.graph, nodes)}", indent=1))
        return shown

    def json_keys(self) -> Json:
        return {"kind": "set", "members": list(self.members)}

    def expected(self) -> Expected:
        return ExpectedSet(self.members)


def answer_blanket(context: Context, variable: Name) -> Blanket:
    [name] = context.names([variable])
    require_finite(context.model, f"The blanket of {name} needs all its children")
    graph = whole_graph(context.model, [name])
    return replace(blanket(graph, name), caveats=selection_notes(graph))


def blanket(graph: Graph, name: str) -> Blanket:
    graph.refuse_joints(node for node in graph.joints if name in graph.children[node])
    members = markov_blanket(graph, observable(graph, name), graph.named)
    parents = members.intersection(graph.parents[name])
    children = members.intersection(graph.children[name])
    given_children = children.union(set(graph.selected).intersection(graph.children[name]))
    coparents = members & {parent for child in given_children for parent in graph.parents[child]}
    linked = members - parents - children - coparents
    return Blanket(graph, name, *map(sorted_names, (members, parents, children, coparents, linked)))


BLANKET = QuestionKind(
    answer_blanket, {"blanket": Topic("a Markov blanket", "blanket Burglary")}, uses_evidence=False
)
