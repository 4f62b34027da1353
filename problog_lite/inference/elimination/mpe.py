"""The most probable assignment of some variables, with the others summed out.

This is max-product variable elimination with a traceback (Koller and Friedman, chapter 13).
"""

from collections.abc import Iterator
from itertools import product

from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import Factor, Scope
from problog_lite.inference.elimination.ordering import HEURISTICS, InteractionGraph
from problog_lite.inference.elimination.plan import Contraction, Plan, plan_for
from problog_lite.inference.elimination.potentials import members
from problog_lite.inference.elimination.variable_elimination import (
    eliminate,
    require_nonzero_constants,
)

_ARRAY_TERMS = 5_000


def max_product_plan(graph: FactorGraph) -> Plan:
    """A plan that sums out the hidden variables before it comes to the targets."""
    hidden = {variable for scope in graph.scopes for variable in scope} - set(graph.kept)
    interactions, best = InteractionGraph.of(graph.scopes, graph.sizes), Plan()
    for heuristic in HEURISTICS:
        order = interactions.greedy_order(heuristic, [hidden, graph.kept], thorough=best.cost > 1)
        if order is not None:
            plan = plan_for(graph, order, (), later=graph.kept)
            best = min(best, plan, key=lambda each: each.cost)
        if best.cost < 1e-4 * len(graph.scopes):
            break
    return best


def best_assignments(
    graph: FactorGraph, plan: Plan, arithmetic: Arithmetic
) -> Iterator[tuple[int, ...]]:
    """Each assignment of the targets that reaches the maximum, as the indices of its values."""
    targets, sizes = set(graph.kept), graph.sizes

    def sum_or_max(left: Factor, right: Factor, kept: Scope, gone: Scope, terms: int) -> Factor:
        if targets.isdisjoint(gone):
            return arithmetic.sum_product(left, right, kept, gone, terms)
        if terms > _ARRAY_TERMS:
            from problog_lite.inference.elimination.arrays import max_product

            return max_product(left, right, kept, gone, sizes)
        return left.pointwise_product(right, kept + gone, sizes).max_out(gone, sizes)

    factors = eliminate(arithmetic.factors(), plan, sum_or_max, keep_all=True)
    require_nonzero_constants(factors, plan)
    for values in _traceback(graph, plan, factors):
        yield tuple(members(graph.domains[v])[values.get(v, 0)] for v in graph.targets)


def _traceback(graph: FactorGraph, plan: Plan, factors: list[Factor]) -> Iterator[dict[int, int]]:
    """Walk the maximising steps backwards, through every choice that reaches the maximum."""
    values: dict[int, int] = {}
    targets, sizes = set(graph.kept), graph.sizes

    def best_choices(made: int, step: Contraction) -> Iterator[bool]:
        left, right = factors[step.left], factors[step.right]
        maximum = factors[made].at(values, sizes)
        for choice in product(*[range(sizes[variable]) for variable in step.summed]):
            values.update(zip(step.summed, choice, strict=True))
            if left.at(values, sizes) * right.at(values, sizes) == maximum:
                yield True

    numbered = enumerate(plan.steps, len(graph.scopes))
    steps = [(made, step) for made, step in numbered if not targets.isdisjoint(step.summed)]
    stack = [iter([True])]
    while stack:
        if not next(stack[-1], False):
            stack.pop()
        elif len(stack) > len(steps):
            yield values
        else:
            stack.append(best_choices(*steps[-len(stack)]))
