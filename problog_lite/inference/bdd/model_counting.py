"""Weighted model counting on a BDD, in one pass from its leaves to its roots."""

from collections.abc import Iterable, Sequence

from oxidd.bcdd import BCDDFunction

from problog_lite.inference.weights import Weight, product

_Node = tuple[BCDDFunction, BCDDFunction, BCDDFunction]  # With its high and its low child.


def weighted_model_counts(
    roots: Sequence[BCDDFunction], chances: Sequence[tuple[Weight, Weight]]
) -> tuple[list[Weight], Weight]:
    """For each root, the weight of the assignments that make it true; and their common scale.

    `chances[level]` is the numerator and the denominator of P(that level's variable is true).
    A node's weight is over the denominators of its own level and of all below it.
    """
    manager, bottom = roots[0].manager, len(chances)
    counts: dict[BCDDFunction, tuple[int, Weight]] = {
        manager.true(): (bottom, 1),
        manager.false(): (bottom, 0),
    }
    skipped: dict[tuple[int, int], Weight] = {}  # The product of the denominators in a range.

    def count_from(level: int, node: BCDDFunction) -> Weight:
        below, weight = counts[node]
        if below == level or not weight:
            return weight
        if (level, below) not in skipped:
            rest = skipped.get((level + 1, below))
            rest = rest or product(scale for _, scale in chances[level + 1 : below])
            skipped[level, below] = rest * chances[level][1]
        return weight * skipped[level, below]

    for level, nodes in sorted(_by_level(roots).items(), reverse=True):
        true, scale = chances[level]
        false = scale - true
        for node, high, low in nodes:
            weight = true * count_from(level + 1, high) + false * count_from(level + 1, low)
            counts[node] = (level, weight)
    return [count_from(0, root) for root in roots], count_from(0, manager.true())


def _by_level(roots: Iterable[BCDDFunction]) -> dict[int, list[_Node]]:
    levels: dict[int, list[_Node]] = {}
    seen, waiting = set(), list(roots)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            if children := node.cofactors():
                waiting += children
                levels.setdefault(node.node_level() or 0, []).append((node, *children))
    return levels
