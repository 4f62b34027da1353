"""A plan: which factors to multiply, in which order, and what that will cost."""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import inf, prod
from typing import NamedTuple

from msgspec import Struct

from problog_lite.inference import ordering
from problog_lite.inference.factors import Scope
from problog_lite.inference.problem import Problem

# Costs are in seconds, roughly, on one core of a laptop. Only their ratios choose a plan.
_STEP = 4e-6
_TERM = 5e-8
_FLOAT_TERM = 2e-9
_BIT = 3e-11
_BIT_PAIR = 1.5e-12
_SEARCH_PER_VARIABLE = 1e-4
_MOST_TRIES = 60


class Step(NamedTuple):
    """Multiply two factors and sum. Inputs are numbered first, then each step's result."""

    left: int
    right: int  # -1 if `left` is summed alone.
    kept: Scope
    summed: Scope
    terms: int
    cost: float


class Plan(Struct, frozen=True):
    steps: Sequence[Step] = ()
    roots: Sequence[int] = ()  # The factors that remain. Their product is the result.
    cost: float = inf
    largest: float = inf  # The cells of the largest factor.
    memory: float = inf  # The bytes of the largest factor.


def make_plan(problem: Problem, kept: Scope, exact: bool = True, patience: float = inf) -> Plan:
    """The best plan found, with a search whose length is in proportion to that plan's cost.

    With little `patience` the search ends early, as there is another way to the answer.
    """
    best, spent = Plan(), 0.0
    for order in _orders(problem, kept):
        if order is not None:
            plan = plan_for(problem, order, kept, exact)
            best = plan if plan.cost < best.cost else best
        spent += len(problem.factors) * _SEARCH_PER_VARIABLE
        if 2 * spent > min(best.cost, patience) or spent > 3:
            break
    return best


def plan_for(
    problem: Problem, order: Sequence[int], kept: Scope, exact: bool = True, later: Scope = ()
) -> Plan:
    """For each variable in turn, multiply the factors that hold it, smallest first.

    A variable is dropped as soon as no other factor holds it, but those of `later`, which end
    the order, wait for all the rest.
    """
    planner = _Planner(problem, {*kept, *later}, exact)
    for position, variable in enumerate(order):
        if position == len(order) - len(later):
            planner.kept = set(kept)
        if variable in planner.holders:
            planner.join(planner.holders[variable])
    if kept:
        planner.join({index for variable in kept for index in planner.holders[variable]})
    roots = [index for index, used in enumerate(planner.used) if not used]
    cost = sum([step.cost for step in planner.steps])
    return Plan(planner.steps, roots, cost, max(planner.cells, default=1), planner.memory)


def _orders(problem: Problem, kept: Scope) -> Iterator[list[int] | None]:
    scopes, sizes = [factor.scope for factor in problem.factors], problem.sizes
    neighbours = ordering.neighbours_of(scopes)
    stages = [neighbours.keys() - kept]
    first = ordering.greedy_order(neighbours, stages, ordering.smallest_factor(sizes))
    yield first
    from random import Random

    chance = Random(0)
    for attempt in range(_MOST_TRIES if first is not None else 2):
        neighbours = ordering.neighbours_of(scopes)
        if attempt == 1:
            yield [v for v in ordering.sweep_order(neighbours, kept) if v not in kept]
            continue
        noise = {v: chance.uniform(1, 1.6) for v in neighbours} if attempt > 2 else {}
        score = ordering.fewest_new_arcs(sizes, attempt % 2 == 0, noise)
        yield ordering.greedy_order(neighbours, stages, score, thorough=True)


class _Planner:
    def __init__(self, problem: Problem, kept: set[int], exact: bool) -> None:
        self.size_of, self.kept, self.exact = problem.sizes.__getitem__, kept, exact
        self.scopes = [factor.scope for factor in problem.factors]
        self.cells = [len(factor.cells) for factor in problem.factors]
        self.bits = [potential.bits for potential in problem.potentials]
        self.used = [False] * len(self.scopes)
        self.steps: list[Step] = []
        self.memory = 0.0
        self.holders: dict[int, set[int]] = {}
        for index, scope in enumerate(self.scopes):
            for variable in scope:
                self.holders.setdefault(variable, set()).add(index)

    def join(self, indices: set[int]) -> None:
        if len(indices) == 1:
            [only] = indices
            if any(variable not in self.kept for variable in self.scopes[only]):
                self._step(only, -1)
            return
        heap = [(self.cells[index], self.bits[index], index) for index in indices]
        heapify(heap)
        while len(heap) > 1:
            made = self._step(heappop(heap)[2], heappop(heap)[2])
            heappush(heap, (self.cells[made], self.bits[made], made))

    def _step(self, left: int, right: int) -> int:
        made, scope, other_bits = len(self.scopes), self.scopes[left], 0
        if right >= 0:
            scope = tuple(dict.fromkeys(self.scopes[right] + scope))
            other_bits, self.used[right] = self.bits[right], True
        kept, summed = [], []
        for variable in scope:
            holders = self.holders[variable]
            holders.discard(left)
            holders.discard(right)
            if holders or variable in self.kept:
                holders.add(made)
                kept.append(variable)
            else:
                del self.holders[variable]
                summed.append(variable)
        cells = prod(map(self.size_of, kept))
        terms, bits = cells * prod(map(self.size_of, summed)), self.bits[left] + other_bits
        each = _TERM + bits * _BIT + self.bits[left] * other_bits * _BIT_PAIR
        cost = _STEP + min(terms, 1e200) * (each if self.exact else _FLOAT_TERM)
        self.memory = max(self.memory, min(cells, 1e200) * (40 + bits / 7 if self.exact else 8))
        self.steps.append(Step(left, right, tuple(kept), tuple(summed), terms, cost))
        self.used[left] = True
        self.used.append(False)
        self.scopes.append(tuple(kept))
        self.cells.append(cells)
        self.bits.append(bits)
        return made
