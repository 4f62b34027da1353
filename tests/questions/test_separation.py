import random
from itertools import combinations, product

import networkx
import pytest
from graphs import CAR, arcs_of, chain, diamonds, graph_of, random_graph, to_networkx, written

from problog_lite import limits
from problog_lite.errors import KBError
from problog_lite.graph.active_paths import paths
from problog_lite.questions.independence import prove

ROBOT = written("\n\n\nB > G\n\n\nB L > M", name="robot.kb")


def random_question(rng, size):
    graph = random_graph(rng, size)
    nodes = rng.sample(list(graph.parents), size)
    first, second = rng.choice([1, 1, 2]), rng.choice([1, 1, 2])
    given = [node for node in nodes[first + second :] if rng.random() < 0.35]
    return graph, nodes[:first], nodes[first : first + second], given


def blockers_by_definition(peer, path, given):
    blockers = []
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        if peer.has_edge(before, node) and peer.has_edge(after, node):
            if not ({node} | networkx.descendants(peer, node)) & set(given):
                blockers.append((node, 3, "converging"))
        elif node in given:
            is_fork = peer.has_edge(node, before) and peer.has_edge(node, after)
            blockers.append((node, 1, "diverging") if is_fork else (node, 2, "linear"))
    return blockers


def test_the_verdict_agrees_with_networkx():
    rng = random.Random(1)
    for _ in range(1000):
        graph, xs, ys, given = random_question(rng, rng.randint(4, 10))
        expected = networkx.is_d_separator(to_networkx(graph), set(xs), set(ys), set(given))
        assert bool(prove(graph, xs, ys, given)) is expected


def test_the_paths_are_those_of_a_brute_force_lister():
    rng = random.Random(2)
    for _ in range(300):
        graph, xs, ys, given = random_question(rng, rng.randint(4, 7))
        peer = to_networkx(graph)
        expected = {
            tuple(path): blockers_by_definition(peer, path, given)
            for x, y in product(xs, ys)
            for path in networkx.all_simple_paths(peer.to_undirected(), x, y)
        }
        found = list(paths(graph, xs, ys, given, "nilsson"))
        blockers = {p.nodes: [(b.node, b.rule, b.junction) for b in p.blocked_by] for p in found}
        assert blockers == expected
        assert [(not p.is_open, len(p.nodes)) for p in found] == sorted(
            (bool(blocked), len(nodes)) for nodes, blocked in expected.items()
        )
        proof = prove(graph, xs, ys, given)
        assert proof.paths == tuple(found[: limits.LISTED_PATHS])
        assert proof.complete == (len(expected) <= limits.LISTED_PATHS)
        assert proof.separated == all(expected.values())


def test_the_robot_proof_as_text():
    assert str(prove(ROBOT, ["G"], ["L"], ["B"])).splitlines() == [
        "Yes: G and L are d-separated given {B}. The only path is blocked.",
        "",
        "  G <- B -> M <- L",
        "    B blocks it by rule 1 (diverging): B is given.   arcs from robot.kb:4, robot.kb:7",
        "    M blocks it by rule 3 (converging): neither M nor any descendant of it is given.",
    ]


def test_the_robot_proof_as_json():
    blockers = [
        {"node": "B", "rule": 1, "junction": "diverging"},
        {"node": "M", "rule": 3, "junction": "converging"},
    ]
    assert prove(ROBOT, ["G"], ["L"], ["B"]).json() == {
        "kind": "independence",
        "question": "",
        "separated": True,
        "complete": True,
        "paths": [{"nodes": ["G", "B", "M", "L"], "blocked_by": blockers}],
    }


def test_russell_and_norvig_swap_the_first_two_rules():
    proof = prove(CAR, ["Gas"], ["Radio"], ["Battery", "SparkPlugs"], "russell-norvig")
    rules = [(b.rule, b.junction) for b in proof.paths[0].blocked_by]
    assert rules == [(3, "converging"), (1, "linear"), (2, "diverging")]


def test_an_open_path_names_the_descendant_and_stays_simple():
    text = str(prove(CAR, ["Gas"], ["Radio"], ["Moves"]))
    assert "does not guarantee" in text
    assert "  Gas -> Starts <- SparkPlugs <- Battery -> Radio\n" in text
    assert "Starts lets it through by rule 3 (converging): its descendant Moves is given." in text
    assert "Battery lets it through by rule 1 (diverging): Battery is not given." in text


def test_every_arc_is_cited():
    text = str(prove(written("A > B\nB > C\nC > D\nD > E"), ["A"], ["E"], ["B"]))
    assert [text.count(f"net.kb:{line}") for line in range(1, 5)] == [1, 1, 1, 1]


def test_no_path_and_a_direct_arc_are_said_plainly():
    graph = written("A > B\nC")
    assert "No path joins them" in str(prove(graph, ["A"], ["C"]))
    assert "nothing can block a direct arc.   arc from net.kb:1" in str(prove(graph, ["A"], ["B"]))


@pytest.mark.parametrize(
    ("node", "meaning"),
    [
        ("choice@4", "annotated disjunction"),
        ("cycle[a, b]", "cycle of rules"),
        ("u", "common cause"),
    ],
)
def test_hidden_nodes_are_shown_and_explained(node, meaning):
    text = str(prove(graph_of([(node, "a"), (node, "b")], hidden=[node]), ["a"], ["b"]))
    assert f"a <- {node} -> b" in text
    assert meaning in text


@pytest.mark.parametrize(
    ("xs", "ys", "given", "message"),
    [
        ([], ["Gas"], [], "at least one"),
        (["Gas"], [], [], "at least one"),
        (["Gas"], ["Gas"], [], "Gas is in both the first set and the second set"),
        (["Gas"], ["Radio"], ["Radio"], "Radio is in both the second set and the given set"),
        (["Gas"], ["Radoi"], [], "Did you mean Radio"),
    ],
)
def test_bad_sets_are_refused(xs, ys, given, message):
    with pytest.raises(KBError, match=message):
        prove(CAR, xs, ys, given)


def test_a_cut_list_still_shows_the_one_long_open_path():
    detour = [("N0", "D0"), *((f"D{i}", f"D{i + 1}") for i in range(200)), ("D200", "N59")]
    proof = prove(graph_of([*sorted(arcs_of(diamonds(59))), *detour]), ["N0"], ["N59"], ["N30"])
    assert [path.is_open for path in proof.paths] == [True] + [False] * (limits.LISTED_PATHS - 1)
    assert "1 of the many paths is open" in str(proof)
    assert "The list is cut" in str(proof)


def test_a_dead_end_maze_is_not_explored():
    maze = combinations(["B", *(f"M{index}" for index in range(60))], 2)
    proof = prove(graph_of([("A", "B"), *maze, ("B", "C")]), ["A"], ["C"], ["B"])
    assert [path.nodes for path in proof.paths] == [("A", "B", "C")]
    assert proof.complete


def test_a_very_long_path_is_shortened_in_text_only():
    proof = prove(chain(10_000), ["N0"], ["N9999"])
    assert len(proof.json()["paths"][0]["nodes"]) == 10_000
    assert "9,976 more nodes" in str(proof)
    assert len(str(proof)) < 2000
