"""The d-separation verdict, in time linear in the size of the graph."""

from collections.abc import Iterable

from problog_lite.graph.dag import Graph


def separated(graph: Graph, xs: Iterable[str], ys: Iterable[str], given: Iterable[str]) -> bool:
    """Whether `given` blocks every path from `xs` to `ys`. The three must be disjoint.

    This is the Bayes ball: it passes through a node that is not given, except from parent to
    parent, and a given node bounces it from a parent back to all its parents.
    """
    parents, children = graph.parents, graph.children
    goals, observed = set(ys), set(given)
    sent_up: set[str] = set()
    sent_down: set[str] = set()
    from_child, from_parent = list(xs), list[str]()
    while from_child or from_parent:
        rising = bool(from_child)
        node = from_child.pop() if rising else from_parent.pop()
        if node in goals:
            return False
        is_given = node in observed
        if rising != is_given and node not in sent_up:
            sent_up.add(node)
            from_child += parents[node]
        if not is_given and node not in sent_down:
            sent_down.add(node)
            from_parent += children[node]
    return True


def given_descendants(graph: Graph, given: Iterable[str]) -> dict[str, str]:
    """For each node that is given or lies above a given one, the nearest such node."""
    nearest = {node: node for node in given}
    waiting = list(nearest)
    for node in waiting:
        for parent in graph.parents[node]:
            if parent not in nearest:
                nearest[parent] = nearest[node]
                waiting.append(parent)
    return nearest
