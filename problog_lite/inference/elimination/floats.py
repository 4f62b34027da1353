"""The same plans in floating point, on request, with no underflow.

Each factor is right only up to a scale of its own, which normalizing cancels.
"""

from collections.abc import Callable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import CellArray, Factor, Scope
from problog_lite.inference.elimination.potentials import Potential, members
from problog_lite.inference.weights import Weight, require_possible
from problog_lite.network.network import Network

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Result = TypeVar("_Result")

# No product of two cells between these can underflow, and no sum of such products overflow.
_SMALLEST, _LARGEST = 1e-140, 1e140
_ARRAY_TERMS = 60


class _UnderflowError(Exception):
    """A factor's cells span more than a float can."""


def approximately(graph: FactorGraph, job: Callable[[Arithmetic], _Result]) -> _Result:
    """Run the job in floats or, if those would underflow, in decimals."""
    try:
        return job(_Floats(graph))
    except _UnderflowError:
        with localcontext(prec=20, Emin=MIN_EMIN, Emax=MAX_EMAX):
            return job(_Decimals(graph))


class _Approximate(Arithmetic):
    def __init__(self, graph: FactorGraph) -> None:
        super().__init__(graph)
        self.list_terms = _ARRAY_TERMS

    def normalize(self, weights: Sequence[Weight]) -> list[Number]:
        exact = list(map(Fraction, weights))
        require_possible(total := sum(exact))
        return [weight / total for weight in exact]


class _Decimals(_Approximate):
    def factors(self) -> list[Factor]:
        return [Factor(f.scope, list(map(Decimal, f.cells))) for f in self.graph.factors()]


class _Floats(_Approximate):
    dtype = float

    def factors(self) -> list[Factor]:
        graph, factors = self.graph, []
        converted = graph.network.derived(_converted_potentials)
        for potential, scope in zip(graph.potentials, graph.scopes, strict=True):
            if (cells := converted.get(potential)) is None:
                cells = converted[potential] = _as_floats(potential)
            if scope is not potential.scope:
                for axis, domain in enumerate(graph.domains_of(potential)):
                    if domain != potential.whole[axis]:
                        cells = cells.take(members(domain), axis)
            factors.append(Factor(scope, cells.ravel()))
        return factors

    def sum_product(
        self, left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int
    ) -> Factor:
        made = Arithmetic.sum_product(self, left, right, kept, summed, terms)
        if isinstance(made.cells, list):
            return Factor(made.scope, _rescaled(made.cells))
        _rescale_in_place(made.cells.view(np.float64))
        return made


def _converted_potentials(_: Network) -> dict[Potential, CellArray]:
    """A network's potentials as floats, filled as its questions need them."""
    return {}


def _as_floats(potential: Potential) -> CellArray:
    if potential.scale > _LARGEST:
        return np.array(_rescaled(potential.cells)).reshape(potential.shape)
    return np.reshape(np.array(potential.cells, float) / float(potential.scale), potential.shape)


def _rescaled(cells: list[Weight]) -> list[Weight]:
    top = max(cells) or 1
    if min(filter(None, cells), default=top) / top < _SMALLEST:
        raise _UnderflowError
    return [cell / top for cell in cells]


def _rescale_in_place(cells: "NDArray[np.float64]") -> None:
    top = cells.max()
    if top and not 1e-20 < top < 1e20:
        cells /= top
    if cells.min() < _SMALLEST and ((cells > 0) & (cells < _SMALLEST)).any():
        raise _UnderflowError
