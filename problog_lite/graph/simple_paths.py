"""Simple paths between two sets of nodes, shortest first, with polynomial delay.

This is Yen's method. Each path found splits the paths still to come by the node at which they
leave it. A branch waits under a lower bound on its length and is searched only when that bound
comes up, so that a path of 10,000 nodes does not cost 10,000 searches.
"""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from problog_lite.graph.dag import Graph

Visit = tuple[str, bool]  # A node, and whether the path came to it along an arrow into it.


class Traffic(NamedTuple):
    """Which junctions a path may take."""

    graph: Graph
    closed: Container[str]  # The nodes that stop a chain or a fork.
    colliders: Container[str]  # The nodes at which two arrows may meet.

    def onward(self, visit: Visit) -> list[Visit]:
        node, pointed_at = visit
        passes = node not in self.closed
        may_rise = node in self.colliders if pointed_at else passes
        up = [(parent, False) for parent in self.graph.parents[node]] if may_rise else []
        return up + [(child, True) for child in self.graph.children[node]] if passes else up

    def backward(self, visit: Visit) -> list[Visit]:
        """The visits from which this one is a step onward."""
        node, pointed_at = visit
        if pointed_at:
            above = [parent for parent in self.graph.parents[node] if parent not in self.closed]
            return [(parent, way) for parent in above for way in (False, True)]
        below = self.graph.children[node]
        chains = [(child, False) for child in below if child not in self.closed]
        return chains + [(child, True) for child in below if child in self.colliders]


class _Branch(NamedTuple):
    """The paths that begin with the first `shared` visits of `trunk`, then go to one of `exits`."""

    trunk: Sequence[Visit]
    position: Mapping[str, int]
    shared: int
    exits: Sequence[Visit]

    def has_used(self, node: str) -> bool:
        return self.position.get(node, self.shared) < self.shared


def routes(traffic: Traffic, xs: Sequence[str], ys: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Every simple path from a node of `xs` to a node of `ys` that the traffic allows."""
    distance = _distances(traffic, ys)
    waiting: list[tuple[int, bool, int, _Branch, list[Visit]]] = []
    tickets = count()

    def wait(branch: _Branch) -> None:
        if bounds := [distance[visit] for visit in branch.exits if visit in distance]:
            heappush(waiting, (branch.shared + 1 + min(bounds), True, next(tickets), branch, []))

    wait(_Branch((), {}, 0, [(x, False) for x in xs]))
    while waiting:
        *_, branch, path = heappop(waiting)
        if path:
            yield tuple(node for node, _ in path)
            for rest in _split(traffic, branch, path):
                wait(rest)
        elif path := _shortest(traffic, branch, distance):
            heappush(waiting, (len(path), False, next(tickets), branch, path))


def _distances(traffic: Traffic, ys: Collection[str]) -> dict[Visit, int]:
    """The fewest steps from each visit to a goal, if nodes could be used twice."""
    distance = {(y, way): 0 for y in ys for way in (False, True)}
    waiting = list(distance)
    for visit in waiting:
        for earlier in traffic.backward(visit):
            if earlier not in distance:
                distance[earlier] = distance[visit] + 1
                waiting.append(earlier)
    return distance


def _split(traffic: Traffic, branch: _Branch, path: list[Visit]) -> Iterator[_Branch]:
    """All of the branch's paths but this one, in branches that do not overlap."""
    position = {node: index for index, (node, _) in enumerate(path)}
    for shared in range(branch.shared, len(path) + 1):
        ways = branch.exits if shared == branch.shared else traffic.onward(path[shared - 1])
        taken = path[shared] if shared < len(path) else None
        if exits := [v for v in ways if v != taken and position.get(v[0], shared) >= shared]:
            yield _Branch(path, position, shared, exits)


def _shortest(traffic: Traffic, branch: _Branch, distance: Mapping[Visit, int]) -> list[Visit]:
    """The branch's shortest path by A*, or nothing.

    A shortest walk repeats no node, as long as every ancestor of a collider may be one too:
    cutting the loop out would leave a shorter walk that the traffic also allows.
    """
    came_from: dict[Visit, Visit | None] = {}
    waiting: list[tuple[int, int, int, Visit, Visit | None]] = []
    tickets = count()
    previous, ways, steps = None, branch.exits, 0
    while True:
        for way in ways:
            if way in distance and way not in came_from and not branch.has_used(way[0]):
                left = distance[way]
                heappush(waiting, (steps + left, left, next(tickets), way, previous))
        while waiting and waiting[0][3] in came_from:
            heappop(waiting)
        if not waiting:
            return []
        total, left, _, visit, came_from[visit] = heappop(waiting)
        if not left:
            return [*branch.trunk[: branch.shared], *_traced(visit, came_from)]
        previous, ways, steps = visit, traffic.onward(visit), total - left + 1


def _traced(last: Visit, came_from: Mapping[Visit, Visit | None]) -> list[Visit]:
    visits = [last]
    while earlier := came_from[visits[-1]]:
        visits.append(earlier)
    return visits[::-1]
