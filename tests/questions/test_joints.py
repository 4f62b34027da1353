"""A joint has numbers but no arcs, whatever the order of its columns."""

import random
from fractions import Fraction
from itertools import permutations, product

import pytest
from small_networks import is_independent

import problog_lite
from problog_lite import KBError

FAIR = "joint X, Y\nT T 0.25\nT F 0.25\nF T 0.25\nF F 0.25\nend\n"
LINKED = "joint X, Y\nT T 0.4\nT F 0.1\nF T 0.1\nF F 0.4\nend\n"
XOR = "joint X, Y, Z\nT T F 1/4\nT F T 1/4\nF T T 1/4\nF F F 1/4\nend\n"
BELOW = "P(A | X) = 0.9\nP(A | ~X) = 0.2\n0.7::b :- Y.\n"


def ask(text, question):
    return problog_lite.parse(text).ask(question)


def joint_text(joint, order):
    rows = [" ".join(["TF"[world[i]] for i in order]) + f" {p}" for world, p in joint.items()]
    return "\n".join([f"joint {', '.join(f'V{i}' for i in order)}", *rows, "end", ""])


def random_joint(rng):
    """A product of two small factors, so that some independencies hold and some do not."""
    worlds = list(product((0, 1), repeat=3))
    weights = dict.fromkeys(worlds, 1)
    for _ in range(2):
        scope = rng.sample(range(3), rng.choice((1, 2, 2)))
        factor = {key: rng.choice((1, 2, 5)) for key in product((0, 1), repeat=len(scope))}
        weights = {w: weights[w] * factor[tuple(w[i] for i in scope)] for w in worlds}
    return {world: Fraction(weight, sum(weights.values())) for world, weight in weights.items()}


@pytest.mark.parametrize("question", ["I(X, Y)", "I(Y, X)", "X ⊥ Y", "I({X}, {Y})"])
def test_independence_is_decided_by_the_numbers_and_says_so(question):
    for text, truth in ((FAIR, True), (LINKED, False)):
        answer = ask(text, question)
        assert bool(answer) is truth
        assert "decided by the numbers" in str(answer)
        assert "decided by the numbers" in answer.latex()
        assert "graph" not in str(answer)
        record = answer.json()
        assert (record["kind"], record["separated"]) == ("independence", truth)
        assert (record["decided_by"], record["paths"]) == ("numbers", [])
        assert problog_lite.parse(text).dsep("X", "Y").separated is truth


def test_check_marks_by_the_numbers():
    assert ask(FAIR, "check I(X, Y) = yes").json()["verdict"] == "exact"
    assert "decided by the numbers" in str(ask(FAIR, "check I(X, Y) = yes"))
    assert ask(FAIR, "check I(X, Y) = no").json()["verdict"] == "wrong"


def test_pairwise_independence_is_not_mutual():
    assert ask(XOR, "I(X, Y)")
    assert ask(XOR, "I(X, Z)")
    assert not ask(XOR, "I(X, Y | Z)")
    assert not ask(XOR, "I({X, Y}, Z)")


def test_a_given_value_counts():
    text = "joint X, Y, Z\nT T T 1/8\nT F T 1/8\nF T T 1/8\nF F T 1/8\nT T F 1/4\nF F F 1/4\nend"
    assert ask(text, "I(X, Y | Z = true)")
    assert not ask(text, "I(X, Y | ~Z)")
    assert not ask(text, "I(X, Y | Z)")


def test_symbols():
    text = "param p, q\njoint X, Y\nT T p*q\nT F p*(1-q)\nF T (1-p)*q\nF F (1-p)*(1-q)\nend"
    assert "for every value of p, q" in str(ask(text, "I(X, Y)"))
    text = "param p\njoint X, Y\nT T p\nT F (1/2-p)\nF T (1/2-p)\nF F p\nend"
    assert not ask(text, "I(X, Y)")
    assert ask(text, "I(X, Y) where p = 1/4")


def test_tables_and_rules_below_a_joint():
    assert ask(FAIR + BELOW, "I(A, b)")
    assert not ask(LINKED + BELOW, "I(A, b)")
    assert ask(LINKED + BELOW, "I(A, b | X)")
    assert [path.nodes for path in ask(FAIR + BELOW, "I(X, A)").paths] == [("X", "A")]
    assert ask(FAIR + BELOW, "blanket A").members == ("X",)
    assert ask(FAIR + BELOW + "A -> C", "separators X, C").sets == (("A",),)


def test_bare_arcs_below_a_joint():
    text = FAIR + "X, Y -> Z"
    assert ask(text, "I(X, Y)")
    assert [path.nodes for path in ask(text, "I(X, Y | Z)").paths] == [("X", "Z", "Y")]
    with pytest.raises(KBError, match="no numbers"):
        ask(FAIR + "Y -> Z", "I(X, Z)")
    with pytest.raises(KBError, match="no numbers"):
        ask(text, "rebuild X, Y, Z")


def test_two_joints_are_independent():
    assert ask(LINKED + LINKED.replace("X, Y", "U, V"), "I({X, Y}, {U, V})")


@pytest.mark.parametrize(
    "question",
    [
        *("blanket X", "blanket Y", "separators X, Y", "separators A, b", "independencies"),
        *("parameters", "factorize", "polytree", "draw", "draw I(X, Y)", "equivalent car"),
        *("steps P(X | Y) by polytree", "steps P(X) by clustering"),
    ],
)
def test_questions_about_the_arcs_point_to_rebuild(question):
    with pytest.raises(KBError, match="rebuild"):
        ask(FAIR + BELOW, question.replace("car", '"car"'))


def test_a_joint_is_no_graph_to_compare_with_or_to_write(tmp_path):
    (tmp_path / "fair.kb").write_text(FAIR)
    (tmp_path / "arc.kb").write_text("X -> Y")
    with pytest.raises(KBError, match=r"In fair\.kb.*rebuild"):
        problog_lite.load(tmp_path / "arc.kb").ask('equivalent "fair.kb"')
    with pytest.raises(KBError, match="rebuild"):
        problog_lite.parse(FAIR).save(tmp_path / "fair.dag")
    assert not (tmp_path / "fair.dag").exists()


def test_rebuild_finds_the_arcs():
    record = ask(XOR, "rebuild Z, X, Y").json()
    assert record["parents"] == {"Z": [], "X": [], "Y": ["Z", "X"]}
    assert (record["parameters_before"], record["parameters"]) == ("7", "6")


def test_steps_prune_no_variable_of_a_joint():
    text = str(ask(LINKED + "X -> A", "steps P(X) by elimination"))
    assert "Summed Y out of the joint" in text
    assert "Pruned A:" in text


def test_the_order_of_the_columns_changes_no_answer():
    others = [
        *("rebuild V2, V0, V1, W", "sample P(V1 | W) samples 50 seed 1", "P(V0 | W)"),
        *("numerically I(V0, V2)", "I(W, V0 | V2)", "blanket W", "blanket V0", "factorize"),
        "steps P(V1 | V2) by polytree",
    ]
    verdicts = set()
    for seed in range(8):
        joint, outcomes = random_joint(random.Random(seed)), []
        for order in permutations(range(3)):
            kb = problog_lite.parse(joint_text(joint, order) + "P(W | V1) = 0.9\nP(W | ~V1) = 0.3")
            for x, y, z in permutations(range(3)):
                verdicts.add(truth := is_independent(joint, x, [y], [z]))
                assert bool(kb.ask(f"I(V{x}, V{y} | V{z})")) == truth
                assert bool(kb.dsep(f"V{x}", f"V{y}")) == is_independent(joint, x, [y], [])
            outcomes.append([outcome(kb, question) for question in others])
        assert all(each == outcomes[0] for each in outcomes)
    assert verdicts == {True, False}


def outcome(kb, question):
    try:
        return kb.ask(question).json()
    except KBError as error:
        return error.message
