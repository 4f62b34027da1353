"""The numbers that a plan is carried out in. Exact ones are here, and floats in `floats`."""

from collections.abc import Sequence
from importlib.util import find_spec

from problog_lite.exact.numbers import Number
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.factors import Factor, Scope
from problog_lite.inference.weights import Weight

IMPORT_SECONDS = 0.07  # What a job must cost, to repay importing NumPy and gmpy2.
_LONG_BITS = 800  # From here GMP's integers are quicker than Python's.
_ARRAY_TERMS = 200  # From here arrays are quicker than lists,
_LIST_TERMS = 20_000  # and from here even if NumPy has to be imported for one step.


class Arithmetic:
    """Exact weights. A job that is not `is_long` keeps to lists and Python's own integers."""

    dtype: type = object

    def __init__(self, graph: FactorGraph, is_long: bool = False) -> None:
        self.graph, self.sizes, self.is_long = graph, graph.sizes, is_long
        self.list_terms = _ARRAY_TERMS if is_long else _LIST_TERMS

    def factors(self) -> list[Factor]:
        """The graph's factors, in these numbers."""
        graph = self.graph
        bits = sum([potential.bits for potential in graph.potentials])
        repays_gmp = self.is_long and bits >= _LONG_BITS and not graph.source.ring.symbols
        # gmpy2 is optional. FLINT's integers are no substitute: they take up to twice as long.
        if not repays_gmp or not find_spec("gmpy2"):
            return graph.factors()
        from gmpy2 import mpz

        return [Factor(factor.scope, list(map(mpz, factor.cells))) for factor in graph.factors()]

    def sum_product(
        self, left: Factor, right: Factor, kept: Scope, summed: Scope, terms: int
    ) -> Factor:
        """Σ over `summed` of left × right, a product that has so many terms."""
        if self.graph.has_symbols:
            _check_polynomials(left, right)
        if terms > self.list_terms:
            from problog_lite.inference.elimination.arrays import sum_product

            return sum_product(left, right, kept, self.sizes, self.dtype)
        product = left.pointwise_product(right, kept + summed, self.sizes)
        return product.sum_out(summed, self.sizes) if summed else product

    def normalize(self, weights: Sequence[Weight]) -> list[Number]:
        return self.graph.source.ring.normalize(weights)


def _check_polynomials(left: Factor, right: Factor) -> None:
    from problog_lite.exact.formula import check_product

    first, second = ([c for c in each.cells if not isinstance(c, int)] for each in (left, right))
    if first and second:
        check_product(max(first, key=len), max(second, key=len))
