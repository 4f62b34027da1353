"""Questions about a graph with its arrows ignored: loops, and Markov equivalence.

Two graphs are equivalent just when they have the same skeleton and the same v-structures (Verma
and Pearl, 1990).
"""

from problog_lite.graph.dag import Graph, shortest_route


def undirected_loop(graph: Graph) -> list[str] | None:
    """A loop such as `[C, S, W, R, C]`, or None for a polytree."""
    joined: dict[str, list[str]] = {node: [] for node in graph.parents}
    leader = {node: node for node in graph.parents}

    def tree_of(node: str) -> str:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    for child in graph.order:
        for parent in graph.parents[child]:
            if tree_of(parent) == tree_of(child):
                loop = shortest_route(child, parent, joined.__getitem__) or []
                top = loop.index(next(filter(set(loop).__contains__, graph.order)))
                return [*loop[top:], *loop[: top + 1]]
            leader[tree_of(child)] = tree_of(parent)
            joined[parent].append(child)
            joined[child].append(parent)
    return None


def extra_adjacency(graph: Graph, other: Graph) -> tuple[str, str] | None:
    """An arc of `graph` whose ends `other` does not join either way."""
    arcs = ((parent, child) for child, parents in graph.parents.items() for parent in parents)
    return next((arc for arc in arcs if not other.adjacent(*arc)), None)


def extra_v_structure(graph: Graph, other: Graph) -> tuple[str, str, str] | None:
    """`A -> C <- B`, with A and B not adjacent, that `other` lacks despite the same adjacencies."""
    for child, parents in graph.parents.items():
        for turned in (parent for parent in parents if parent not in other.parents[child]):
            for parent in parents:
                if parent != turned and not graph.adjacent(parent, turned):
                    return min(turned, parent), child, max(turned, parent)
    return None
