"""The product and sum of two large factors, as one NumPy matrix product."""

import numpy as np

from problog_lite.inference.elimination.factors import CellArray, Factor, Scope, Sizes, cell_count

_UNBROKEN_TERMS = 2_000_000


def sum_product(left: Factor, right: Factor, kept: Scope, sizes: Sizes, dtype: type) -> Factor:
    """All but `kept` are summed out. Those come in whatever order saves a copy."""
    shared = tuple(variable for variable in left.scope if variable in right.scope)
    batch = tuple(variable for variable in shared if variable in kept)
    inner = tuple(variable for variable in shared if variable not in kept)
    rows = tuple(v for v in left.scope if v in kept and v not in shared)
    columns = tuple(v for v in right.scope if v in kept and v not in shared)
    first = _matrices(left, (batch, rows, inner), sizes, dtype)
    second = _matrices(right, (batch, inner, columns), sizes, dtype)
    cells = _product(first, second, np.matmul if inner else np.multiply)
    return Factor(batch + rows + columns, cells.ravel())


def max_product(left: Factor, right: Factor, kept: Scope, dropped: Scope, sizes: Sizes) -> Factor:
    """Like `sum_product`, with the largest term in place of the sum."""
    whole = sum_product(left, right, kept + dropped, sizes, object)
    return Factor(kept, _matrices(whole, ((), kept, dropped), sizes, object).max(axis=-1).ravel())


def _product(first: CellArray, second: CellArray, multiply: np.ufunc) -> CellArray:
    """In pieces if it is long, since Ctrl-C is only noticed between NumPy's calls."""
    shape = (*first.shape[:2], second.shape[2])
    if first.dtype != object or first.size * shape[2] <= _UNBROKEN_TERMS or max(shape) == 1:
        return np.asarray(multiply(first, second, order="C"))
    axis = shape.index(max(shape))
    firsts = [first] * 2 if axis == 2 else np.array_split(first, 2, axis)
    seconds = [second] * 2 if axis == 1 else np.array_split(second, 2, axis)
    return np.concatenate(list(map(_product, firsts, seconds, [multiply] * 2)), axis)


def _matrices(factor: Factor, groups: tuple[Scope, ...], sizes: Sizes, dtype: type) -> CellArray:
    """The factor as a stack of matrices. Variables in none of the three groups are summed out."""
    wanted = [factor.scope.index(variable) for group in groups for variable in group]
    others = [axis for axis in range(len(factor.scope)) if axis not in wanted]
    shape = [cell_count(group, sizes) for group in groups]
    cells = factor.cells
    if isinstance(cells, list):
        cells = np.fromiter(cells, dtype, len(cells))
    cells = cells.reshape([sizes[variable] for variable in factor.scope]).transpose(wanted + others)
    return cells.reshape([*shape, -1]).sum(axis=-1) if others else cells.reshape(shape)
