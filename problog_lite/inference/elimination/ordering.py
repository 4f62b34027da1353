"""Orders in which to eliminate variables. No one heuristic wins, so a plan tries several."""

from collections.abc import Callable, Collection, Iterable
from heapq import heapify, heappop, heappush
from math import inf, prod

from problog_lite.inference.elimination.factors import Scope, Sizes

Neighbours = dict[int, set[int]]
Score = Callable[[int, Neighbours], float]

# No factor over more variables than this could be stored, so its score need not be worked out.
_WIDEST = 40
_FRINGE = 4


def neighbours_of(scopes: Iterable[Scope]) -> Neighbours:
    neighbours: Neighbours = {}
    for scope in scopes:
        for variable in scope:
            if variable in neighbours:
                neighbours[variable].update(scope)
            else:
                neighbours[variable] = set(scope)
    for variable, others in neighbours.items():
        others.remove(variable)
    return neighbours


def remove_simplicial(neighbours: Neighbours, kept: Scope) -> list[int]:
    """Eliminate what costs nothing: each variable whose neighbours are all joined already."""
    order = []
    waiting = list(neighbours)
    for variable in waiting:
        others = neighbours.get(variable)
        if others is None or variable in kept or len(others) > _FRINGE:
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


def min_weight(sizes: Sizes) -> Score:
    size_of = sizes.__getitem__

    def score(variable: int, neighbours: Neighbours) -> float:
        others = neighbours[variable]
        return prod(map(size_of, others)) if len(others) <= _WIDEST else inf

    return score


def min_fill(sizes: Sizes, weighted: bool, noise: dict[int, float]) -> Score:
    """Min-fill. `noise` tilts each variable's score, to reach other orders."""
    size_of = sizes.__getitem__

    def score(variable: int, neighbours: Neighbours) -> float:
        others = neighbours[variable]
        if len(others) > _WIDEST:
            return inf
        if weighted:
            fill = sum(
                [sizes[v] * (sum(map(size_of, others - neighbours[v])) - sizes[v]) for v in others]
            )
        else:
            fill = sum([len(others - neighbours[v]) for v in others]) - len(others)
        return (fill + len(others) / _WIDEST) * noise.get(variable, 1.0)

    return score


def greedy_order(
    neighbours: Neighbours, stages: Iterable[Collection[int]], score: Score, thorough: bool = False
) -> list[int] | None:
    """The variables of each stage in turn, lowest score first. None if a factor gets too wide.

    Eliminating joins a variable's neighbours, so this uses `neighbours` up.
    """
    order = []
    for stage in stages:
        scores = {variable: score(variable, neighbours) for variable in stage}
        heap = [(value, variable) for variable, value in scores.items()]
        heapify(heap)
        while scores:
            value, variable = heappop(heap)
            if scores.get(variable) != value:
                continue
            if value == inf:
                return None
            del scores[variable]
            order.append(variable)
            for other in _eliminate(variable, neighbours, thorough):
                if other in scores and (value := score(other, neighbours)) != scores[other]:
                    scores[other] = value
                    heappush(heap, (value, other))
    return order


def sweep_order(neighbours: Neighbours, start: Iterable[int]) -> list[int]:
    """From the far side towards `start`, layer by layer, which suits grids and long chains."""
    order: list[int] = []
    seen: set[int] = set()
    for first in [*start, *neighbours]:
        if first not in seen:
            seen.add(first)
            part = [first]
            for variable in part:
                fresh = sorted(neighbours[variable] - seen)
                seen.update(fresh)
                part += fresh
            order += part
    return order[::-1]


def _eliminate(variable: int, neighbours: Neighbours, thorough: bool) -> set[int]:
    """Join its neighbours, and return the variables whose scores may have changed."""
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
