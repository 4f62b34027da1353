"""Orders of a program's atoms, from the top of a decision diagram to its bottom."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from problog_lite.network.network import Network

_Adjacency = list[list[int]]

_SEARCHED_LINKS = 20_000


def atom_orders(network: Network, wanted: Sequence[str]) -> Iterator[list[str]]:
    """The likeliest to give a small diagram comes first."""
    below = [variable.name for variable in reversed(network.in_order(wanted))]
    if network.cycles:
        yield _by_vertex_separation(network, below)
    yield _by_depth(network, below)
    if not network.cycles:
        yield _by_vertex_separation(network, below)
    yield below


def _by_depth(network: Network, children_first: list[str]) -> list[str]:
    """Layer by layer, each atom below all that rest on it."""
    depth = dict.fromkeys(children_first, 0)
    for name in children_first:
        for parent in network[name].parents:
            depth[parent] = max(depth[parent], depth[name] + 1)
    return sorted(children_first, key=depth.__getitem__)


def _by_vertex_separation(network: Network, names: list[str]) -> list[str]:
    """Keep few atoms open: an atom is open from its own place to that of its last neighbour."""
    number = {name: index for index, name in enumerate(names)}
    pairs = {(number[name], number[parent]) for name in names for parent in network[name].parents}
    links: _Adjacency = [[] for _ in names]
    for first, second in sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}):
        links[first].append(second)
        links[second].append(first)
    starts = range(min(len(names), 1 + _SEARCHED_LINKS // (len(pairs) + len(names))))
    _, order = min(_sweep(links, start) for start in starts)
    return [names[index] for index in order]


def _sweep(links: _Adjacency, start: int) -> tuple[int, list[int]]:
    """A greedy order from this start, after a measure of its diagram's size."""
    unplaced = [len(others) for others in links]
    closes = [0] * len(links)  # How many open atoms wait for this one alone.
    placed = [False] * len(links)
    order: list[int] = []
    width = size = 0

    def score(atom: int) -> tuple[int, int, int]:
        return (
            (unplaced[atom] > 0) - closes[atom],
            unplaced[atom] - len(links[atom]),
            unplaced[atom],
        )

    for first in (start, *range(len(links))):
        heap = [(score(first), first)]
        while heap:
            value, atom = heappop(heap)
            if placed[atom] or value != score(atom):
                continue
            placed[atom] = True
            order.append(atom)
            size += 8 ** min(width + 1, 200)
            width += value[0]
            for other in links[atom]:
                unplaced[other] -= 1
            touched = [other for other in links[atom] if not placed[other]]
            for other in (atom, *links[atom]):
                if placed[other] and unplaced[other] == 1:
                    touched.append(next(each for each in links[other] if not placed[each]))
                    closes[touched[-1]] += 1
            for other in touched:
                heappush(heap, (score(other), other))
    return size, order
