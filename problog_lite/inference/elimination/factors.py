"""Factors, and the one operation on them: multiply two and sum some variables out."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod
from operator import add, itemgetter, mul
from typing import Any

from msgspec import Struct

from problog_lite.inference.weights import Weight

Scope = tuple[int, ...]
Sizes = Sequence[int]
Picker = Callable[[Any], Sequence[Weight]]


class Factor(Struct, frozen=True, gc=False):
    """A weight for each combination of values, last variable fastest."""

    scope: Scope
    cells: Any  # A sequence, or a NumPy array with one axis for each variable.


UNIT = Factor((), (1,))


def contract(left: Factor, right: Factor, kept: Scope, summed: Scope, sizes: Sizes) -> Factor:
    """Σ over `summed` of left × right. Every loop runs inside `map`, and so at C's speed."""
    loop = kept + summed
    shape = tuple([sizes[variable] for variable in loop])
    terms = map(mul, spread(left, loop, shape), spread(right, loop, shape))
    if not summed:
        return Factor(kept, list(terms))
    count = prod(shape[len(kept) :])
    if count == 2:
        return Factor(kept, list(map(add, terms, terms)))
    if count == 3:
        return Factor(kept, list(map(add, map(add, terms, terms), terms)))
    return Factor(kept, list(map(sum, zip(*[terms] * count, strict=False))))


def spread(factor: Factor, loop: Scope, shape: tuple[int, ...]) -> Sequence[Weight]:
    """The factor's weight at each combination of the variables of `loop`, which include its own."""
    cells: Sequence[Weight] = factor.cells
    if type(cells) is not list and type(cells) is not tuple:
        cells = factor.cells.ravel().tolist()
    if factor.scope == loop:
        return cells
    return _spreader(shape, *map(loop.index, factor.scope))(cells)


@lru_cache(maxsize=8192)
def _spreader(shape: tuple[int, ...], *axes: int) -> Picker:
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
