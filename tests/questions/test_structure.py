import random
from itertools import combinations, pairwise

import networkx
import pytest
from graphs import (
    BURGLARY,
    CAR,
    arcs_of,
    chain,
    diamonds,
    graph_of,
    random_graph,
    to_networkx,
    written,
)

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.questions.blanket import blanket
from problog_lite.questions.equivalent import equivalent
from problog_lite.questions.factorize import factorize
from problog_lite.questions.independencies import independencies
from problog_lite.questions.parameters import parameters
from problog_lite.questions.polytree import polytree
from problog_lite.questions.separators import separators

SPRINKLER = written("C > S R > W")
CHOICE = written("cloudy choice@2 > sun rain\nrain > wet", hidden=["choice@2"])


def random_graphs(seed, count):
    rng = random.Random(seed)
    return [random_graph(rng, rng.randint(5, 8), rng.choice([0, 0, 1, 2])) for _ in range(count)]


def subsets(names):
    return [set(group) for size in range(len(names) + 1) for group in combinations(names, size)]


def all_separations(graph):
    peer = to_networkx(graph)
    return {
        (x, y, frozenset(given))
        for x, y in combinations(sorted(graph.named), 2)
        for given in subsets(set(graph.named) - {x, y})
        if networkx.is_d_separator(peer, x, y, given)
    }


def test_a_blanket_holds_just_the_variables_that_the_rest_cannot_screen_off():
    for graph in random_graphs(1, 150):
        peer, (name, *rest) = to_networkx(graph), graph.named
        needed = [n for n in rest if not networkx.is_d_separator(peer, name, n, set(rest) - {n})]
        assert blanket(graph, name).members == tuple(sorted(needed))


def test_a_blanket_says_who_is_who():
    assert blanket(BURGLARY, "B").json() == {"kind": "set", "question": "", "members": ["A", "E"]}
    assert str(blanket(CAR, "SparkPlugs")).splitlines() == [
        "The Markov blanket of SparkPlugs is {Battery, Gas, Starts}.",
        "  parents: Battery",
        "  children: Starts",
        "  co-parents (its children's other parents): Gas",
    ]
    assert "through hidden nodes: rain" in str(blanket(CHOICE, "sun"))


def test_the_separators_are_those_found_by_trying_every_set():
    for index, graph in enumerate(random_graphs(2, 250)):
        peer, names = to_networkx(graph), graph.named
        xs, ys, rest = names[: 1 + index % 2], names[2 : 3 + (index % 5 == 0)], set(names)
        candidates = subsets(rest - {*xs, *ys})
        good = [z for z in candidates if networkx.is_d_separator(peer, set(xs), set(ys), z)]
        minimal = [tuple(sorted(z)) for z in good if not any(other < z for other in good)]
        assert sorted(separators(graph, xs, ys).sets) == sorted(minimal)


def test_parallel_chains_are_cut_at_one_node_each():
    graph = written("X > A1 > A2 > A3 > Y\nX > B1 > B2 > B3 > Y\nX > C1 > C2 > Y")
    expected = [(f"A{a}", f"B{b}", f"C{c}") for a in "123" for b in "123" for c in "12"]
    assert list(separators(graph, ["X"], ["Y"]).sets) == expected


def test_no_separator_differs_from_the_empty_one():
    assert str(separators(BURGLARY, ["B"], ["E"])).startswith("The empty set")
    assert separators(BURGLARY, ["B"], ["E"]).json()["sets"] == [[]]
    assert str(separators(BURGLARY, ["B"], ["A"])).startswith("None exists")
    assert separators(BURGLARY, ["B"], ["A"]).json()["sets"] == []
    assert "some path stays open" in str(separators(CHOICE, ["sun"], ["rain"]))


def test_very_many_separators_are_cut():
    arcs = [arc for i in range(60) for arc in pairwise(["X", f"A{i}", f"B{i}", "Y"])]
    answer = separators(graph_of(arcs), ["X"], ["Y"])
    assert (len(set(answer.sets)), answer.complete) == (limits.LISTED_SETS, False)
    assert "The list is cut" in str(answer)


def test_each_local_markov_statement_is_true():
    statements = [(g, s) for g in random_graphs(3, 150) for s in independencies(g).statements]
    assert len(statements) > 300
    for graph, each in statements:
        assert graph.hidden.isdisjoint({each.name, *each.others, *each.given})
        peer = to_networkx(graph)
        assert networkx.is_d_separator(peer, each.name, set(each.others), set(each.given))


def test_the_burglary_statements():
    assert str(independencies(BURGLARY)).splitlines()[1:] == [
        "  I(B, E)",
        "  I(E, B)",
        "  I(J, {B, E, M} | A)",
        "  I(M, {B, E, J} | A)",
    ]
    assert "The list is cut" in str(independencies(chain(300)))


def test_polytrees_agree_with_networkx_and_a_loop_is_real():
    for graph in [*random_graphs(4, 200), diamonds(2000), chain(5000)]:
        skeleton, answer = to_networkx(graph).to_undirected(), polytree(graph)
        assert bool(answer) == networkx.is_forest(skeleton)
        if not answer:
            assert answer.loop[0] == answer.loop[-1]
            assert len(set(answer.loop)) == len(answer.loop) - 1 >= 3
            assert all(skeleton.has_edge(*step) for step in pairwise(answer.loop))
    assert str(polytree(SPRINKLER)).endswith("C -> R -> W <- S <- C")


def test_equivalent_graphs_are_those_with_the_same_separations():
    rng, verdicts = random.Random(5), []
    for _ in range(100):
        graph = random_graph(rng, 4)
        order = rng.sample(graph.named, 4)
        arcs = [sorted(arc, key=order.index) for arc in sorted(arcs_of(graph))]
        other = graph_of(arcs[rng.random() < 0.2 :], order)
        verdicts.append(bool(equivalent(graph, other)))
        assert verdicts[-1] == (all_separations(graph) == all_separations(other))
    assert 20 < sum(verdicts) < 80


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("A C > B", "Only the other network has the v-structure A -> B <- C"),
        ("A > B\nC", "Only this network joins these two, in either direction: B -> C"),
        ("A > B > C > D", "Only the other network has the variable D"),
    ],
)
def test_the_difference_is_named(other, reason):
    assert reason in str(equivalent(written("A > B > C"), written(other)))


def test_hidden_nodes_never_give_a_false_no():
    assert equivalent(CHOICE, CHOICE)
    with pytest.raises(KBError, match="cannot be decided"):
        equivalent(written("u > a b", hidden="u"), written("a > b"))
    with pytest.raises(KBError, match="cannot be decided"):
        equivalent(written("u > a b", hidden="u"), written("u > a b\na > b", hidden="u"))


def test_factorizations():
    product = "P(B) P(E) P(A | B, E) P(J | A) P(M | A)"
    assert str(factorize(BURGLARY)) == f"P(B, E, A, J, M) = {product}"
    assert factorize(SPRINKLER).json()["value"] == "P(C) * P(S | C) * P(R | C) * P(W | S, R)"
    assert "P(cloudy, sun, rain, wet) = Σ[choice@2] P(cloudy)" in str(factorize(CHOICE))


def test_parameters_match_the_published_counts():
    answer = parameters(BURGLARY, dict.fromkeys("BEAJM", 2))
    assert str(answer).startswith("10 parameters, against 31 for the full joint")
    assert (answer.json()["kind"], answer.json()["value"]) == ("count", "10")
    student = parameters(written("D I > G > L\nI > S"), dict.fromkeys("DILS", 2) | {"G": 3})
    assert (student.value, student.joint) == (15, 47)


def test_a_huge_joint_is_counted_and_a_cycle_is_refused():
    graph = chain(15_000)
    answer = parameters(graph, dict.fromkeys(graph.parents, 2))
    assert len(answer.json()["joint"]) == 4516
    assert "4,516 digits" in str(answer)
    with pytest.raises(KBError, match=r"cycle\[a\] has no table"):
        parameters(written("cycle[a] > a", hidden=["cycle[a]"]), {"a": 2})
