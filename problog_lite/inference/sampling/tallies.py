"""From weighted counts to estimates and their standard errors."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Literal, TypeAlias

from msgspec import Struct

Method: TypeAlias = Literal["prior", "rejection", "weighting", "gibbs"]
Allowed: TypeAlias = Mapping[str, frozenset[int]]


class Tally(Struct, frozen=True):
    shares: tuple[float, ...]  # One for each outcome.
    errors: tuple[float, ...]
    kept: int  # The samples whose weight is not 0.
    effective: float  # How many independent samples of equal weight these are worth.
    chains: int = 0  # Of Gibbs sampling.


def weighted_tally(sums: Sequence[float], squares: Sequence[float], kept: int) -> Tally:
    """From each outcome's sum of weights and of their squares, by the delta method."""
    total, spread = sum(sums), sum(squares)
    shares = tuple(each / total for each in sums)
    effective = total**2 / spread
    errors = tuple(
        standard_error((own * (1 - p) ** 2 + (spread - own) * p**2) / total**2, effective)
        for p, own in zip(shares, squares, strict=True)
    )
    return Tally(shares, errors, kept, effective)


def standard_error(variance: float, effective: float) -> float:
    """Samples that all agree show no variance, so the pull of one more sample is added to it."""
    return min(0.5, sqrt(variance + (effective + 1) ** -2))
