"""The writers: what is written reads back the same, or a note says what changed."""

import sys
from fractions import Fraction as F
from itertools import pairwise
from math import prod
from random import Random

import pytest

from problog_lite.errors import KBError
from problog_lite.exact.formula import symbol
from problog_lite.formats import extensions, peers
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    TRUE,
    TRUE_FALSE,
    Condition,
    GroundRule,
    MissingCPD,
    Role,
    Table,
    Variable,
    rule_head,
)

PLAIN = ["A", "b", "rain", "Wet_grass", "x1", "table", "default", "property", "dag", "end", "P"]
AWKWARD = [
    *("<5", ">=7.5", "12+", "Asy/Patch", "two words", "it's", "größe", "雨", "0", "1.5", "-1"),
    *("a,b", "a;b", "(0-5]", "p(1,2)", "a|b", "{x}", "a//b", "/*", "50%", "#1", "a&b", "x\\y"),
    *("node", "not", "Or", "otherwise", "var", "true", "number", "is", "_", "*", "a -> b", "="),
]
HARDEST = ['say "hi"', " padded ", "two\nlines", "a_b", "a b", "a-b"]
TABLE_FORMATS = [".bif", ".xml", ".net", ".xdsl", ".uai", ".bif.gz"]


def random_network(seed, words, scale=1000):
    random, variables = Random(seed), []
    for name in random.sample(words, random.randint(1, 5)):
        values = tuple(random.sample(words, random.randint(2, 3)))
        values = random.choice([values, values, TRUE_FALSE, ("no", "yes")])
        parents = random.sample(variables, random.randint(0, min(2, len(variables))))
        rows = []
        for _ in range(prod(len(parent.values) for parent in parents)):
            cuts = sorted(random.choice([0, random.randint(0, scale)]) for _ in values[1:])
            rows.append(tuple(F(b - a, scale) for a, b in pairwise([0, *cuts, scale])))
        variables.append(Variable(name, values, tuple(p.name for p in parents), Table(tuple(rows))))
    return Network(variables)


def content(network):
    return {v.name: (v.values, v.parents, v.cpd) for v in network}


def content_by_position(network):
    names = list(network.variables)
    return [([names.index(parent) for parent in v.parents], v.cpd) for v in network]


def round_trip(network, path):
    notes = extensions.write(network, path)
    imported = extensions.read(path)
    assert not any("Rescaled" in note for note in imported.notes)
    return imported.network, notes


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_round_trip_is_exact_or_says_what_it_renamed(tmp_path, extension):
    for seed in range(60):
        network = random_network(seed, [PLAIN, PLAIN + AWKWARD + HARDEST][seed % 4 > 0])
        back, notes = round_trip(network, tmp_path / f"a{extension}")
        assert content_by_position(back) == content_by_position(network)
        assert (content(back) != content(network)) == any("Renamed" in note for note in notes)


@pytest.mark.parametrize("extension", [".bif", ".xml"])
def test_awkward_names_survive(tmp_path, extension):
    for seed in range(60):
        network = random_network(seed, AWKWARD)
        back, notes = round_trip(network, tmp_path / f"a{extension}")
        assert (content(back), notes) == (content(network), ())


def test_dagitty_round_trip(tmp_path):
    for seed in range(40):
        names = [name for name in PLAIN + AWKWARD + HARDEST if name not in ("node", "graph")]
        network = random_network(seed, names)
        back, notes = round_trip(network, tmp_path / "a.dag")
        assert {v.name: v.parents for v in back} == {v.name: v.parents for v in network}
        assert "left out" in notes[0]
    (tmp_path / "a.dag").write_text("dag { a <-> b }")
    assert extensions.write(extensions.read(tmp_path / "a.dag").network, tmp_path / "b.dag") == ()
    assert (tmp_path / "b.dag").read_text() == "dag {\na\nb\na <-> b\n}\n"


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_rounding_is_announced_and_keeps_zeros_and_tiny_numbers(tmp_path, extension):
    tiny = F(1, 3 * 10**40)
    row = (F(0), tiny, F(1, 3) - tiny, F(1, 6), F(1, 2))
    network = Network([Variable("A", tuple("abcde"), (), Table((row,)))])
    (back,), notes = round_trip(network, tmp_path / f"a{extension}")
    assert "Rounded 1 row" in notes[0]
    assert all(abs(new - old) <= old / 10**15 for new, old in zip(*back.cpd.rows, row, strict=True))
    assert back.cpd.rows[0][-1] == F(1, 2)


def test_rules_become_tables(tmp_path):
    rain = rule_head("rain", [GroundRule(F(3, 10), ())])
    wet = rule_head(
        "wet", [GroundRule(F(9, 10), (Condition("rain", TRUE),)), GroundRule(F(1, 2), ())]
    )
    back, _ = round_trip(Network([rain, wet]), tmp_path / "a.bif")
    assert [row[0] for row in back["wet"].cpd.rows] == [F(19, 20), F(1, 2)]


def test_xdsl_puts_parents_first(tmp_path):
    half = (F(1, 2), F(1, 2))
    child = Variable("B", TRUE_FALSE, ("A",), Table((half, half)))
    network = Network([child, Variable("A", TRUE_FALSE, (), Table((half,)))])
    assert list(round_trip(network, tmp_path / "a.xdsl")[0].variables) == ["A", "B"]


@pytest.mark.parametrize("extension", [".bif", ".pl"])
@pytest.mark.parametrize(
    ("cpd", "cause"),
    [(MissingCPD(), "no numbers"), (Table(((symbol("p"), 1 - symbol("p")),)), "depend on p")],
)
def test_a_refusal_leaves_the_old_file(tmp_path, extension, cpd, cause):
    path = tmp_path / f"a{extension}"
    path.write_text("old")
    with pytest.raises(KBError, match=cause):
        extensions.write(Network([Variable("A", TRUE_FALSE, (), cpd)]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_unknown_extension(tmp_path):
    with pytest.raises(KBError, match=r"\.kb, \.pl, \.bif"):
        extensions.write(random_network(0, PLAIN), tmp_path / "a.txt")
    assert extensions.is_foreign("a.BIF.gz")
    assert not extensions.is_foreign("a.kb")


def test_only_kb_keeps_the_closing_lines(tmp_path):
    network = random_network(0, PLAIN)
    assert extensions.write(network, tmp_path / "a.kb", closing=["marginals"]) == ()
    assert (tmp_path / "a.kb").read_text().endswith("\n\nmarginals\n")
    assert "Left out" in extensions.write(network, tmp_path / "a.bif", closing=["marginals"])[-1]


def test_networkx():
    pytest.importorskip("networkx")
    hidden = Variable("u", TRUE_FALSE, (), MissingCPD(), role=Role.CHOICE)
    graph = peers.to_networkx(Network([hidden, Variable("a", ("x", "y"), ("u",), MissingCPD())]))
    assert list(graph.edges) == [("u", "a")]
    assert graph.nodes["a"] == {"values": ("x", "y"), "hidden": False}
    assert graph.nodes["u"]["hidden"]


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pgmpy.models", None)
    with pytest.raises(KBError, match="pip install pgmpy"):
        peers.to_pgmpy(random_network(0, PLAIN))


@pytest.mark.filterwarnings("ignore")
def test_pgmpy():
    from pgmpy import models
    from pgmpy.factors.discrete import TabularCPD

    for seed in range(10):
        network = random_network(seed, PLAIN + AWKWARD)
        assert content(peers.from_pgmpy(peers.to_pgmpy(network)).network) == content(network)
    model = models.DiscreteBayesianNetwork([("A", "B")])
    assert peers.from_pgmpy(model).network["B"].parents == ("A",)
    reordered = {"B": [0, 1], "A": ["y", "x"]}
    model.add_cpds(
        TabularCPD("A", 2, [[1 / 3], [2 / 3]], state_names={"A": ["x", "y"]}),
        TabularCPD("B", 2, [[0.1, 0.2], [0.9, 0.8]], ["A"], [2], state_names=reordered),
    )
    imported = peers.from_pgmpy(model)
    assert imported.network["A"].cpd.rows == ((F(1, 3), F(2, 3)),)
    assert [row[0] for row in imported.network["B"].cpd.rows] == [F(1, 5), F(1, 10)]
    with pytest.raises(KBError, match="this is a str"):
        peers.from_pgmpy("asia")
