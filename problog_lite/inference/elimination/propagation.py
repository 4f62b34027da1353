"""Every variable's posterior from one plan, by Shenoy and Shafer's message passing.

A plan is a binary join tree, and elimination is the pass inwards to its roots. The pass outwards
sends each factor the product of all the others, summed down to its own scope.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Protocol, TypeVar

from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import UNIT, Factor, Scope, cell_count, split_scope
from problog_lite.inference.elimination.plan import Plan
from problog_lite.inference.elimination.variable_elimination import (
    eliminate,
    require_nonzero_constants,
)


class _Scoped(Protocol):
    @property
    def scope(self) -> Scope: ...


_Message = TypeVar("_Message", bound=_Scoped)


def all_marginals(graph: FactorGraph, plan: Plan, arithmetic: Arithmetic) -> list[list[Number]]:
    """Each target's own posterior, by a plan that sums every variable out."""

    def combine(left: Factor, right: Factor, wanted: Scope) -> Factor:
        kept, summed = split_scope(left, right, wanted)
        terms = cell_count(kept + summed, graph.sizes)
        return arithmetic.sum_product(left, right, kept, summed, terms)

    inward = eliminate(arithmetic.factors(), plan, arithmetic.sum_product, keep_all=True)
    require_nonzero_constants(inward, plan)
    homes = _smallest_holders(graph, inward)
    beliefs = {
        variable: combine(inward[index], message, (variable,))
        for index, message in outward_pass(plan, inward, combine, homes)
        for variable in homes[index]
    }
    rows = [graph.over_all_values(beliefs.get(v, UNIT), (v,)) for v in graph.targets]
    return list(map(arithmetic.normalize, rows))


def outward_pass(
    plan: Plan,
    inward: list[_Message],
    combine: Callable[[_Message, _Message, Scope], _Message],
    wanted: Collection[int],
) -> Iterator[tuple[int, _Message]]:
    """The number of each wanted factor, and the message to it from all the rest.

    `inward` is numbered as `eliminate` leaves it. Each step's result is let go on the way.
    """
    unit = inward[-1]
    first = len(inward) - 1 - len(plan.steps)
    needed = set(wanted)
    for made, step in enumerate(plan.steps, first):
        if step.left in needed or step.right in needed:
            needed.add(made)
    outward: dict[int, _Message] = {}
    for count, step in enumerate(plan.watched(backwards=True)):
        made = len(inward) - 2 - count
        from_above, inward[made] = outward.pop(made, unit), unit
        for own, sibling in ((step.left, step.right), (step.right, step.left)):
            if own in needed:
                outward[own] = combine(from_above, inward[sibling], inward[own].scope)
                if own in wanted:
                    yield own, outward[own]


def _smallest_holders(graph: FactorGraph, factors: Sequence[Factor]) -> dict[int, list[int]]:
    """The targets, under the smallest factor that holds each; the later one, of two as small."""
    smallest: dict[int, int] = {}
    for index in sorted(range(len(factors)), key=lambda index: -len(factors[index].cells)):
        smallest.update(dict.fromkeys(factors[index].scope, index))
    homes: dict[int, list[int]] = {}
    for variable in graph.kept:
        homes.setdefault(smallest[variable], []).append(variable)
    return homes
