"""Factors and their operations (Koller and Friedman, chapter 9).

Variables are numbers, and `sizes[variable]` is how many values one has. Every loop over cells
runs inside `map`, and so at C's speed.

>>> A, B, sizes = 0, 1, [2, 2]
>>> prior, table = Factor((A,), [3, 7]), Factor((A, B), [9, 1, 2, 8])
>>> joint = prior.pointwise_product(table, (B, A), sizes)
>>> joint
Factor(scope=(1, 0), cells=[27, 14, 3, 56])
>>> joint.sum_out((A,), sizes), joint.max_out((A,), sizes)
(Factor(scope=(1,), cells=[41, 59]), Factor(scope=(1,), cells=[27, 56]))
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import prod
from operator import add, itemgetter, mul
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from problog_lite.inference.weights import Weight

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Scope: TypeAlias = tuple[int, ...]
Sizes: TypeAlias = Sequence[int]
CellArray: TypeAlias = "NDArray[np.object_ | np.float64]"


class Factor(Struct, frozen=True, gc=False):
    """A weight for each combination of values, last variable fastest.

    A large one holds a flat array. In floating point, floats stand in for the weights.
    """

    scope: Scope
    cells: "list[Weight] | CellArray"

    def values(self) -> list[Weight]:
        return self.cells if isinstance(self.cells, list) else self.cells.tolist()

    def at(self, assignment: Mapping[int, int], sizes: Sizes) -> Weight:
        """The cell for these values of the variables."""
        index = 0
        for variable in self.scope:
            index = index * sizes[variable] + assignment[variable]
        return self.cells[index]

    def pointwise_product(self, other: "Factor", scope: Scope, sizes: Sizes) -> "Factor":
        """`scope` is the variables of both, in the order wanted."""
        shape = tuple(map(sizes.__getitem__, scope))
        cells = self.broadcast(scope, shape)
        if other is not UNIT:
            cells = map(mul, cells, other.broadcast(scope, shape))
        return Factor(scope, list(cells))

    def sum_out(self, variables: Scope, sizes: Sizes) -> "Factor":
        """The variables are the last of the scope, so the terms of each sum lie together."""
        scope, terms = self.scope[: -len(variables)], iter(self.cells)
        count = sizes[variables[0]] if len(variables) == 1 else cell_count(variables, sizes)
        if count == 2:
            return Factor(scope, list(map(add, terms, terms)))
        if count == 3:
            return Factor(scope, list(map(add, map(add, terms, terms), terms)))
        return Factor(scope, list(map(sum, zip(*[terms] * count, strict=False))))

    def max_out(self, variables: Scope, sizes: Sizes) -> "Factor":
        """Like `sum_out`, with the largest term in place of the sum."""
        groups = zip(*[iter(self.cells)] * cell_count(variables, sizes), strict=True)
        return Factor(self.scope[: -len(variables)], list(map(max, groups)))

    def broadcast(self, scope: Scope, shape: tuple[int, ...]) -> Iterable[Weight]:
        """The cell for each combination of the variables of `scope`, which include its own."""
        cells = self.cells if isinstance(self.cells, list) else self.values()
        if self.scope == scope:
            return cells
        return _cell_picker(shape, *map(scope.index, self.scope))(cells)


UNIT = Factor((), [1])


def cell_count(scope: Iterable[int], sizes: Sizes) -> int:
    return prod(map(sizes.__getitem__, scope))


def split_scope(left: Factor, right: Factor, wanted: Scope) -> tuple[Scope, Scope]:
    """The variables of two factors: those that are wanted, and those to be summed out."""
    scope = dict.fromkeys(left.scope + right.scope)
    return tuple([v for v in scope if v in wanted]), tuple([v for v in scope if v not in wanted])


@lru_cache(maxsize=8192)
def _cell_picker(shape: tuple[int, ...], *axes: int) -> Callable[[list[Weight]], Sequence[Weight]]:
    """Picks a cell for each combination of `shape`, from a factor over these of its axes."""
    strides, stride = [0] * len(shape), 1
    for axis in axes[::-1]:
        strides[axis] = stride
        stride *= shape[axis]
    indices = [0]
    for size, stride in zip(shape[::-1], strides[::-1], strict=True):
        if stride:
            indices = [
                step + index for step in range(0, stride * size, stride) for index in indices
            ]
        else:
            indices *= size
    return itemgetter(*indices) if len(indices) > 1 else itemgetter(slice(1))
