"""The paths of a d-separation proof, and what each node on them does."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from problog_lite.graph.dag import Graph
from problog_lite.graph.simple_paths import ActiveTrails, simple_paths

Connection: TypeAlias = Literal["diverging", "linear", "converging"]
Numbering: TypeAlias = Literal["nilsson", "russell-norvig"]

RULES: Mapping[Numbering, Mapping[Connection, int]] = {
    "nilsson": {"diverging": 1, "linear": 2, "converging": 3},
    "russell-norvig": {"linear": 1, "diverging": 2, "converging": 3},
}
_CONNECTIONS: Sequence[Connection] = (
    "diverging",
    "linear",
    "converging",
)  # By arrows into the node.


class Junction(Struct, frozen=True, gc=False):
    """A node inside a path, and the rule that decides whether it blocks."""

    node: str
    rule: int
    junction: Connection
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
    observed, openers = set(given), graph.nearest_descendants(given)
    for nodes in simple_paths(ActiveTrails(graph, observed, openers), xs, ys):
        yield _judged(graph, nodes, observed, openers, RULES[numbering])
    every_trail = ActiveTrails(graph, observed=(), open_colliders=graph.parents)
    for nodes in simple_paths(every_trail, xs, ys):
        if not (path := _judged(graph, nodes, observed, openers, RULES[numbering])).is_open:
            yield path


def _judged(
    graph: Graph,
    nodes: tuple[str, ...],
    given: Container[str],
    openers: Mapping[str, str],
    rules: Mapping[Connection, int],
) -> Path:
    junctions = []
    for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
        parents = graph.parents[node]
        connection = _CONNECTIONS[(before in parents) + (after in parents)]
        opener = openers.get(node) if connection == "converging" else None
        blocks = opener is None if connection == "converging" else node in given
        junctions.append(Junction(node, rules[connection], connection, blocks, opener))
    return Path(nodes, tuple(junctions), tuple(each for each in junctions if each.blocks))
