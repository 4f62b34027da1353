"""The most probable assignment of some variables, with the others summed out."""

from collections.abc import Iterator, Sequence
from itertools import islice
from itertools import product as combinations
from math import prod
from operator import mul

from msgspec import Struct

from problog_lite import limits
from problog_lite.errors import ImpossibleEvidenceError, KBError
from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination import ordering
from problog_lite.inference.elimination.factors import UNIT, Factor, Scope, spread
from problog_lite.inference.elimination.plan import Plan, plan_for
from problog_lite.inference.elimination.potentials import members
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.elimination.variable_elimination import (
    check_plan,
    exact_contraction,
    exact_inputs,
    run_plan,
)
from problog_lite.inference.lowering import lowered
from problog_lite.inference.posteriors import Evidence, probability
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition

Choices = dict[int, int]
_ARRAY_TERMS = 5_000


class MostProbable(Struct, frozen=True):
    assignments: tuple[tuple[int, ...], ...]  # The tied best, as the indices of their values.
    complete: bool  # Whether those are all the ties.
    probability: Number  # Of each one, given the evidence.


def most_probable(network: Network, names: Sequence[str], evidence: Evidence = ()) -> MostProbable:
    program = lowered(network, [*names, *[condition.variable for condition in evidence]])
    problem = Problem(program.network, names, evidence)
    if any(type(cell) is not int for factor in problem.factors() for cell in factor.cells):
        raise KBError("Which is most probable depends on the symbols. Give them values: `where`.")
    plan, maximised = _plan(problem)
    factors = _run(problem, plan, maximised)
    if not all(spread(factors[root], (), ())[0] for root in plan.roots):
        raise ImpossibleEvidenceError("The evidence is impossible.")
    ties = islice(_ties(problem, plan, factors, maximised), limits.LISTED_TIES + 1)
    found = sorted(
        tuple(members(problem.domains[v])[choices.get(v, 0)] for v in problem.targets)
        for choices in ties
    )
    best = [*map(Condition, names, found[0]), *evidence]
    chance = probability(network, best) / probability(network, evidence)
    return MostProbable(
        tuple(found[: limits.LISTED_TIES]), len(found) <= limits.LISTED_TIES, chance
    )


def _plan(problem: Problem) -> tuple[Plan, int]:
    """A plan that sums before it maximises, and the number of its first maximising step."""
    scopes = problem.scopes
    hidden = {variable for scope in scopes for variable in scope} - set(problem.kept)
    best, maximised = Plan(), 0
    scores = [
        ordering.min_weight(problem.sizes),
        ordering.min_fill(problem.sizes, True, {}),
        ordering.min_fill(problem.sizes, False, {}),
    ]
    for score in scores:
        stages = [hidden, problem.kept]
        order = ordering.greedy_order(ordering.neighbours_of(scopes), stages, score, best.cost > 1)
        if order is not None:
            plan = plan_for(problem, order, (), later=problem.kept)
            if plan.cost < best.cost:
                summing = [i for i, step in enumerate(plan.steps) if hidden & set(step.summed)]
                best, maximised = plan, max(summing, default=-1) + 1
        if best.cost < 1e-4 * len(scopes):
            break
    check_plan(best, keep_all=True)
    return best, maximised


def _run(problem: Problem, plan: Plan, maximised: int) -> list[Factor]:
    summing, numbers = exact_contraction(problem, plan), iter(range(len(plan.steps)))

    def contraction(left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int) -> Factor:
        if next(numbers) < maximised or not summed:
            return summing(left, right, kept, summed, terms)
        if terms > _ARRAY_TERMS:
            from problog_lite.inference.elimination.arrays import maximise_arrays

            return maximise_arrays(left, right, kept, summed, problem.sizes)
        loop = kept + summed
        shape = tuple([problem.sizes[variable] for variable in loop])
        cells = map(mul, spread(left, loop, shape), spread(right, loop, shape))
        groups = zip(*[cells] * prod(shape[len(kept) :]), strict=True)
        return Factor(kept, list(map(max, groups)))

    return run_plan(plan, exact_inputs(problem, plan), contraction, keep_all=True)


def _ties(problem: Problem, plan: Plan, factors: list[Factor], maximised: int) -> Iterator[Choices]:
    """Walk the maximising steps backwards, through every choice that reaches the maximum."""
    choices: Choices = {}

    def cell(factor: Factor) -> object:
        index = 0
        for variable in factor.scope:
            index = index * problem.sizes[variable] + choices[variable]
        return getattr(factor.cells, "flat", factor.cells)[index]

    def best_choices(number: int) -> Iterator[bool]:
        step = plan.steps[number]
        left, right = factors[step.left], factors[step.right] if step.right >= 0 else UNIT
        maximum = cell(factors[len(problem.scopes) + number])
        for values in combinations(*[range(problem.sizes[variable]) for variable in step.summed]):
            choices.update(zip(step.summed, values, strict=True))
            if mul(cell(left), cell(right)) == maximum:
                yield True

    numbers = [n for n in range(len(plan.steps) - 1, maximised - 1, -1) if plan.steps[n].summed]
    stack = [iter([True])]
    while stack:
        if not next(stack[-1], False):
            stack.pop()
        elif len(stack) > len(numbers):
            yield dict(choices)
        else:
            stack.append(best_choices(numbers[len(stack) - 1]))
