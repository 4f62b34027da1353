"""The weight of a decision diagram: the sum, over the tosses that make it true, of theirs."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from problog_lite.inference.weights import Weight, product

Diagram: TypeAlias = Any  # oxidd.bcdd.BCDDFunction


def model_weights(
    roots: list[Diagram], coins: list[tuple[Weight, Weight]]
) -> tuple[list[Weight], Weight]:
    """With their common scale. A coin is its weight for heads, and its scale.

    A node's weight is over the scales of its own coin and all below it.
    """
    manager, bottom = roots[0].manager, len(coins)
    known: dict[Diagram, tuple[int, Weight]] = {
        manager.true(): (bottom, 1),
        manager.false(): (bottom, 0),
    }
    skips: dict[tuple[int, int], Weight] = {}

    def from_level(level: int, found: tuple[int, Weight]) -> Weight:
        below, weight = found
        if below == level or not weight:
            return weight
        if (level, below) not in skips:
            longer = skips.get((level + 1, below)) or product(
                s for _, s in coins[level + 1 : below]
            )
            skips[level, below] = longer * coins[level][1]
        return weight * skips[level, below]

    for level, nodes in sorted(_by_level(roots, known).items(), reverse=True):
        heads, scale = coins[level]
        tails = scale - heads
        for node, high, low in nodes:
            weight = heads * from_level(level + 1, known[high]) + tails * from_level(
                level + 1, known[low]
            )
            known[node] = (level, weight)
    return [from_level(0, known[root]) for root in roots], from_level(0, (bottom, 1))


def _by_level(
    roots: list[Diagram], ends: Mapping[Diagram, object]
) -> dict[int, list[tuple[Diagram, ...]]]:
    levels: dict[int, list[tuple[Diagram, ...]]] = {}
    seen, waiting = set(ends), list(roots)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += (children := node.cofactors())
            levels.setdefault(node.node_level(), []).append((node, *children))
    return levels
