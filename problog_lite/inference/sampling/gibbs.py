"""Gibbs sampling (Russell and Norvig's GIBBS-ASK), in many independent chains at once.

The chains' averages are independent even though their steps are not, so their spread gives a
standard error that allows for correlation.
"""

from collections.abc import Sequence
from functools import reduce
from math import ceil, inf
from operator import add

import numpy as np

from problog_lite.inference.progress import WATCHER
from problog_lite.inference.sampling.ergodicity import FamilyTable, ergodic_tables
from problog_lite.inference.sampling.forward import (
    SECONDS_A_DRAW,
    batch_size,
    check_draws,
    outcomes_of,
    weighted_samples,
)
from problog_lite.inference.sampling.sampled_cpds import (
    Floats,
    Indices,
    Particles,
    SampledCPD,
    intervals,
    sampled_cpds,
)
from problog_lite.inference.sampling.tallies import Allowed, Tally, standard_error
from problog_lite.network.events import Event
from problog_lite.network.network import Network

BURN_IN = 100
_FEWEST_CHAINS, _MOST_CHAINS = 100, 500
_SWEEPS = 1_000  # More chains are added once they are this long.
_CANDIDATES = 300  # The weighted samples that each chain's start is picked from.
_DRAWS_A_STEP = 10  # A step costs about as much as this many forward draws.


def _chain_count(samples: int) -> int:
    return min(samples, max(_FEWEST_CHAINS, min(_MOST_CHAINS, samples // _SWEEPS)))


def gibbs_tally(
    network: Network, target: Event | Sequence[str], allowed: Allowed, samples: int, seed: int
) -> Tally | None:
    """A sample is one chain's state after a sweep. None if no possible start was found."""
    cpds, generator = sampled_cpds(network, allowed), np.random.default_rng(seed)
    families = ergodic_tables(cpds)
    outcomes, count = outcomes_of(target, network)
    chains = _chain_count(samples)
    sweeps = range(-BURN_IN, ceil(samples / chains))
    work = chains * len(cpds) * _DRAWS_A_STEP
    check_draws(work * (BURN_IN + sweeps.stop))
    if (state := _starts(cpds, chains, generator)) is None:
        return None
    blankets = _blankets(families, allowed)
    counts = np.zeros((chains, count))
    with WATCHER.get()(work * len(sweeps) * SECONDS_A_DRAW) as advance:
        for sweep in sweeps:
            for name, tables in blankets.items():
                state[name] = _resampled(tables, state, generator.random(chains))
            if sweep >= 0:
                counted = np.arange(min(chains, samples - sweep * chains))
                counts[counted, outcomes(state)[counted]] += 1
            advance(work * SECONDS_A_DRAW)
    return _tally(counts)


def _starts(
    cpds: Sequence[SampledCPD], chains: int, generator: np.random.Generator
) -> dict[str, Indices] | None:
    """Each chain picks its start, by weight, from weighted samples of its own."""
    state = {cpd.name: np.zeros(chains, cpd.kind) for cpd in cpds}
    best, columns = np.full(chains, -inf), np.arange(chains)
    depth = max(1, min(_CANDIDATES, batch_size(cpds) // chains))
    for _ in range(ceil(_CANDIDATES / depth)):
        drawn, logs = weighted_samples(cpds, depth * chains, generator, weighted=True)
        # The largest of log weight plus Gumbel noise is a draw in proportion to the weights.
        keys = (logs + generator.gumbel(size=len(logs))).reshape(depth, chains)
        picks, is_better = keys.argmax(axis=0) * chains + columns, keys.max(axis=0) > best
        state = {name: np.where(is_better, drawn[name][picks], old) for name, old in state.items()}
        best = np.maximum(best, keys.max(axis=0))
    if not len(found := np.flatnonzero(best > -inf)):
        return None
    sources = np.where(best > -inf, columns, np.resize(found, chains))
    return {name: values[sources] for name, values in state.items()}


def _blankets(families: Sequence[FamilyTable], allowed: Allowed) -> dict[str, list[FamilyTable]]:
    """For each variable that can change, the tables that mention it, with its own axis first."""
    blankets: dict[str, list[FamilyTable]] = {
        family.name: [] for family in families if len(allowed.get(family.name, ())) != 1
    }
    for family in families:
        for axis, name in enumerate(family.scope):
            if name in blankets:
                scope = (name, *family.scope[:axis], *family.scope[axis + 1 :])
                blankets[name].append(FamilyTable(name, scope, np.moveaxis(family.cells, axis, 0)))
    return blankets


def _resampled(tables: Sequence[FamilyTable], state: Particles, uniform: Floats) -> Indices:
    logs = reduce(add, [table.given(state) for table in tables])
    return np.asarray((uniform >= intervals(logs)[0]).sum(axis=0))


def _tally(counts: Floats) -> Tally:
    chains, samples = len(counts), counts.sum()
    shares = counts.sum(axis=0) / samples
    residues = counts - counts.sum(axis=1, keepdims=True) * shares
    variances = (residues**2).sum(axis=0) / samples**2 * chains / max(1, chains - 1)
    # Where the chains all agree, nothing shows that a chain is worth more than one sample.
    worth = [
        min(samples, p * (1 - p) / variance) if variance > 0 else chains
        for p, variance in zip(shares, variances, strict=True)
    ]
    errors = tuple(map(float, map(standard_error, variances, worth)))
    effective = worth[int(np.argmax(variances))]
    return Tally(tuple(shares.tolist()), errors, int(samples), float(effective), chains)
