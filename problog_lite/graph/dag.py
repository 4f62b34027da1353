"""Directed acyclic graphs: the arcs of a network without its numbers, and searches over arcs."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from problog_lite.errors import KBError, Position

_Node = TypeVar("_Node")

_SPELLED_ORDER = 12


class Graph:
    """A directed acyclic graph. `parents[child][parent]` is the place that made that arc."""

    def __init__(
        self,
        parents: Mapping[str, Mapping[str, Position | None]],
        hidden: Iterable[str] = (),
        *,
        latent: Iterable[str] = (),
        selected: Iterable[str] = (),
        joints: Iterable[str] = (),
    ) -> None:
        self.parents = parents
        self.latent = frozenset(latent)  # The hidden nodes that the model's author named.
        self.selected = tuple(selected)  # These are given in every question.
        self.joints = tuple(joints)  # Each is the one parent of the variables of a `joint`.
        # Also choices, cycles and hidden common causes: they lie on paths, but cannot be observed.
        self.hidden = self.latent.union(hidden, self.joints)

    @cached_property
    def children(self) -> Mapping[str, Sequence[str]]:
        return _children(self.parents)

    @cached_property
    def order(self) -> Sequence[str]:
        """Parents before children, and otherwise as written."""
        return topological_order(self.parents, self.parents.__getitem__)

    @property
    def named(self) -> list[str]:
        return [node for node in self.parents if node not in self.hidden]

    def ancestors(self, nodes: Iterable[str]) -> set[str]:
        """The nodes themselves, and everything above them."""
        return reachable(nodes, self.parents.__getitem__)

    def descendants(self, nodes: Iterable[str]) -> set[str]:
        """The nodes themselves, and everything below them."""
        return reachable(nodes, self.children.__getitem__)

    def adjacent(self, one: str, other: str) -> bool:
        return one in self.parents[other] or other in self.parents[one]

    def arcs_along(self, path: Iterable[str]) -> list[tuple[str, str]]:
        """Each step of a path as its parent and its child."""
        return [(a, b) if a in self.parents[b] else (b, a) for a, b in pairwise(path)]

    def nearest_descendants(self, among: Iterable[str]) -> dict[str, str]:
        """For each of these nodes and of their ancestors, the nearest of them at or below it."""
        nearest = {node: node for node in among}
        waiting = list(nearest)
        for node in waiting:
            for parent in self.parents[node]:
                if parent not in nearest:
                    nearest[parent] = nearest[node]
                    waiting.append(parent)
        return nearest

    def with_selected(self, given: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*given, *self.selected]))

    def joints_among(self, nodes: Iterable[str]) -> list[str]:
        """The joints that join two ancestors of these nodes. No other can lie on an open path."""
        above = self.ancestors(nodes) if self.joints else set()
        return [joint for joint in self.joints if len(above.intersection(self.children[joint])) > 1]

    def without_joints(self) -> "Graph":
        """Only the arcs that were written."""
        parents = {
            child: {parent: place for parent, place in arcs.items() if parent not in self.joints}
            for child, arcs in self.parents.items()
            if child not in self.joints
        }
        hidden = self.hidden.difference(self.joints)
        return Graph(parents, hidden, latent=self.latent, selected=self.selected)

    def refuse_joints(self, joints: Iterable[str] | None = None) -> None:
        """For what needs the arcs within these joints, or by default within any."""
        for joint in self.joints if joints is None else joints:
            members = sorted(self.children[joint])
            skipped = self.hidden.union(members)
            order = [*members, *(node for node in self.order if node not in skipped)]
            shown = order if len(order) <= _SPELLED_ORDER else [*order[:_SPELLED_ORDER], "..."]
            raise KBError(
                f"This needs the arcs among {', '.join(members)}, but "
                "their `joint` gives only numbers, which many networks fit. "
                f"`rebuild {', '.join(shown)}` writes the network for that order of the "
                "variables, to use in its place. I(...) works on the joint itself."
            )


def reachable(
    starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]
) -> set[_Node]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        for node in neighbours(waiting.pop()):
            if node not in seen:
                seen.add(node)
                waiting.append(node)
    return seen


def connected_components(
    nodes: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]
) -> list[set[_Node]]:
    components: list[set[_Node]] = []
    seen: set[_Node] = set()
    for node in nodes:
        if node not in seen:
            components.append(reachable([node], neighbours))
            seen |= components[-1]
    return components


def topological_order(
    nodes: Iterable[_Node], parents: Callable[[_Node], Iterable[_Node]]
) -> list[_Node]:
    """The nodes and their ancestors in depth-first order, each after its parents if it can be."""
    order: list[_Node] = []
    seen: set[_Node] = set()
    path: list[_Node] = []
    unvisited = [iter(nodes)]
    while unvisited:
        for node in unvisited[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                unvisited.append(iter(parents(node)))
                break
        else:
            unvisited.pop()
            if path:
                order.append(path.pop())
    return order


def topological_generations(parents: Mapping[_Node, Iterable[_Node]]) -> list[list[_Node]]:
    """The roots, then the nodes whose parents are all roots, and so on, each in the order given.

    >>> topological_generations({"A": [], "B": [], "C": ["A", "D"], "D": ["B"]})
    [['A', 'B'], ['D'], ['C']]
    """
    depth: dict[_Node, int] = {}
    for node in topological_order(parents, parents.__getitem__):
        depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    generations: list[list[_Node]] = [[] for _ in set(depth.values())]
    for node in parents:
        generations[depth[node]].append(node)
    return generations


def cycles(parents: Mapping[str, Collection[str]]) -> list[list[str]]:
    """The strongly connected components that hold a cycle, by Kosaraju's algorithm.

    They and their nodes come in the order of `parents`.

    >>> cycles({"a": ["c"], "b": ["b"], "c": ["a", "b"], "d": ["c"]})
    [['a', 'c'], ['b']]
    """
    order = topological_order(parents, parents.__getitem__)
    placed: set[str] = set()
    for node in order:
        if not placed.issuperset(parents[node]):
            break
        placed.add(node)
    else:
        return []
    children = _children(parents)
    leaders: dict[str, str] = {}
    for leader in reversed(order):
        if leader not in leaders:
            below = reachable([leader], lambda n: [c for c in children[n] if c not in leaders])
            leaders.update(dict.fromkeys(below, leader))
    components: dict[str, list[str]] = {}
    for node in parents:
        components.setdefault(leaders[node], []).append(node)
    return [each for each in components.values() if len(each) > 1 or each[0] in parents[each[0]]]


def shortest_route(
    start: str, goal: str, neighbours: Callable[[str], Iterable[str]]
) -> list[str] | None:
    """A route of at least one step, with both its ends. It is a cycle if `goal` is `start`."""
    came_from: dict[str, str] = {}
    waiting = deque([start])
    while waiting and goal not in came_from:
        node = waiting.popleft()
        for neighbour in neighbours(node):
            if neighbour not in came_from:
                came_from[neighbour] = node
                waiting.append(neighbour)
    if goal not in came_from:
        return None
    route = [goal, came_from[goal]]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return route[::-1]


def _children(parents: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    children: dict[str, list[str]] = {node: [] for node in parents}
    for child, above in parents.items():
        for parent in above:
            children[parent].append(child)
    return children
