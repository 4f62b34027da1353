"""Factors, and the one operation on them: multiply two and sum some variables out."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import add, itemgetter, mul
from typing import Any, NamedTuple

from problog_lite.inference.weights import Weight

Scope = tuple[int, ...]
Sizes = Sequence[int] | dict[int, int]
Picker = Callable[[Any], Sequence[Weight]]


class Factor(NamedTuple):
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
    count = 1
    for size in shape[len(kept) :]:
        count *= size
    if count == 2:
        return Factor(kept, list(map(add, terms, terms)))
    return Factor(kept, list(map(sum, zip(*[terms] * count, strict=True))))


def spread(factor: Factor, loop: Scope, shape: tuple[int, ...]) -> Sequence[Weight]:
    """The factor's weight at each combination of the variables of `loop`, which include its own."""
    scope, cells = factor
    if type(cells) is not list and type(cells) is not tuple:
        cells = cells.ravel().tolist()
    if scope == loop:
        return cells  # type: ignore[no-any-return]
    return _spreader(shape, tuple(map(loop.index, scope)))(cells)


def picker(offsets: Sequence[Sequence[int]]) -> Picker:
    """Picks the cell at every sum of one offset from each axis, last axis fastest."""
    indices = [0]
    for axis in offsets:
        indices = [index + offset for index in indices for offset in axis]
    return (
        itemgetter(*indices) if len(indices) > 1 else itemgetter(slice(indices[0], indices[0] + 1))
    )


@lru_cache(maxsize=8192)
def _spreader(shape: tuple[int, ...], axes: tuple[int, ...]) -> Picker:
    offsets: list[Sequence[int]] = [(0,) * size for size in shape]
    stride = 1
    for axis in reversed(axes):
        offsets[axis] = range(0, stride * shape[axis], stride)
        stride *= shape[axis]
    return picker(offsets)
