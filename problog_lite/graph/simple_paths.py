"""Simple paths between two sets of nodes, shortest first, with polynomial delay.

This is Yen's algorithm (1971). Each path found splits the paths still to come by the node at
which they leave it. A branch waits under a lower bound on its length and is searched only when
that bound comes up, so that a path of 10,000 nodes does not cost 10,000 searches.
"""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from problog_lite.graph.dag import Graph

Visit = tuple[str, bool]  # A node, and whether the path came to it along an arrow into it.


class ActiveTrails(NamedTuple):
    """The steps that keep a trail active, as in Koller and Friedman's Reachable procedure."""

    graph: Graph
    observed: Container[str]  # The nodes that stop a chain or a fork.
    open_colliders: Container[str]  # The nodes at which two arrows may meet.

    def successors(self, visit: Visit) -> list[Visit]:
        node, pointed_at = visit
        passes = node not in self.observed
        may_rise = node in self.open_colliders if pointed_at else passes
        up = [(parent, False) for parent in self.graph.parents[node]] if may_rise else []
        return up + [(child, True) for child in self.graph.children[node]] if passes else up

    def predecessors(self, visit: Visit) -> list[Visit]:
        """The visits from which this one is one step on."""
        node, pointed_at = visit
        if pointed_at:
            above = [parent for parent in self.graph.parents[node] if parent not in self.observed]
            return [(parent, way) for parent in above for way in (False, True)]
        below = self.graph.children[node]
        chains = [(child, False) for child in below if child not in self.observed]
        return chains + [(child, True) for child in below if child in self.open_colliders]


class _Branch(NamedTuple):
    """The paths that share the first `shared` visits of `root_path`, then take one of `exits`."""

    root_path: Sequence[Visit]
    position: Mapping[str, int]
    shared: int
    exits: Sequence[Visit]

    def has_used(self, node: str) -> bool:
        return self.position.get(node, self.shared) < self.shared


def simple_paths(
    trails: ActiveTrails, xs: Sequence[str], ys: Collection[str]
) -> Iterator[tuple[str, ...]]:
    """Every simple path from a node of `xs` to a node of `ys` that is an active trail."""
    distance = _distances(trails, ys)
    waiting: list[tuple[int, bool, int, _Branch, list[Visit]]] = []
    tie_breaks = count()

    def wait(branch: _Branch) -> None:
        if bounds := [distance[visit] for visit in branch.exits if visit in distance]:
            heappush(waiting, (branch.shared + 1 + min(bounds), True, next(tie_breaks), branch, []))

    wait(_Branch((), {}, 0, [(x, False) for x in xs]))
    while waiting:
        *_, branch, path = heappop(waiting)
        if path:
            yield tuple(node for node, _ in path)
            for rest in _split(trails, branch, path):
                wait(rest)
        elif path := _shortest(trails, branch, distance):
            heappush(waiting, (len(path), False, next(tie_breaks), branch, path))


def _distances(trails: ActiveTrails, ys: Collection[str]) -> dict[Visit, int]:
    """The fewest steps from each visit to a goal, if nodes could be used twice."""
    distance = {(y, way): 0 for y in ys for way in (False, True)}
    waiting = list(distance)
    for visit in waiting:
        for earlier in trails.predecessors(visit):
            if earlier not in distance:
                distance[earlier] = distance[visit] + 1
                waiting.append(earlier)
    return distance


def _split(trails: ActiveTrails, branch: _Branch, path: list[Visit]) -> Iterator[_Branch]:
    """All of the branch's paths but this one, in branches that do not overlap."""
    position = {node: index for index, (node, _) in enumerate(path)}
    for shared in range(branch.shared, len(path) + 1):
        ways = branch.exits if shared == branch.shared else trails.successors(path[shared - 1])
        taken = path[shared] if shared < len(path) else None
        if exits := [v for v in ways if v != taken and position.get(v[0], shared) >= shared]:
            yield _Branch(path, position, shared, exits)


def _shortest(trails: ActiveTrails, branch: _Branch, distance: Mapping[Visit, int]) -> list[Visit]:
    """The branch's shortest path by A*, or nothing.

    A shortest walk repeats no node, as long as every ancestor of a collider may be one too:
    cutting the loop out would leave a shorter walk that is also active.
    """
    came_from: dict[Visit, Visit | None] = {}
    waiting: list[tuple[int, int, int, Visit, Visit | None]] = []
    tie_breaks = count()
    previous, ways, steps = None, branch.exits, 0
    while True:
        for way in ways:
            if way in distance and way not in came_from and not branch.has_used(way[0]):
                left = distance[way]
                heappush(waiting, (steps + left, left, next(tie_breaks), way, previous))
        while waiting and waiting[0][3] in came_from:
            heappop(waiting)
        if not waiting:
            return []
        total, left, _, visit, came_from[visit] = heappop(waiting)
        if not left:
            return [*branch.root_path[: branch.shared], *_traced(visit, came_from)]
        previous, ways, steps = visit, trails.successors(visit), total - left + 1


def _traced(last: Visit, came_from: Mapping[Visit, Visit | None]) -> list[Visit]:
    visits = [last]
    while earlier := came_from[visits[-1]]:
        visits.append(earlier)
    return visits[::-1]
