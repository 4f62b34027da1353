"""Whether a model's zeros could trap a chain that changes one variable at a time.

The chain is safe just when such changes lead from any possible state to any other. Only tables
with zeros can prevent that, and groups of them that share no variable can be judged apart.
"""

from collections.abc import Iterator, Sequence
from math import inf, prod
from typing import NamedTuple

import numpy as np

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.graph.dag import connected_components
from problog_lite.inference.sampling.sampled_cpds import (
    Booleans,
    Floats,
    Indices,
    Particles,
    SampledCPD,
    sampled_cpds,
)
from problog_lite.inference.sampling.tallies import Allowed
from problog_lite.inference.weights import require_possible
from problog_lite.network.network import Network
from problog_lite.wording import listed

_SEARCHED_STATES = 1 << 18
_INSTEAD = "Likelihood weighting works here: sample P(...) by weighting."


class FamilyTable(NamedTuple):
    """A variable's log probabilities, with one axis for each of `scope`."""

    name: str
    scope: tuple[str, ...]
    cells: Floats

    def given(self, state: Particles) -> Floats:
        """A row for each value of the first variable, and a column for each sample of the rest."""
        index: list[slice | Indices] = [slice(None), *[state[name] for name in self.scope[1:]]]
        return self.cells[tuple(index)].reshape(len(self.cells), -1)


class _Support(NamedTuple):
    """Where a `FamilyTable` is not 0."""

    name: str
    scope: tuple[str, ...]
    cells: Booleans


def check_ergodic(network: Network, allowed: Allowed) -> None:
    """Refuse a network in which Gibbs sampling could not reach every possible state."""
    ergodic_tables(sampled_cpds(network, allowed))


def ergodic_tables(cpds: Sequence[SampledCPD]) -> list[FamilyTable]:
    """The tables for a chain that passes the check. Values that the evidence rules out get 0."""
    families = []
    for cpd in cpds:
        if (rows := prod(cpd.sizes)) > limits.TABLE_CELLS // cpd.size:
            raise KBError(
                f"Gibbs sampling needs a table for {cpd.name}, and with {len(cpd.parents):,} "
                f"parents it would pass the limit of {limits.TABLE_CELLS:,} cells. {_INSTEAD}"
            )
        grid = np.indices(cpd.sizes, np.min_scalar_type(max(cpd.sizes, default=0)))
        parents = dict(zip(cpd.parents, grid.reshape(len(cpd.sizes), rows), strict=True))
        logs = np.broadcast_to(cpd.masked(cpd.logs(parents)), (cpd.size, rows))
        cells = logs.reshape(cpd.size, *cpd.sizes)
        families.append(FamilyTable(cpd.name, (cpd.name, *cpd.parents), cells))
    _check_supports([_Support(name, scope, cells > -inf) for name, scope, cells in families])
    return families


def _check_supports(supports: list[_Support]) -> None:
    for group in _groups(_narrowed(supports)):
        scope = {n: size for f in group for n, size in zip(f.scope, f.cells.shape, strict=True)}
        is_small = prod(scope.values()) <= _SEARCHED_STATES
        if not (is_small and _is_connected(group, scope)):
            harm = "would trap" if is_small else "could trap"
            named = listed([family.name for family in group])
            raise KBError(
                f"Gibbs sampling changes one variable at a time, and the zeros in the "
                f"probabilities of {named} {harm} it in a part of the possible states. {_INSTEAD}"
            )


def _narrowed(supports: list[_Support]) -> list[_Support]:
    """The tables that still have zeros, once every value that cannot matter is gone."""
    holders = _holders(supports)
    waiting = dict.fromkeys(holders)
    while waiting:
        name, _ = waiting.popitem()
        held = [index for index in holders[name] if name in supports[index].scope]
        slices = [_by_value(supports[index], name) for index in held]
        if not held or len(kept := _needed_values(slices)) == len(slices[0]) > 1:
            continue
        for index in held:
            family = supports[index]
            axis = family.scope.index(name)
            cells = family.cells.take(kept if len(kept) > 1 else kept[0], axis)
            scope = tuple(each for each in family.scope if len(kept) > 1 or each != name)
            supports[index] = _Support(family.name, scope, cells)
            waiting.update(dict.fromkeys(scope))
    return [family for family in supports if not family.cells.all()]


def _by_value(family: _Support, name: str) -> Booleans:
    cells = np.moveaxis(family.cells, family.scope.index(name), 0)
    return cells.reshape(len(cells), -1)


def _needed_values(slices: Sequence[Booleans]) -> list[int]:
    """A value that every state can move to stands for all. Otherwise, the possible ones."""
    possible = np.all([each.any(axis=1) for each in slices], axis=0)
    require_possible(possible.any())
    safe = np.all([(each >= each[possible].any(axis=0)).all(axis=1) for each in slices], axis=0)
    return [int(safe.argmax())] if safe.any() else [*map(int, np.flatnonzero(possible))]


def _holders(families: Sequence[_Support]) -> dict[str, list[int]]:
    holders: dict[str, list[int]] = {}
    for index, family in enumerate(families):
        for name in family.scope:
            holders.setdefault(name, []).append(index)
    return holders


def _groups(families: Sequence[_Support]) -> Iterator[list[_Support]]:
    holders = _holders(families)
    joined = connected_components(
        holders, lambda name: (other for i in holders[name] for other in families[i].scope)
    )
    for names in joined:
        yield [families[i] for i in sorted({i for name in names for i in holders[name]})]


def _is_connected(group: Sequence[_Support], scope: dict[str, int]) -> bool:
    axes = {name: axis for axis, name in enumerate(scope)}
    possible = np.ones([*scope.values()], bool)
    for family in group:
        cells = family.cells.reshape(family.cells.shape + (1,) * (len(axes) - len(family.scope)))
        possible &= np.moveaxis(cells, range(len(family.scope)), [axes[n] for n in family.scope])
    require_possible(possible.any())
    reached = np.zeros_like(possible)
    reached.flat[possible.argmax()] = True
    count = 0
    while count < (count := int(reached.sum())):
        for axis in axes.values():
            reached = reached.any(axis=axis, keepdims=True) & possible
    return count == int(possible.sum())
