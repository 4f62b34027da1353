"""`contract` for large factors, as NumPy matrix products."""

from math import prod
from typing import Any

import numpy as np

from problog_lite.inference.elimination.factors import Factor, Scope, Sizes

_UNBROKEN_TERMS = 2_000_000


def contract_arrays(left: Factor, right: Factor, kept: Scope, sizes: Sizes, dtype: Any) -> Factor:
    """The result's variables come in whatever order saves a copy."""
    shared = tuple(variable for variable in left.scope if variable in right.scope)
    batch = tuple(variable for variable in shared if variable in kept)
    inner = tuple(variable for variable in shared if variable not in kept)
    rows = tuple(v for v in left.scope if v in kept and v not in shared)
    columns = tuple(v for v in right.scope if v in kept and v not in shared)
    first = _matrices(left, (batch, rows, inner), sizes, dtype)
    second = _matrices(right, (batch, inner, columns), sizes, dtype)
    cells = _product(first, second, np.matmul if inner else np.multiply)
    scope = batch + rows + columns
    return Factor(scope, cells.reshape([sizes[variable] for variable in scope]))


def _product(first: Any, second: Any, multiply: Any) -> Any:
    """In pieces if it is long, since Ctrl-C is only noticed between NumPy's calls."""
    if first.dtype != object or first.size * second.shape[2] <= _UNBROKEN_TERMS:
        return multiply(first, second)
    shape = (*first.shape[:2], second.shape[2])
    axis = shape.index(max(shape))
    if shape[axis] == 1:
        return multiply(first, second)
    firsts = [first] * 2 if axis == 2 else np.array_split(first, 2, axis)
    seconds = [second] * 2 if axis == 1 else np.array_split(second, 2, axis)
    return np.concatenate(list(map(_product, firsts, seconds, [multiply] * 2)), axis)


def as_array(factor: Factor, sizes: Sizes, dtype: Any) -> Any:
    cells = factor.cells
    if not isinstance(cells, np.ndarray):
        cells = np.fromiter(cells, dtype, len(cells))
    return cells.reshape([sizes[variable] for variable in factor.scope])


def _matrices(factor: Factor, groups: tuple[Scope, Scope, Scope], sizes: Sizes, dtype: Any) -> Any:
    """The factor as a stack of matrices. Variables in none of the groups are summed out."""
    wanted = [factor.scope.index(variable) for group in groups for variable in group]
    others = [axis for axis in range(len(factor.scope)) if axis not in wanted]
    shape = [prod([sizes[variable] for variable in group]) for group in groups]
    cells = as_array(factor, sizes, dtype).transpose(wanted + others)
    return cells.reshape([*shape, -1]).sum(axis=-1) if others else cells.reshape(shape)


def maximise_arrays(
    left: Factor, right: Factor, kept: Scope, dropped: Scope, sizes: Sizes
) -> Factor:
    """Like a contraction, with the largest term in place of the sum."""
    whole = contract_arrays(left, right, kept + dropped, sizes, object)
    cells = _matrices(whole, ((), kept, dropped), sizes, object).max(axis=-1)
    return Factor(kept, cells.reshape([sizes[variable] for variable in kept]))
