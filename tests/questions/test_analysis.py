"""`numerically`, `rebuild` and `best observation`."""

import random
from fractions import Fraction
from math import log2

import pytest
from small_networks import is_independent, mass, random_network

import problog_lite
from problog_lite import KBError
from problog_lite.shell.cli import main

MIT = """
P(A) = 0.1
P(B) = 0.55
P(C | A, B) = 0.4
P(C | A, ~B) = 0.2
P(C | ~A) = 0.3
"""
COPIES = "P(A) = 0.3\nP(B | A) = 1\nP(B | ~A) = 0\nP(C | A, B) = 0.9\nP(C | otherwise) = 0.2"


def ask(text, question):
    return problog_lite.parse(text).ask(question)


@pytest.mark.parametrize(
    ("given", "expected"),
    [("A = false", True), ("~A", True), ("A = true", False), ("+A", False), ("A", False)],
)
def test_a_given_value_is_one_context_and_a_bare_variable_is_all(given, expected):
    assert bool(ask(MIT, f"numerically I(B, C | {given})")) is expected


def test_a_counter_example_holds_true_numbers():
    kb = problog_lite.parse(MIT)
    example = kb.ask("numerically I(C, B | A)").json()["counter_example"]
    assert example == {"P(C | A)": "31/100", "P(C | B, A)": "2/5"}


def test_standing_evidence_and_evidence_clauses_play_no_part():
    kb = problog_lite.parse(MIT + "evidence(C, true).")
    kb.ask("observe ~A")
    assert not kb.ask("numerically I(B, C | A)")
    assert kb.ask("numerically I(A, B)")
    assert not kb.ask("numerically I(A, B | A or B)")


def test_symbols_are_independent_only_identically():
    text = MIT.replace("0.4", "p") + "param p"
    assert not ask(text, "numerically I(B, C | A)")
    assert ask(text, "numerically I(B, C | A) where p = 0.2")
    assert "identically" in str(ask(text, "numerically I(B, C | ~A)"))


def test_numerically_agrees_with_enumeration():
    rng, verdicts = random.Random(1), set()
    for _ in range(50):
        text, joint = random_network(rng, 4)
        x, y, *given = rng.sample(range(4), rng.randint(2, 4))
        answer = ask(text, f"numerically I(V{x}, V{y} | {', '.join(f'V{i}' for i in given)})")
        assert bool(answer) == is_independent(joint, x, [y], given)
        verdicts.add((bool(answer), answer.separated))
    assert verdicts == {(True, True), (True, False), (False, False)}


@pytest.mark.parametrize(
    ("order", "count"),
    [  # Russell and Norvig's three orders.
        ("Burglary, Earthquake, Alarm, JohnCalls, MaryCalls", 10),
        ("MaryCalls, JohnCalls, Alarm, Burglary, Earthquake", 13),
        ("MaryCalls, JohnCalls, Earthquake, Burglary, Alarm", 31),
    ],
)
def test_rebuilt_burglary_loads_from_the_command_line(order, count, capsys):
    assert main(["ask", "burglary", f"rebuild {order}"]) == 0
    text = capsys.readouterr().out
    assert f"# Parameters: 10 before, {count} in this order." in text
    joint = f"dist {order}"
    assert ask(text, joint).numbers == problog_lite.load("burglary").ask(joint).numbers


def test_rebuilt_networks_keep_the_joint_and_need_every_arc():
    rng = random.Random(2)
    for _ in range(30):
        text, joint = random_network(rng, 4)
        answer = ask(text, f"rebuild {', '.join(f'V{i}' for i in rng.sample(range(4), 4))}")
        assert ask(str(answer), "dist V0, V1, V2, V3").numbers == tuple(joint.values())
        for child, names in answer.json()["parents"].items():
            parents = {int(name[1]) for name in names}
            for parent in parents:
                assert not is_independent(joint, int(child[1]), [parent], parents - {parent})


def test_of_two_parents_that_copy_each_other_one_stays():
    assert ask(COPIES, "rebuild A, B, C").json()["parents"]["C"] == ["A"]


def test_rebuild_without_numbers_uses_d_separation():
    answer = ask("B, E -> A\nA -> J, M", "rebuild M, J, A, B, E")
    expected = {"M": [], "J": ["M"], "A": ["M", "J"], "B": ["A"], "E": ["A", "B"]}
    assert answer.json()["parents"] == expected
    assert ask(str(answer), "parameters").value == 13


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("0.3::a; 0.5::b.\n0.4::c(1) :- a.\n0.5::c(1) :- b.", "c(1), b, a"),
        ("0.2::a.\n0.3::b.\n0.5::a :- b.\n0.5::b :- a.", "b, a"),
        ("param p\nP(A) = p\nP(B | A) = 1/2\nP(B | ~A) = 1 - p", "B, A"),
    ],
)
def test_rules_and_symbols_are_rebuilt(text, order):
    rebuilt = str(ask(text, f"rebuild {order}"))
    assert ask(rebuilt, f"dist {order}").numbers == ask(text, f"dist {order}").numbers


def test_the_ranking_agrees_with_enumeration():
    rng = random.Random(3)
    for _ in range(25):
        text, joint = random_network(rng, 4)
        seen = max(joint, key=joint.get)[3]
        total = mass(joint, (3, seen))
        joint = {world: p / total for world, p in joint.items() if world[3] == seen}
        answer = ask(text, f"best observation for V1 | V3 = {'abc'[seen]}")
        assert {each.name for each in answer.candidates} == {"V0", "V2"}
        assert answer.candidates[0].change >= answer.candidates[1].change
        for each in answer.candidates:
            index = int(each.name[1])
            pairs = [
                (mass(joint, (1, t), (index, o)), mass(joint, (1, t)) * mass(joint, (index, o)))
                for t in range(3)
                for o in range(3)
            ]
            assert each.change == sum(abs(p - q) for p, q in pairs) / 2
            assert each.bits == pytest.approx(sum(p * log2(p / q) for p, q in pairs if p))


def test_outcomes_have_the_published_posteriors():
    answer = problog_lite.load("burglary").ask("best observation for Burglary | JohnCalls")
    assert answer.best == ("Alarm",)
    outcomes = answer.json()["ranking"][1]["outcomes"]
    assert outcomes["true"]["posterior"] == {"Burglary": "592242590/2084100239"}
    assert outcomes["false"]["posterior"] == {"Burglary": "28530490/5561652829"}


def test_ties_are_shown():
    answer = ask(COPIES, "best observation for C")
    assert answer.best == ("A", "B")
    assert answer.candidates[0].change == 2 * Fraction("0.3") * (Fraction("0.9") - Fraction("0.41"))
    assert str(answer).count("1 (tie)") == 2


@pytest.mark.parametrize(
    ("text", "question", "message"),
    [
        (MIT, "numerically I(A, B | A)", "disjoint"),
        (COPIES + "\nP(D) = 0.5", "numerically I(C, D | A = true, ~B)", "impossible"),
        ("A -> B", "numerically I(A, B)", "no numbers"),
        (MIT, "rebuild A, B", "lacks C"),
        (MIT, "rebuild A, B, C, A", "named twice"),
        (MIT.replace("0.4", "p") + "param p", "best observation for A", "where p ="),
        (COPIES, "best observation for C | A, ~B", "impossible"),
    ],
)
def test_bad_input(text, question, message):
    with pytest.raises(KBError, match=message):
        ask(text, question)
