"""Markov blankets and minimal separators, which are both read off the moral graph."""

from collections.abc import Collection, Container, Iterable, Iterator

from problog_lite.graph.dag import Graph


class MoralGraph:
    """Some nodes and their ancestors, in which the members of each family are all neighbours.

    The edges are never written out, since a node with 5,000 parents would make millions.
    A selected node is given already: it joins its parents, but is never reached itself.
    """

    def __init__(self, graph: Graph, nodes: Iterable[str]) -> None:
        self.graph = graph
        self.nodes = graph.ancestors([*nodes, *graph.selected])
        self.selected = frozenset(graph.selected)
        self.observable = self.nodes - graph.hidden

    def families(self, node: str) -> list[str]:
        """The families that a node belongs to, each named by its child."""
        return [child for child in (node, *self.graph.children[node]) if child in self.nodes]

    def neighbours(self, starts: Iterable[str]) -> set[str]:
        """The observable nodes that are next to these, or have only hidden nodes in between."""
        return self.spread(starts, self.observable)[1]

    def spread(self, starts: Iterable[str], walls: Container[str]) -> tuple[set[str], set[str]]:
        """The nodes that can be reached without entering a wall, and the walls that they touch."""
        inside, touched, families = set(starts), set(), set()
        waiting = list(inside)
        for node in waiting:
            for child in self.families(node):
                if child in families:
                    continue
                families.add(child)
                for member in (child, *self.graph.parents[child]):
                    if member in inside or member in self.selected:
                        continue
                    if member in walls:
                        touched.add(member)
                    else:
                        inside.add(member)
                        waiting.append(member)
        return inside, touched


def markov_blanket(graph: Graph, name: str, among: Iterable[str]) -> set[str]:
    """The least set that d-separates a node from the rest of these nodes and their ancestors."""
    return MoralGraph(graph, [name, *among]).neighbours([name])


def minimal_separators(
    graph: Graph, xs: Collection[str], ys: Collection[str]
) -> Iterator[frozenset[str]]:
    """Each set of observable nodes that d-separates, and of which no proper subset does.

    By Kloks and Kratsch's method: start from the separator nearest to `xs`, and from each one
    get others by moving one of its members over to that side.
    """
    moral = MoralGraph(graph, [*xs, *ys])
    nearest = moral.neighbours(xs)
    if not nearest.isdisjoint(ys):
        return
    immovable = moral.neighbours(ys)
    found = [frozenset(moral.spread(ys, nearest)[1])]
    seen = set(found)
    yield found[0]
    for separator in found:
        far_side = {
            child for node in moral.spread(ys, separator)[0] for child in moral.families(node)
        }
        tried: set[frozenset[str]] = set()
        for member in sorted(separator - immovable):
            # Members that touch the far side through the same families all give one result.
            if (contact := frozenset(far_side.intersection(moral.families(member)))) in tried:
                continue
            tried.add(contact)
            walls = separator | moral.neighbours([member])
            if (moved := frozenset(moral.spread(ys, walls)[1])) not in seen:
                seen.add(moved)
                found.append(moved)
                yield moved
