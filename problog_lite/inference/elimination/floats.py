"""The same plans in floating point, on request, with no underflow."""

from collections.abc import Callable, Iterable
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from problog_lite.inference.elimination.arrays import contract_arrays
from problog_lite.inference.elimination.factors import Factor, Scope, contract
from problog_lite.inference.elimination.potentials import Potential, members
from problog_lite.inference.elimination.problem import Problem
from problog_lite.inference.elimination.variable_elimination import Contraction

_Result = TypeVar("_Result")

# No product of two cells between these can underflow, and no sum of such products overflow.
_SMALLEST, _LARGEST = 1e-140, 1e140
_ARRAY_TERMS = 60


class _TooSmallError(Exception):
    """A factor's cells span more than a float can."""


def approximately(problem: Problem, job: Callable[[list[Factor], Contraction], _Result]) -> _Result:
    """Run the job on factors that are each right only up to a scale of their own."""
    try:
        return job(_float_factors(problem), _contraction(problem, float))
    except _TooSmallError:
        with localcontext(prec=20, Emin=MIN_EMIN, Emax=MAX_EMAX):
            factors = [Factor(f.scope, list(map(Decimal, f.cells))) for f in problem.factors()]
            return job(factors, _contraction(problem, object))


def shares(weights: Iterable[Any]) -> list[Fraction]:
    exact = list(map(Fraction, weights))
    total = sum(exact)
    return [weight / total for weight in exact] if total else []


def _float_factors(problem: Problem) -> list[Factor]:
    factors = []
    for potential, scope in zip(problem.potentials, problem.scopes, strict=True):
        if potential.floats is None:
            potential.floats = _as_floats(potential)
        cells = potential.floats
        if scope is not potential.scope:
            for axis, domain in enumerate(problem.domains_of(potential)):
                if domain != potential.whole[axis]:
                    cells = cells.take(members(domain), axis)
        factors.append(Factor(scope, cells))
    return factors


def _as_floats(potential: Potential) -> Any:
    cells = potential.factor.cells
    if potential.scale > _LARGEST:
        return np.array(_rescaled_list(cells)).reshape(potential.shape)
    return np.array(cells, float).reshape(potential.shape) / float(potential.scale)


def _rescaled_list(cells: Any) -> list[float]:
    top = max(cells) or 1
    if min(filter(None, cells), default=top) / top < _SMALLEST:
        raise _TooSmallError
    return [cell / top for cell in cells]


def _rescaled_array(cells: Any) -> Any:
    top = cells.max()
    if not 1e-20 < top < 1e20 and top:
        cells /= top
    if cells.min() < _SMALLEST and np.count_nonzero(cells < _SMALLEST) != np.count_nonzero(
        cells == 0
    ):
        raise _TooSmallError
    return cells


def _contraction(problem: Problem, dtype: type) -> Contraction:
    def contraction(left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int) -> Factor:
        if terms <= _ARRAY_TERMS:
            made = contract(left, right, kept, summed, problem.sizes)
            return Factor(kept, _rescaled_list(made.cells)) if dtype is float else made
        made = contract_arrays(left, right, kept, problem.sizes, dtype)
        return Factor(made.scope, _rescaled_array(made.cells)) if dtype is float else made

    return contraction
