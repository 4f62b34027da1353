"""The searches over arcs, against NetworkX."""

import random

import networkx
import pytest

from problog_lite.graph.dag import cycles, topological_generations


def random_parents(seed, acyclic):
    rng = random.Random(seed)
    names = [f"n{number}" for number in range(rng.randint(1, 14))]
    parents = {
        name: [other for other in (names[:at] if acyclic else names) if rng.random() < 0.13]
        for at, name in enumerate(names)
    }
    rng.shuffle(names)
    parents = {name: parents[name] for name in names}
    return parents, networkx.DiGraph(parents).reverse()


@pytest.mark.parametrize("seed", range(60))
def test_cycles_are_the_strongly_connected_components_in_written_order(seed):
    parents, peer = random_parents(seed, acyclic=False)
    place = list(parents).index
    groups = [sorted(each, key=place) for each in networkx.strongly_connected_components(peer)]
    looped = [each for each in groups if peer.subgraph(each).number_of_edges()]
    assert cycles(parents) == sorted(looped, key=lambda each: place(each[0]))


def test_a_cycle_may_be_longer_than_the_stack_is_deep():
    names = [f"n{number}" for number in range(20_000)]
    assert cycles({name: [names[at - 1]] for at, name in enumerate(names)}) == [names]


@pytest.mark.parametrize("seed", range(30))
def test_generations(seed):
    parents, peer = random_parents(seed, acyclic=True)
    layers = networkx.topological_generations(peer)
    expected = [sorted(layer, key=list(parents).index) for layer in layers]
    assert topological_generations(parents) == expected
