"""Questions that the arcs alone answer. Every set of names in an answer is sorted."""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import prod
from typing import Literal

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.graph.dag import Graph
from problog_lite.graph.moral_graph import markov_blanket, minimal_separators
from problog_lite.graph.skeleton import extra_adjacency, extra_v_structure, undirected_loop
from problog_lite.questions.answer import Answer
from problog_lite.questions.separation import disjoint_sets, observable

Names = tuple[str, ...]


class Structure(Answer, frozen=True):
    view = "structure"

    graph: Graph


class Blanket(Structure, frozen=True):
    name: str
    members: Names
    parents: Names
    children: Names
    coparents: Names
    linked: Names  # The members that are there only because hidden nodes cannot be.


class Separators(Structure, frozen=True):
    """`sets` is `()` when none exists, and `((),)` when the empty set separates."""

    xs: Names
    ys: Names
    sets: tuple[Names, ...]
    complete: bool


class Statement(Struct, frozen=True):
    """I(name, others | given)."""

    name: str
    others: Names
    given: Names


class Independencies(Structure, frozen=True):
    statements: tuple[Statement, ...]
    complete: bool


class Polytree(Structure, frozen=True):
    loop: Names  # It ends where it starts, and is empty for a polytree.

    def __bool__(self) -> bool:
        return not self.loop


class Difference(Struct, frozen=True):
    kind: Literal["variable", "adjacency", "v-structure"]
    nodes: Names
    in_first: bool  # Which of the two graphs has it.


class Equivalence(Structure, frozen=True):
    other: Graph
    difference: Difference | None

    def __bool__(self) -> bool:
        return self.difference is None


class Factorization(Structure, frozen=True):
    factors: tuple[tuple[str, Names], ...]  # Each node with its parents, parents first.


class Parameters(Structure, frozen=True):
    value: int
    joint: int
    counts: Mapping[str, int]
    sizes: Mapping[str, int]


def blanket(graph: Graph, name: str) -> Blanket:
    graph.refuse_joints(node for node in graph.joints if name in graph.children[node])
    members = markov_blanket(graph, observable(graph, name), graph.named)
    parents = members.intersection(graph.parents[name])
    children = members.intersection(graph.children[name])
    given_children = children.union(set(graph.selected).intersection(graph.children[name]))
    coparents = members & {parent for child in given_children for parent in graph.parents[child]}
    linked = members - parents - children - coparents
    return Blanket(graph, name, *map(_sorted, (members, parents, children, coparents, linked)))


def separators(graph: Graph, xs: Iterable[str], ys: Iterable[str]) -> Separators:
    xs, ys = disjoint_sets(graph, xs, ys)
    graph.refuse_joints(graph.joints_among([*xs, *ys]))
    found = list(islice(minimal_separators(graph, xs, ys), limits.LISTED_SETS + 1))
    sets = sorted(map(_sorted, found[: limits.LISTED_SETS]), key=lambda names: (len(names), names))
    return Separators(graph, xs, ys, tuple(sets), len(found) <= limits.LISTED_SETS)


def independencies(graph: Graph) -> Independencies:
    """Each variable is independent of its other non-descendants, given its parents.

    A hidden parent cannot be given, so the variable's blanket among those non-descendants is.
    The same goes with a selected node, since giving it may open a path.
    """
    named = [name for name in graph.named if name not in graph.selected]
    statements = []
    for name in named[: limits.LISTED_SETS]:
        above = set(named) - graph.descendants([name])
        given = set(graph.parents[name])
        if graph.selected or not graph.hidden.isdisjoint(given):
            given = markov_blanket(graph, name, above)
        if others := above - given:
            statements.append(Statement(name, _sorted(others), _sorted(graph.with_selected(given))))
    return Independencies(graph, tuple(statements), len(named) <= limits.LISTED_SETS)


def polytree(graph: Graph) -> Polytree:
    return Polytree(graph, tuple(undirected_loop(graph) or ()))


def equivalent(graph: Graph, other: Graph) -> Equivalence:
    """By Verma and Pearl's theorem: the same adjacencies, and the same v-structures."""
    difference = _other_variable(graph, other)
    if difference is None and (graph.selected or other.selected):
        _require_same_selection(graph, other)
    if difference is None and graph.hidden == other.hidden:
        difference = _other_arcs(graph, other)
    elif difference is None:
        raise _hidden_nodes_differ(graph, other)
    if difference and difference.kind != "variable" and graph.hidden:
        raise _hidden_nodes_differ(graph, other)
    return Equivalence(graph, other, difference)


def factorize(graph: Graph) -> Factorization:
    return Factorization(graph, tuple((node, tuple(graph.parents[node])) for node in graph.order))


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


def _require_same_selection(graph: Graph, other: Graph) -> None:
    """Selection can make different graphs agree, and Markov equivalent ones agree under it."""
    is_alike = set(graph.selected) == set(other.selected) and graph.hidden == other.hidden
    if not is_alike or _other_arcs(graph, other):
        raise KBError(
            "Equivalence cannot be decided: the networks differ, but with selected nodes such as "
            f"{min(graph.selected + other.selected)} they might still state the same "
            "independencies."
        )


def _hidden_nodes_differ(graph: Graph, other: Graph) -> KBError:
    return KBError(
        "Equivalence cannot be decided: the networks differ, but with hidden nodes such as "
        f"{min(graph.hidden | other.hidden)} they might still state the same independencies."
    )


def _sorted(names: Iterable[str]) -> Names:
    return tuple(sorted(names))
