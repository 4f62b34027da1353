"""Carry out a plan."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.inference.elimination.factors import UNIT, Factor, Scope, contract
from problog_lite.inference.elimination.plan import Plan, Step
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.progress import WATCHER

# Multiplies two factors, keeps the first scope and sums out the second, in so many terms.
Contraction = Callable[[Factor, Factor, Scope, Scope, int], Factor]

_IMPORT_SECONDS = 0.07
_LONG_BITS = 800
_UNNOTICED_SECONDS = 0.1
_ARRAY_TERMS = 200
_LIST_TERMS = 20_000


def check_plan(plan: Plan, exact: bool = True, keep_all: bool = False) -> None:
    if is_affordable(plan, keep_all):
        return
    estimate = "more than can be counted"
    if plan.cost < 1e100:
        memory = plan.all_memory if keep_all else plan.memory
        estimate = f"about {memory / 1e9:.2g} GB and {plan.cost:.2g} seconds"
    floats_fit = exact and 8 * plan.largest <= limits.FACTOR_BYTES
    advice = "--float, which needs less of both, or " * floats_fit + "sample P(...) for an estimate"
    advice = "`map` over fewer variables" if keep_all else advice
    raise LimitError(
        f"This question is past the limit of {limits.FACTOR_BYTES / 1e9:g} GB for factors or "
        f"{limits.ESTIMATED_SECONDS:,} seconds: the best plan found needs {estimate}.\n"
        f"Try {advice}."
    )


def is_affordable(plan: Plan, keep_all: bool = False) -> bool:
    # A step holds two factors and its result at once, so keeping all of them may take twice that.
    memory = plan.all_memory / 2 if keep_all else plan.memory
    return memory <= limits.FACTOR_BYTES and plan.cost <= limits.ESTIMATED_SECONDS


def run_plan(
    plan: Plan, inputs: list[Factor], contraction: Contraction, keep_all: bool = False
) -> list[Factor]:
    """The inputs, then each step's result. Those used up are let go, unless `keep_all`."""
    factors = list(inputs)
    for step in watched(plan.steps, plan.cost):
        other = factors[step.right] if step.right >= 0 else UNIT
        factors.append(contraction(factors[step.left], other, step.kept, step.summed, step.terms))
        if not keep_all:
            factors[step.left] = factors[step.right if step.right >= 0 else step.left] = UNIT
    return factors


def watched(steps: Sequence[Step], cost: float) -> Iterable[Step]:
    """The steps, each reported to whoever is watching once it is done."""
    return steps if cost < _UNNOTICED_SECONDS else _reported(steps, cost)


def _reported(steps: Sequence[Step], cost: float) -> Iterator[Step]:
    with WATCHER.get()(cost) as advance:
        for step in steps:
            yield step
            advance(step.cost)


def exact_inputs(problem: Problem, plan: Plan) -> list[Factor]:
    """The problem's factors, in GMP's integers where the numbers grow long enough to repay it."""
    bits = sum([potential.bits for potential in problem.potentials])
    if bits < _LONG_BITS or problem.source.weigher.symbols or not _is_worth("gmpy2", plan):
        return problem.factors()
    from gmpy2 import mpz

    return [Factor(factor.scope, list(map(mpz, factor.cells))) for factor in problem.factors()]


def exact_contraction(problem: Problem, plan: Plan) -> Contraction:
    sizes = problem.sizes
    most_terms = _ARRAY_TERMS if _is_worth("numpy", plan) else _LIST_TERMS
    has_symbols = bool(problem.source.weigher.symbols)

    def contraction(left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int) -> Factor:
        if has_symbols:
            _check_polynomials(left, right)
        if terms <= most_terms:
            return contract(left, right, kept, summed, sizes)
        from problog_lite.inference.elimination.arrays import contract_arrays

        return contract_arrays(left, right, kept, sizes, object)

    return contraction


def _is_worth(module: str, plan: Plan) -> bool:
    return plan.cost > _IMPORT_SECONDS or module in sys.modules


def _check_polynomials(left: Factor, right: Factor) -> None:
    from problog_lite.exact.formula import check_product

    def longest(factor: Factor) -> object:
        cells = getattr(factor.cells, "flat", factor.cells)
        return max(cells, key=lambda cell: 0 if type(cell) is int else len(cell))

    first, second = longest(left), longest(right)
    if type(first) is not int and type(second) is not int:
        check_product(first, second)
