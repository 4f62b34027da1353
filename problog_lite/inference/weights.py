"""Probabilities as whole weights over a common scale, so that only the last step divides."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm
from typing import TYPE_CHECKING, TypeAlias

from problog_lite.errors import ImpossibleEvidenceError
from problog_lite.exact.numbers import Number, lowest_terms
from problog_lite.network.network import Network

if TYPE_CHECKING:
    from flint import fmpz_mpoly
    from gmpy2 import mpz

Weight: TypeAlias = "int | mpz | fmpz_mpoly"  # An integer, a long one, or a polynomial.


class WeightRing:
    """The integers or, for a network with symbols, the polynomials in those symbols."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.symbols: tuple[str, ...] = ()  # Looked for only once a formula turns up.

    def ratio(self, number: Number) -> tuple[Weight, Weight]:
        """The numerator and the denominator."""
        if isinstance(number, Fraction):
            return number.as_integer_ratio()
        from problog_lite.exact.formula import polynomials

        self.symbols = self._network.symbols
        return polynomials(number, self.symbols)

    def clear_denominators(self, rows: Sequence[Sequence[Number]]) -> tuple[list[Weight], Weight]:
        """All the rows' entries as weights, and the one scale that they share."""
        # Readers give equal rows and equal numbers one object, so few need converting. They are
        # told apart by identity, since hashing a fraction costs more than converting it.
        distinct_rows = dict(zip(map(id, rows), rows, strict=True))
        entries = list(chain.from_iterable(distinct_rows.values()))
        distinct = dict(zip(map(id, entries), entries, strict=True))
        ratios = list(map(self.ratio, distinct.values()))
        scale = _common_multiple([bottom for _, bottom in ratios])
        weights = dict(
            zip(distinct, [top * (scale // bottom) for top, bottom in ratios], strict=True)
        )
        cells = map(weights.__getitem__, map(id, entries))
        if len(distinct_rows) == len(rows):
            return list(cells), scale
        weighed = dict(zip(distinct_rows, zip(*[cells] * len(rows[0]), strict=True), strict=True))
        return list(chain.from_iterable(map(weighed.__getitem__, map(id, rows)))), scale

    def quotient(self, top: Weight, bottom: Weight) -> Number:
        if not self.symbols:
            return lowest_terms(top, bottom)
        from problog_lite.exact.formula import quotient

        return quotient(self.symbols, top, bottom)

    def normalize(self, weights: Sequence[Weight]) -> list[Number]:
        total = sum(weights)
        require_possible(total)
        return [self.quotient(weight, total) for weight in weights]


def require_possible(weight: object) -> None:
    """Refuse evidence whose weight is 0."""
    if not weight:
        raise ImpossibleEvidenceError("The evidence is impossible.")


def product(weights: Iterable[Weight]) -> Weight:
    """Multiplied in pairs, which keeps a product of many thousands from taking quadratic time."""
    level = list(weights) or [1]
    while len(level) > 1:
        odd_one = level[-1:] if len(level) % 2 else []
        level = [a * b for a, b in zip(level[::2], level[1::2], strict=False)] + odd_one
    return level[0]


def _common_multiple(bottoms: list[Weight]) -> Weight:
    multiple: Weight = lcm(*{bottom for bottom in bottoms if isinstance(bottom, int)})
    for bottom in bottoms:
        if not isinstance(bottom, int):
            multiple = multiple * bottom // bottom.gcd(bottom**0 * multiple)
    return multiple
