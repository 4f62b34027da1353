"""The paths of a d-separation proof, and what each node on them does."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.graph.d_separation import given_descendants
from problog_lite.graph.dag import Graph
from problog_lite.graph.simple_paths import Traffic, routes

Shape: TypeAlias = Literal["diverging", "linear", "converging"]
Numbering: TypeAlias = Literal["nilsson", "russell-norvig"]

RULES: Mapping[Numbering, Mapping[Shape, int]] = {
    "nilsson": {"diverging": 1, "linear": 2, "converging": 3},
    "russell-norvig": {"linear": 1, "diverging": 2, "converging": 3},
}
_SHAPES: Sequence[Shape] = ("diverging", "linear", "converging")  # By arrows into the node.


class Junction(Struct, frozen=True, gc=False):
    """A node inside a path, and the rule that decides whether it blocks."""

    node: str
    rule: int
    junction: Shape
    blocks: bool
    opened_by: str | None = None  # At an open collider: itself, or its nearest given descendant.


class Path(Struct, frozen=True):
    nodes: tuple[str, ...]
    junctions: tuple[Junction, ...]  # One for each node but the two ends.
    blocked_by: tuple[Junction, ...]

    @property
    def is_open(self) -> bool:
        return not self.blocked_by


def paths(
    graph: Graph, xs: Sequence[str], ys: Sequence[str], given: Sequence[str], numbering: Numbering
) -> Iterator[Path]:
    """The open paths, shortest first, and then the blocked ones, shortest first."""
    observed, openers = set(given), given_descendants(graph, given)
    for nodes in routes(Traffic(graph, observed, openers), xs, ys):
        yield _judged(graph, nodes, observed, openers, RULES[numbering])
    for nodes in routes(Traffic(graph, (), graph.parents), xs, ys):
        if not (path := _judged(graph, nodes, observed, openers, RULES[numbering])).is_open:
            yield path


def arcs_along(graph: Graph, nodes: Sequence[str]) -> list[tuple[str, str]]:
    """Each step of a path as its parent and its child."""
    return [(a, b) if a in graph.parents[b] else (b, a) for a, b in pairwise(nodes)]


def _judged(
    graph: Graph,
    nodes: tuple[str, ...],
    given: Container[str],
    openers: Mapping[str, str],
    rules: Mapping[Shape, int],
) -> Path:
    junctions = []
    for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
        parents = graph.parents[node]
        shape = _SHAPES[(before in parents) + (after in parents)]
        opener = openers.get(node) if shape == "converging" else None
        blocks = opener is None if shape == "converging" else node in given
        junctions.append(Junction(node, rules[shape], shape, blocks, opener))
    return Path(nodes, tuple(junctions), tuple(each for each in junctions if each.blocks))
