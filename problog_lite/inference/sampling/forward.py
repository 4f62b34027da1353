"""Prior sampling, rejection sampling and likelihood weighting, a batch of samples at a time.

They are Russell and Norvig's PRIOR-SAMPLE, REJECTION-SAMPLING and LIKELIHOOD-WEIGHTING.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf

import numpy as np

from problog_lite import limits
from problog_lite.errors import LimitError
from problog_lite.inference.progress import WATCHER
from problog_lite.inference.sampling.sampled_cpds import (
    Booleans,
    Floats,
    Indices,
    Particles,
    SampledCPD,
    sampled_cpds,
)
from problog_lite.inference.sampling.tallies import Allowed, Tally, weighted_tally
from problog_lite.network.events import AllOf, Event, Is
from problog_lite.network.network import Network
from problog_lite.network.variable import Rules

Outcomes = Callable[[Particles], Indices]  # The index of the outcome that each sample shows.

SECONDS_A_DRAW = 2e-8
_BATCH_CELLS = 64_000_000
_BATCH_ROW_CELLS = 2_000_000
_LARGEST_BATCH = 32_768


def outcomes_of(target: Event | Sequence[str], network: Network) -> tuple[Outcomes, int]:
    """With their number: true then false for an event, or the variables' joint values."""
    if not isinstance(target, Sequence):
        return (lambda state: np.where(_holds(target, state), 0, 1)), 2
    shape = [len(network[name].values) for name in target]
    return (lambda s: np.ravel_multi_index([s[n] for n in target], shape)), int(np.prod(shape))


def forward_tally(
    network: Network,
    target: Event | Sequence[str],
    allowed: Allowed,
    samples: int,
    seed: int,
    weighted: bool,
) -> Tally | None:
    """None if no sample agrees with the evidence. The network has no cycles or vetoes."""
    work = draws_in(network)
    check_draws(samples * work)
    cpds, generator = sampled_cpds(network, allowed), np.random.default_rng(seed)
    outcomes, count = outcomes_of(target, network)
    # The sums are in units of the largest weight so far, which keeps them clear of underflow.
    sums, squares, unit, kept = np.zeros(count), np.zeros(count), -inf, 0
    with WATCHER.get()(samples * work * SECONDS_A_DRAW) as advance:
        for size in batches(samples, cpds):
            state, logs = weighted_samples(cpds, size, generator, weighted)
            advance(size * work * SECONDS_A_DRAW)
            if (top := max(unit, logs.max())) == -inf:
                continue
            weights, shrink, seen = np.exp(logs - top), np.exp(unit - top), outcomes(state)
            sums = sums * shrink + np.bincount(seen, weights, count)
            squares = squares * shrink**2 + np.bincount(seen, weights**2, count)
            unit, kept = top, kept + int((logs > -inf).sum())
    return weighted_tally(sums.tolist(), squares.tolist(), kept) if kept else None


def weighted_samples(
    cpds: Sequence[SampledCPD], size: int, generator: np.random.Generator, weighted: bool
) -> tuple[dict[str, Indices], Floats]:
    """So many samples, parents first, and the logarithms of their weights."""
    state: dict[str, Indices] = {}
    logs = np.zeros(size)
    for cpd in cpds:
        state[cpd.name], factor = cpd.draw(state, generator.random(size), weighted)
        if factor is not None:
            logs += factor
    return state, logs


def batch_size(cpds: Sequence[SampledCPD]) -> int:
    widest = max(cpd.size for cpd in cpds)
    return max(1, min(_LARGEST_BATCH, _BATCH_CELLS // len(cpds), _BATCH_ROW_CELLS // widest))


def batches(samples: int, cpds: Sequence[SampledCPD]) -> Iterator[int]:
    size = batch_size(cpds)
    return (min(size, samples - start) for start in range(0, samples, size))


def draws_in(network: Network) -> int:
    """The work of one sample: a draw for each variable, and one for each rule."""
    return sum(1 + len(v.cpd.causes) if isinstance(v.cpd, Rules) else 1 for v in network)


def check_draws(draws: int) -> None:
    if draws > limits.SAMPLED_DRAWS:
        raise LimitError(
            f"This would pass the limit of {limits.SAMPLED_DRAWS:,} draws. Ask for fewer samples."
        )


def _holds(event: Event, state: Particles) -> Booleans:
    if isinstance(event, Is):
        return np.isin(state[event.variable], [*event.values])
    combine = np.logical_and if isinstance(event, AllOf) else np.logical_or
    return np.asarray(combine.reduce([_holds(part, state) for part in event.events]))
