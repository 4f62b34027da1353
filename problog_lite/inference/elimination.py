"""Carry out a plan."""

import sys
from collections.abc import Callable

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.inference.factors import UNIT, Factor, Scope, contract
from problog_lite.inference.plan import Plan
from problog_lite.inference.problem import Problem
from problog_lite.inference.progress import WATCHER

# Multiplies two factors, keeps the first scope and sums out the second, in so many terms.
Contraction = Callable[[Factor, Factor, Scope, Scope, int], Factor]

_NUMPY_IMPORT_SECONDS = 0.07
_ARRAY_TERMS = 200
_LIST_TERMS = 20_000


def check_plan(plan: Plan, exact: bool = True) -> None:
    if is_affordable(plan):
        return
    size = "far more" if plan.largest > 1e100 else f"about {plan.largest:.1e}"
    time = "" if plan.cost > 1e100 else f" and take about {plan.cost:.1e} seconds"
    advice = "--float, which needs less of both, " if exact else ""
    raise LimitError(
        f"This question is past the limit of {limits.FACTOR_BYTES:,} bytes for a factor or "
        f"{limits.ESTIMATED_SECONDS:,} seconds: the best plan found would need {size} cells in "
        f"one factor{time}.\nTry {advice}fewer observations, or an estimate: "
        "sample P(...) by weighting."
    )


def is_affordable(plan: Plan) -> bool:
    return plan.memory <= limits.FACTOR_BYTES and plan.cost <= limits.ESTIMATED_SECONDS


def run_plan(
    plan: Plan, inputs: list[Factor], contraction: Contraction, keep_all: bool = False
) -> list[Factor]:
    """The inputs, then each step's result. Those used up are let go, unless `keep_all`."""
    factors = list(inputs)
    with WATCHER.get()(plan.cost) as advance:
        for left, right, kept, summed, terms, cost in plan.steps:
            other = factors[right] if right >= 0 else UNIT
            factors.append(contraction(factors[left], other, kept, summed, terms))
            if not keep_all:
                factors[left] = factors[right if right >= 0 else left] = UNIT
            advance(cost)
    return factors


def exact_contraction(problem: Problem, plan: Plan) -> Contraction:
    sizes = problem.sizes
    is_worth_numpy = plan.cost > _NUMPY_IMPORT_SECONDS or "numpy" in sys.modules
    most_terms = _ARRAY_TERMS if is_worth_numpy else _LIST_TERMS
    has_symbols = bool(problem.source.weigher.symbols)

    def contraction(left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int) -> Factor:
        if has_symbols:
            _check_polynomials(left, right)
        if terms <= most_terms:
            return contract(left, right, kept, summed, sizes)
        from problog_lite.inference.arrays import contract_arrays

        return contract_arrays(left, right, kept, sizes, object)

    return contraction


def _check_polynomials(left: Factor, right: Factor) -> None:
    from problog_lite.exact.formula import check_product

    def longest(factor: Factor) -> object:
        cells = getattr(factor.cells, "flat", factor.cells)
        return max(cells, key=lambda cell: 0 if type(cell) is int else len(cell))

    first, second = longest(left), longest(right)
    if type(first) is not int and type(second) is not int:
        check_product(first, second)
