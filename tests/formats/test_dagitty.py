"""dagitty's marks and its older syntax."""

import random
from itertools import combinations

import networkx
import pytest

import problog_lite
from problog_lite import KBError
from problog_lite.network.variable import Mark


@pytest.fixture
def load(tmp_path):
    def load(text, name="a.dag"):
        (tmp_path / name).write_text(text)
        return problog_lite.load(tmp_path / name)

    return load


def marks(kb):
    return {v.name: v.marks for v in kb.context.model.whole() if v.marks}


@pytest.mark.parametrize("mark", ["u", "l", "latent", "unobserved", 'pos="1,2",Latent'])
def test_a_latent_node_enters_no_set(load, mark):
    kb = load(f"dag {{ U [{mark}]  U -> X  U -> Y }}")
    assert kb.ask("separators X, Y").sets == ()
    assert kb.ask("blanket X").members == ("Y",)
    assert "U is latent" in str(kb.ask("I(X, Y)"))
    assert kb.ask("rebuild X, Y").json()["parents"] == {"X": [], "Y": ["X"]}
    for question in ("I(X, Y | U)", "numerically I(X, Y | U)", "blanket U", "rebuild U, X, Y"):
        with pytest.raises(KBError, match="U is latent"):
            kb.ask(question)


@pytest.mark.parametrize("mark", ["s", "selected"])
def test_a_selected_node_is_always_given(load, mark):
    kb = load(f"dag {{ S [{mark}]  X -> S  Y -> S }}")
    assert not kb.ask("I(X, Y)")
    assert not kb.ask("I(X, Y | S)")
    assert not kb.dsep("X", "Y")
    assert kb.ask("separators X, Y").sets == ()
    assert kb.ask("blanket X").coparents == ("Y",)
    assert kb.ask("independencies").statements == ()
    for question in (
        *("I(X, Y)", "separators X, Y", "blanket X", "independencies", "draw", "draw I(X, Y)"),
        *("factorize", "polytree", "parameters", 'equivalent "a.dag"'),
    ):
        assert "S is selected" in kb.ask(question).json()["notes"][0]
    for question in ("I(X, S)", "blanket S", "rebuild X, Y, S", "steps P(X | Y)"):
        with pytest.raises(KBError, match="S is selected"):
            kb.ask(question)
    with pytest.raises(KBError, match="no numbers"):
        kb.ask("numerically I(X, Y)")
    with pytest.raises(KBError, match="cannot be decided"):
        load("dag { X -> S  Y -> S }", "b.dag").ask('equivalent "a.dag"')


def test_marked_graphs_agree_with_networkx(load):
    for seed in range(60):
        rng = random.Random(seed)
        graph = networkx.DiGraph([arc for arc in combinations("ABCDEFG", 2) if rng.random() < 0.35])
        graph.add_nodes_from("ABCDEFG")
        latent, selected, x, y, *rest = rng.sample("ABCDEFG", 7)
        arcs = " ".join(f"{a} -> {b}" for a, b in graph.edges)
        kb = load(f"dag {{ A B C D E F G {latent} [l] {selected} [s] {arcs} }}")

        def apart(xs, ys, given, graph=graph, selected=selected):
            return networkx.is_d_separator(graph, {*xs}, {*ys}, {*given, selected})

        subsets = [set(each) for size in range(4) for each in combinations(rest, size)]
        separating = [given for given in subsets if apart(x, y, given)]
        assert [given for given in subsets if kb.dsep(x, y, given)] == separating
        minimal = {(*sorted(s),) for s in separating if not any(t < s for t in separating)}
        assert set(kb.ask(f"separators {x}, {y}").sets) == minimal
        others = {y, *rest}
        blanket = {node for node in others if not apart(x, node, others - {node})}
        assert set(kb.ask(f"blanket {x}").members) == blanket
        for each in kb.ask("independencies").statements:
            assert latent not in (each.name, *each.others, *each.given)
            assert apart(each.name, each.others, each.given)


def test_marks_survive_conversion(load, tmp_path):
    kb = load("dag { X [e] Y [o] Z [a] U [u] S [s,outcome] U -> {X Y} Z -> S X <-> Z }")
    assert kb.save(tmp_path / "b.dag") == ()
    assert marks(problog_lite.load(tmp_path / "b.dag")) == {
        "X": {Mark.EXPOSURE},
        "Y": {Mark.OUTCOME},
        "Z": {Mark.ADJUSTED},
        "U": {Mark.LATENT},
        "S": {Mark.SELECTED, Mark.OUTCOME},
    }
    assert "adjusted" in kb.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "dag { graph [rankdir=LR] a -> b }",
        'dag { graph [bb="0,0,1,1"] node [shape=box] a -> b }',
        "digraph G { node [shape=box]; edge [color=red]; a -> b [dir=forward]; }",
    ],
)
def test_defaults_are_not_variables(load, text):
    assert load(text).ask("factorize").json()["value"] == "P(a) * P(b | a)"


def test_the_older_syntax(load):
    kb = load("X E @0,0\nY O @1,0\nZ 1 @0.5,1\n\nZ X @0.2,0.5 Y\nX Y\n")
    assert kb.ask("factorize").json()["value"] == "P(Z) * P(X | Z) * P(Y | X, Z)"
    assert marks(kb) == {"X": {Mark.EXPOSURE}, "Y": {Mark.OUTCOME}}
    kb = load("\r\nWarm%20up E\r\nInjury O\r\nGenes U\r\n\r\nGenes Warm%20up Injury\r\n\r\n")
    assert kb.ask('separators "Warm up", Injury').sets == ()


def test_reserved_names_are_changed_on_writing(tmp_path):
    kb = problog_lite.parse("node -> B, node_\ngraph -> B")
    assert "node to node__2" in kb.save(tmp_path / "a.dag")[0]
    parents = {
        v.name: v.parents for v in problog_lite.load(tmp_path / "a.dag").loaded.model.whole()
    }
    assert parents == {
        "node__2": (),
        "graph_": (),
        "B": ("node__2", "graph_"),
        "node_": ("node__2",),
    }


def test_reserved_names_still_load(load):
    assert load("dag {\nnode\ngraph\nB\nnode -> B\n}").variables.keys() == {"node", "graph", "B"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"{kind} {{ a -> b }}", f"This is a {kind},") for kind in ("pdag", "mag", "pag")),
        ("dag { a -- b }", "a -- b"),
        ("dag { U [latnet] U -> a }", "latent"),
        ("dag { U [latent=false] U -> a }", "stands alone"),
        ("dag { U -> a [latent] }", "stands alone"),
        ("digraph { a -> b [dir=both] }", "`dir`"),
        ("digraph { subgraph s { a -> b } }", "subgraph"),
        ("Smoking E\nY O\n\nSmokng Y", "Smoking"),
        ("X E\nY O\nX Y", "empty line"),
        ("X E\nE O\nX E", "empty line"),
    ],
)
def test_refusals(load, text, cause):
    with pytest.raises(KBError, match=cause):
        load(text)


def test_names_that_differ_only_in_case_survive_a_kb_file(load, tmp_path):
    load("dag { x -> X -> y }").save(tmp_path / "a.kb")
    assert set(problog_lite.load(tmp_path / "a.kb").to_networkx().edges) == {("x", "X"), ("X", "y")}


def test_a_hyphen_never_splits_a_name(load):
    with pytest.raises(KBError, match="needs quotes"):
        load("dag { age -> covid-19; covid-19 -> death }")
