"""Every variable's posterior from one plan, run forwards and then backwards."""

from math import prod

from problog_lite.inference.elimination.factors import UNIT, Factor, Scope
from problog_lite.inference.elimination.plan import Plan
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.elimination.variable_elimination import Contraction, run_plan, watched


def propagate(
    problem: Problem, plan: Plan, inputs: list[Factor], contraction: Contraction
) -> dict[int, Factor] | None:
    """A factor for each undecided target, in proportion to its posterior. None if impossible.

    On the way back each factor is sent the product of all the others, summed down to its own
    scope. A variable's posterior is read where those two are smallest.
    """
    inside = run_plan(plan, inputs, contraction, keep_all=True)
    if not all(_only_cell(inside[root]) for root in plan.roots):
        return None

    def combined(left: Factor, right: Factor, wanted: Scope) -> Factor:
        loop = tuple(dict.fromkeys(left.scope + right.scope))
        kept = tuple([variable for variable in wanted if variable in loop])
        summed = tuple([variable for variable in loop if variable not in wanted])
        return contraction(left, right, kept, summed, prod([problem.sizes[v] for v in loop]))

    readings = _readings(problem, inside)
    needed = _on_the_way(plan, len(inputs), set(readings))
    outside = dict.fromkeys(plan.roots, UNIT)
    posteriors = {}

    def send(index: int, message: Factor, sibling: Factor) -> None:
        if index in needed:
            outside[index] = combined(message, sibling, inside[index].scope)
            for variable in readings.get(index, ()):
                posteriors[variable] = combined(inside[index], outside[index], (variable,))

    for step in watched(plan.steps[::-1], plan.cost):
        inside.pop()
        message = outside.pop(len(inside), UNIT)
        send(step.left, message, inside[step.right] if step.right >= 0 else UNIT)
        send(step.right, message, inside[step.left])
    return posteriors


def _only_cell(factor: Factor) -> object:
    return next(iter(getattr(factor.cells, "flat", factor.cells)))


def _readings(problem: Problem, factors: list[Factor]) -> dict[int, list[int]]:
    """For each target, the smallest factor that holds it; the later one, of two as small."""
    smallest: dict[int, tuple[int, int]] = {}
    for index, factor in enumerate(factors):
        rank = (prod([problem.sizes[variable] for variable in factor.scope]), -index)
        for variable in factor.scope:
            smallest[variable] = min(rank, smallest.get(variable, rank))
    readings: dict[int, list[int]] = {}
    for variable in problem.kept:
        readings.setdefault(-smallest[variable][1], []).append(variable)
    return readings


def _on_the_way(plan: Plan, inputs: int, ends: set[int]) -> set[int]:
    for made, step in enumerate(plan.steps, inputs):
        if step.left in ends or step.right in ends:
            ends.add(made)
    return ends
