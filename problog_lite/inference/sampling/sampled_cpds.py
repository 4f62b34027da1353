"""A variable's CPD in floating point, for many samples at once.

Probabilities are held as logarithms, so that a tiny one is never taken for 0.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import inf, log, log1p
from typing import TypeAlias, cast

import numpy as np

from problog_lite.exact.numbers import Number
from problog_lite.inference.sampling.tallies import Allowed
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition, Rules, Variable

Floats: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.float64]]
Indices: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.intp]]
Booleans: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.bool_]]
Particles: TypeAlias = Mapping[str, Indices]  # For each variable, its value in each sample.

_TINY = 1e-300


class SampledCPD:
    """The network has no symbols, vetoes or cycles. Evidence leaves the `allowed` values."""

    def __init__(self, variable: Variable, network: Network, allowed: Iterable[int] | None) -> None:
        self.name, self.parents, self.size = variable.name, variable.parents, len(variable.values)
        self.sizes = [len(network[parent].values) for parent in self.parents]
        self.kind = np.min_scalar_type(self.size)
        self.allowed = None if allowed is None else np.isin(np.arange(self.size), [*allowed])
        self._causes = None
        if isinstance(variable.cpd, Rules):
            self._causes = [(c.body, *_cause_logs(c.chance)) for c in variable.cpd.causes]
        else:
            self._logs = np.array([[*map(logarithm, row)] for row in variable.rows]).T
            self._bounds, self._masses = intervals(self.masked(self._logs))
            self._free_bounds = intervals(self._logs)[0]

    def logs(self, state: Particles) -> Floats:
        """log P(value | parents), with one row for each value and one column for each sample."""
        if self._causes is None:
            return self._logs[:, self._row(state)]
        none, rare = np.zeros(1), np.full(1, -inf)
        for body, fails, tiny in self._causes:
            active = _all_hold(body, state)
            if tiny is None:
                none = none + np.where(active, fails, 0.0)
            else:
                rare = np.logaddexp(rare, np.where(active, tiny, -inf))
        with np.errstate(divide="ignore"):
            some = np.logaddexp(np.log(-np.expm1(none)), rare)
        return np.stack(np.broadcast_arrays(some, none))

    def masked(self, logs: Floats) -> Floats:
        return logs if self.allowed is None else np.where(self.allowed[:, None], logs, -inf)

    def draw(
        self, state: Particles, uniform: Floats, weighted: bool
    ) -> tuple[Indices, Floats | float | None]:
        """A value for each sample, and the logarithm of what the evidence multiplies its weight by.

        If `weighted`, only allowed values are drawn. If not, any other gives a weight of 0.
        """
        if self._causes is None:
            row = self._row(state)
            bounds = (self._bounds if weighted else self._free_bounds).take(row, axis=1)
            masses = 0.0 if self.allowed is None else self._masses[row]
        else:
            logs = self.logs(state)
            bounds, masses = intervals(self.masked(logs) if weighted else logs)
        values = (uniform >= bounds).sum(axis=0, dtype=self.kind)
        if self.allowed is None:
            return values, None
        return values, masses if weighted else np.where(self.allowed[values], 0.0, -inf)

    def _row(self, state: Particles) -> Indices:
        row = np.zeros(1, np.intp)
        for parent, size in zip(self.parents, self.sizes, strict=True):
            row = row * size + state[parent]
        return row


def sampled_cpds(network: Network, allowed: Allowed) -> list[SampledCPD]:
    """Parents first."""
    return [SampledCPD(each, network, allowed.get(each.name)) for each in network.in_order()]


def intervals(logs: Floats) -> tuple[Floats, Floats]:
    """For columns of log weights: where each value but the last ends in 0..1, and the log total."""
    top = logs.max(axis=0)
    is_possible = top > -inf
    sums = np.exp(logs - np.where(is_possible, top, 0.0)).cumsum(axis=0)
    total = np.where(is_possible, sums[-1], 1.0)
    return sums[:-1] / total, top + np.log(total)


def logarithm(number: Number) -> float:
    top, bottom = cast(Fraction, number).as_integer_ratio()
    return log(top) - log(bottom) if top else -inf


def _cause_logs(chance: Number) -> tuple[float, float | None]:
    """log(1 - chance), and log(chance) if the chance is too small to show in that."""
    rounded = float(cast(Fraction, chance))
    if rounded < _TINY:
        return 0.0, logarithm(chance)
    return log1p(-rounded) if rounded < 0.5 else logarithm(1 - chance), None


def _all_hold(body: Iterable[Condition], state: Particles) -> Booleans | bool:
    active: Booleans | bool = True
    for name, value, holds in body:
        active = active & ((state[name] == value) if holds else (state[name] != value))
    return active
