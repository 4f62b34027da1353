"""A plan: which factors to multiply, in which order, and what that will cost.

It is bucket elimination (Dechter, 1999) on the scopes alone, two factors at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heapreplace
from math import inf, prod

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import Scope
from problog_lite.inference.elimination.ordering import InteractionGraph, candidate_orders
from problog_lite.inference.progress import WATCHER

# Costs are in seconds, roughly, on one core of a laptop. Only their ratios choose a plan.
_STEP = 4e-6
_TERM = 4e-8
_FEW_TERMS = 100
_FEW_BITS = 10_000
_FLOAT_TERM = 1e-9
_BIT = 1e-11
_BIT_PAIR = 1.5e-13
_SEARCH_PER_FACTOR = 2e-5
_UNNOTICED_SECONDS = 0.1


class Contraction(Struct, frozen=True, gc=False):
    """Multiply two factors and sum. Inputs are numbered first, then each step's result."""

    left: int
    right: int  # -1 if `left` is summed alone.
    kept: Scope
    summed: Scope
    terms: int
    cost: float


class Plan(Struct, frozen=True):
    steps: Sequence[Contraction] = ()
    roots: Sequence[int] = ()  # The factors that remain. That of the kept variables is last.
    cost: float = inf
    largest: float = inf  # The cells of the largest factor.
    memory: float = inf  # The bytes of the largest factor.
    all_memory: float = inf  # The bytes of them all, for a job that goes back over them.

    @property
    def fits(self) -> bool:
        return self.memory <= limits.FACTOR_BYTES

    def is_affordable(self, keep_all: bool = False) -> bool:
        # A step holds two factors and its result at once, so keeping them all may take twice that.
        memory = self.all_memory / 2 if keep_all else self.memory
        return memory <= limits.FACTOR_BYTES and self.cost <= limits.ESTIMATED_SECONDS

    def refusal(self, advice: str, keep_all: bool = False) -> LimitError:
        estimate = "more than can be counted"
        if self.cost < 1e100:
            memory = self.all_memory if keep_all else self.memory
            estimate = f"about {memory / 1e9:.2g} GB and {self.cost:.2g} seconds"
        return LimitError(
            f"This question is past the limit of {limits.FACTOR_BYTES / 1e9:g} GB for factors or "
            f"{limits.ESTIMATED_SECONDS:,} seconds: the best plan found needs {estimate}.\n{advice}"
        )

    def watched(self, backwards: bool = False) -> Iterable[Contraction]:
        """The steps, each reported to whoever is watching once it is done."""
        steps = self.steps[::-1] if backwards else self.steps
        return steps if self.cost < _UNNOTICED_SECONDS else self._reported(steps)

    def _reported(self, steps: Sequence[Contraction]) -> Iterator[Contraction]:
        with WATCHER.get()(self.cost) as advance:
            for step in steps:
                yield step
                advance(step.cost)


def make_plan(
    graph: FactorGraph, kept: Scope, exact: bool = True, patience: float = inf, uses: int = 1
) -> Plan:
    """The best plan found, with a search whose length is in proportion to that plan's cost.

    With little `patience` the search ends early, as there is another way to the answer. A plan
    with many `uses` repays a longer one.
    """
    best, spent = Plan(), 0.0
    interactions = InteractionGraph.of(graph.scopes, graph.sizes)
    simplicial = interactions.remove_simplicial(kept)
    for order in candidate_orders(interactions, kept):
        if order is not None:
            plan = plan_for(graph, simplicial + order, kept, exact)
            best = min(best, plan, key=lambda each: (not each.fits, each.cost))
        spent += len(graph.scopes) * _SEARCH_PER_FACTOR
        # A plan that does not fit is no use however quick, so the search goes on for one that does.
        if 4 * spent > min(best.cost * uses if best.fits else inf, patience) or spent > 1.5:
            break
    return best


def plan_for(
    graph: FactorGraph, order: Sequence[int], kept: Scope, exact: bool = True, later: Scope = ()
) -> Plan:
    """For each variable in turn, multiply the factors that hold it, smallest first.

    A variable is dropped as soon as no other factor holds it, but those of `later`, which end
    the order, wait for all the rest.
    """
    rank = {variable: position for position, variable in enumerate(order)}
    rank.update(dict.fromkeys(kept, len(order)))
    planner = _Planner(graph, rank, exact)
    planner.hold((*kept, *later), 1)
    for position, variable in enumerate(order):
        if position == len(order) - len(later):
            planner.hold(later, -1)
        if bucket := planner.buckets[position]:
            planner.empty(bucket, variable)
    result = [planner.join(planner.buckets[len(order)])] if kept else []
    largest = max(planner.cells, default=1)
    memory = max(planner.bytes, default=0), sum(planner.bytes)
    roots = planner.scalars + result
    return Plan(planner.steps, roots, sum([s.cost for s in planner.steps]), largest, *memory)


class _Planner:
    """A factor waits in the bucket of the first of its variables to be eliminated."""

    def __init__(self, graph: FactorGraph, rank: dict[int, int], exact: bool) -> None:
        self.sizes, self.rank_of, self.exact = graph.sizes, rank.__getitem__, exact
        self.scopes = list(graph.scopes)
        self.cells = [prod(map(self.sizes.__getitem__, scope)) for scope in self.scopes]
        self.bits = [potential.bits for potential in graph.potentials]
        self.steps: list[Contraction] = []
        self.bytes: list[float] = []
        self.scalars: list[int] = []
        self.buckets: list[list[int]] = [[] for _ in range(len(rank) + 1)]
        self.holders = holders = dict.fromkeys(rank, 0)  # How many factors hold each variable.
        for index, scope in enumerate(self.scopes):
            for variable in scope:
                holders[variable] += 1
            (self.buckets[min(map(self.rank_of, scope))] if scope else self.scalars).append(index)

    def hold(self, variables: Scope, change: int) -> None:
        """A variable with a holder that is no factor is never summed out."""
        for variable in variables:
            self.holders[variable] += change

    def empty(self, bucket: list[int], variable: int) -> None:
        made = self.join(bucket)
        if variable in self.scopes[made]:
            made = self._step(made, -1, (variable,))
        scope = self.scopes[made]
        (self.buckets[min(map(self.rank_of, scope))] if scope else self.scalars).append(made)

    def join(self, bucket: list[int]) -> int:
        if len(bucket) == 1:
            return bucket[0]
        if len(bucket) == 2:
            return self._step(bucket[0], bucket[1], self.scopes[bucket[1]])
        heap = [(self.cells[index], self.bits[index], index) for index in bucket]
        heapify(heap)
        while len(heap) > 1:
            right = heappop(heap)[2]
            made = self._step(heap[0][2], right, self.scopes[right])
            heapreplace(heap, (self.cells[made], self.bits[made], made))
        return made

    def _step(self, left: int, right: int, others: Scope) -> int:
        """`others` is the scope of `right`, or with no right factor the variable to sum out."""
        scope = own = self.scopes[left]
        terms, count, holders = self.cells[left], 1, self.holders
        summed: Scope = ()
        for variable in others:
            if variable not in own:
                scope += (variable,)
                terms *= self.sizes[variable]
            elif holders[variable] > 2:
                holders[variable] -= 1
            else:
                summed += (variable,)
                count *= self.sizes[variable]
        if summed:
            scope = tuple([variable for variable in scope if variable not in summed])
        bits = self.bits[left] + (self.bits[right] if right >= 0 else 0)
        is_slight = terms < _FEW_TERMS and bits < _FEW_BITS
        cost = _STEP if is_slight else self._cost(terms, count, self.bits[left], bits)
        self.steps.append(Contraction(left, right, scope, summed, terms, cost))
        self.scopes.append(scope)
        self.cells.append(terms // count)
        self.bits.append(bits)
        return len(self.bits) - 1

    def _cost(self, terms: int, count: int, left_bits: int, bits: int) -> float:
        each = _TERM + bits * _BIT + left_bits * (bits - left_bits) * _BIT_PAIR
        cell_bytes = 40 + bits / 7 if self.exact else 8
        self.bytes.append(min(terms // count, 1e200) * cell_bytes)
        return _STEP + min(terms, 1e200) * (each if self.exact else _FLOAT_TERM)
