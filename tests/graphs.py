"""Graphs for the tests of the prover, the structure questions and the pictures."""

from itertools import combinations, pairwise

import networkx

from problog_lite.errors import Position, Source
from problog_lite.graph.dag import Graph


def graph_of(arcs, nodes=(), hidden=()):
    parents = {node: {} for node in nodes}
    for parent, child in arcs:
        parents.setdefault(parent, {})
        parents.setdefault(child, {})[parent] = None
    return Graph(parents, hidden)


def written(text, hidden=(), name="net.kb"):
    """A graph from lines such as `A B > C`, whose arcs remember their lines."""
    source, parents = Source(name, text), {}
    for offset, line in zip(source.line_starts, text.split("\n"), strict=True):
        groups = [group.split() for group in line.split(">")]
        parents |= {node: parents.get(node, {}) for group in groups for node in group}
        for above, below in pairwise(groups):
            for child in below:
                parents[child] |= dict.fromkeys(above, Position(source, offset))
    return Graph(parents, hidden)


def random_graph(rng, size, hidden=0):
    nodes = [f"N{index}" for index in range(size)]
    density = rng.uniform(0.15, 0.7)
    arcs = [arc for arc in combinations(nodes, 2) if rng.random() < density]
    return graph_of(rng.sample(arcs, len(arcs)), rng.sample(nodes, size), rng.sample(nodes, hidden))


def chain(size):
    return graph_of(pairwise(f"N{index}" for index in range(size)))


def diamonds(count):
    """2^count paths from N0 to N<count>."""
    sides = [(index, f"{side}{index}") for index in range(count) for side in "LR"]
    return graph_of(arc for i, side in sides for arc in [(f"N{i}", side), (side, f"N{i + 1}")])


def arcs_of(graph):
    return {(parent, child) for child, parents in graph.parents.items() for parent in parents}


def to_networkx(graph):
    peer = networkx.DiGraph(sorted(arcs_of(graph)))
    peer.add_nodes_from(graph.parents)
    return peer


CAR = written("Battery > Radio SparkPlugs\nSparkPlugs Gas > Starts\nStarts > Moves", name="car.kb")
BURGLARY = written("B E > A\nA > J M")
HOSTILE = [
    "a_b 50% #1 & $x$ ^~",
    "\\input{secret} \\N \\",
    '"]; x -> y; <b>--> {',
    "<script>alert(1)</script> &amp;",
    "`*x*` [a](javascript:b) |",
    "αβ Ωé ř ß Дождь 雨 🙂",
    "two\n\nlines\x1b[2J\x00",
    "──►│ end",
]
