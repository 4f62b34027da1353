"""Orders in which to eliminate variables (Koller and Friedman, section 9.4.3).

No one heuristic wins, so a plan tries several.

>>> star = InteractionGraph.of([(0, 1), (0, 2), (0, 3)], sizes=[2, 2, 2, 2])
>>> star.greedy_order("min-fill", [[0, 1, 2]])
[1, 2, 0]
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from heapq import heapify, heappop, heappush
from math import inf, prod

from problog_lite.inference.elimination.factors import Scope, Sizes

# No factor over more variables than this could be stored, so its cost need not be worked out.
_WIDEST = 40
_WIDEST_SIMPLICIAL = 4
_MOST_TRIES = 600


class InteractionGraph:
    """Two variables are neighbours if some factor holds both."""

    def __init__(self, neighbours: dict[int, set[int]], sizes: Sizes) -> None:
        self.neighbours, self.sizes = neighbours, sizes

    @classmethod
    def of(cls, scopes: Iterable[Scope], sizes: Sizes) -> "InteractionGraph":
        neighbours: dict[int, set[int]] = {}
        for scope in scopes:
            for variable in scope:
                if variable in neighbours:
                    neighbours[variable].update(scope)
                else:
                    neighbours[variable] = set(scope)
        for variable, others in neighbours.items():
            others.remove(variable)
        return cls(neighbours, sizes)

    def weight(self, others: set[int]) -> float:
        """The cells of a factor over a variable's neighbours."""
        return prod(map(self.sizes.__getitem__, others))

    def fill(self, others: set[int]) -> float:
        """The edges that would join a variable's neighbours. Fewer neighbours break a tie."""
        neighbours = self.neighbours
        fill = sum([len(others - neighbours[v]) for v in others]) - len(others)
        return fill + len(others) / _WIDEST

    def weighted_fill(self, others: set[int]) -> float:
        """`fill`, where an edge counts as the product of its ends' sizes."""
        neighbours, size = self.neighbours, self.sizes.__getitem__
        fill = sum([size(v) * (sum(map(size, others - neighbours[v])) - size(v)) for v in others])
        return fill + len(others) / _WIDEST

    def greedy_order(
        self,
        heuristic: str,
        stages: Iterable[Collection[int]],
        thorough: bool = False,
        noise: Mapping[int, float] | None = None,
    ) -> list[int] | None:
        """The variables of each stage in turn, cheapest first. None if a factor gets too wide.

        A `thorough` search also works out again the costs that a new edge lowers. `noise`
        multiplies each variable's cost, to reach other orders.
        """
        neighbours = {variable: others.copy() for variable, others in self.neighbours.items()}
        graph, measure = InteractionGraph(neighbours, self.sizes), HEURISTICS[heuristic]

        def cost_of(variable: int) -> float:
            if len(others := neighbours[variable]) > _WIDEST:
                return inf
            return measure(graph, others) * noise[variable] if noise else measure(graph, others)

        order = []
        for stage in stages:
            costs = {variable: cost_of(variable) for variable in stage}
            heap = [(cost, variable) for variable, cost in costs.items()]
            heapify(heap)
            while costs:
                cost, variable = heappop(heap)
                if costs.get(variable) != cost:
                    continue
                if cost == inf:
                    return None
                del costs[variable]
                order.append(variable)
                for other in graph.eliminate(variable, thorough):
                    if other in costs and (cost := cost_of(other)) != costs[other]:
                        costs[other] = cost
                        heappush(heap, (cost, other))
        return order

    def breadth_first_order(self, starts: Iterable[int]) -> list[int]:
        """Layer by layer from `starts`. Its reverse suits grids and long chains."""
        order: list[int] = []
        seen: set[int] = set()
        for first in [*starts, *self.neighbours]:
            if first not in seen:
                seen.add(first)
                part = [first]
                for variable in part:
                    fresh = sorted(self.neighbours[variable] - seen)
                    seen.update(fresh)
                    part += fresh
                order += part
        return order

    def eliminate(self, variable: int, thorough: bool) -> set[int]:
        """Join its neighbours, and return the variables whose costs may have changed."""
        neighbours = self.neighbours
        others = changed = neighbours.pop(variable)
        for other in others:
            joined = neighbours[other]
            joined.remove(variable)
            if thorough:
                for new in others - joined:
                    if new != other:
                        changed = changed | (joined & neighbours[new])
            joined |= others
            joined.remove(other)
        return changed - {variable} if thorough else changed

    def remove_simplicial(self, kept: Scope) -> list[int]:
        """Eliminate what costs nothing: each variable whose neighbours are all joined already."""
        neighbours, order = self.neighbours, []
        waiting = list(neighbours)
        for variable in waiting:
            others = neighbours.get(variable)
            if others is None or variable in kept or len(others) > _WIDEST_SIMPLICIAL:
                continue
            for other in others if len(others) > 1 else ():
                if len(others - neighbours[other]) > 1:
                    break
            else:
                order.append(variable)
                waiting += others
                for other in neighbours.pop(variable):
                    neighbours[other].remove(variable)
        return order


# What each greedy heuristic takes a variable to cost, given its neighbours.
HEURISTICS: Mapping[str, Callable[[InteractionGraph, set[int]], float]] = {
    "min-weight": InteractionGraph.weight,
    "weighted-min-fill": InteractionGraph.weighted_fill,
    "min-fill": InteractionGraph.fill,
}


def candidate_orders(graph: InteractionGraph, kept: Scope) -> Iterator[list[int] | None]:
    """Orders of all the variables but `kept`, the quickest to find first. None is a failed try."""
    stages = [graph.neighbours.keys() - kept]
    if not stages[0]:
        yield []
        return
    yield (first := graph.greedy_order("min-weight", stages))
    yield graph.greedy_order("weighted-min-fill", stages)
    yield [variable for variable in graph.breadth_first_order(kept)[::-1] if variable not in kept]
    from random import Random

    chance = Random(0)
    for attempt in range(_MOST_TRIES if first is not None else 1):
        noise = {v: chance.uniform(1, 1.6) for v in graph.neighbours} if attempt > 1 else None
        heuristic = "weighted-min-fill" if attempt % 2 else "min-fill"
        yield graph.greedy_order(heuristic, stages, thorough=True, noise=noise)
