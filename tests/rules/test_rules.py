"""ProbLog's meaning, construct by construct. Each value was derived by hand, and ProbLog 2.3.0
agrees with it: `benchmarks/rules_against_problog.py` runs these same programs through it."""

import sys
from fractions import Fraction
from math import comb

import pytest
import sympy
from problog_programs import ANSWERED, DIFFERENT, REFUSED

import problog_lite
from problog_lite import KBError, limits
from problog_lite.errors import LimitError


def answers(text, tmp_path, extension):
    path = tmp_path / f"program{extension}"
    path.write_text(text)
    return {atom: str(p) for answer in problog_lite.load(path).run() for atom, p in answer.rows}


@pytest.mark.parametrize("extension", [".pl", ".kb"])
@pytest.mark.parametrize(("text", "expected"), [*ANSWERED, *DIFFERENT])
def test_answers(text, expected, tmp_path, extension):
    assert answers(text, tmp_path, extension) == expected


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_refusals_are_located(text, message, tmp_path):
    with pytest.raises(KBError, match=message) as refusal:
        answers(text, tmp_path, ".pl")
    assert refusal.value.place.line == 1


def test_a_pl_file_has_problogs_syntax_alone(tmp_path):
    assert answers("q(X) :- X is 5 # 3. q(X) :- X is 8\n// 2. query(q(_)).", tmp_path, ".pl") == {
        "q(4)": "1",
        "q(6)": "1",
    }
    assert answers(
        "a. q :- a = true. r :- fail, nowhere. query(q). query(r).", tmp_path, ".pl"
    ) == {"q": "0", "r": "0"}


def test_a_loop_through_negation_shows_all_its_lines():
    kb = problog_lite.parse("0.5::c.\na :- c, \\+b.\nb :- d.\nd :- a.")
    with pytest.raises(KBError, match="through negation") as refusal:
        kb.prob("a")
    assert all(f"<text>:{line})" in refusal.value.message for line in (2, 3, 4))


@pytest.mark.parametrize(
    "text",
    [
        "grows(0). grows(s(X)) :- grows(X). query(grows(_)).",
        "grows(X) :- Y is X+1, grows(Y). query(grows(0)).",
        "grows(X) :- Y is X+1, \\+grows(Y). query(grows(0)).",
        "grows(X) :- grows(f(X)). query(grows(_)).",
        "grows(1.0). grows(Y) :- grows(X), Y is X/3. query(grows(_)).",
    ],
)
def test_endless_grounding_names_what_grows(text, monkeypatch):
    monkeypatch.setattr(limits, "GROUND_ATOMS", 2_000)
    monkeypatch.setattr(limits, "GROUNDING_STEPS", 20_000)
    with pytest.raises(LimitError, match="grows/1 keeps growing"):
        list(problog_lite.parse(text).run())


def test_depth_does_not_depend_on_the_recursion_limit():
    size = 3 * sys.getrecursionlimit()
    items = ",".join(map(str, range(size)))
    kb = problog_lite.parse(
        f"""0.5::rain(0). 0.9::rain(T) :- T > 0, S is T-1, rain(S).
        total([], 0). total([H|T], S) :- total(T, R), S is R + H.
        long(S) :- append([{items}], [1], L), total(L, S)."""
    )
    assert kb.prob(f"rain({size})") == Fraction(9, 10) ** size / 2
    assert kb.ask("P(long(S))").values == {f"long({size * (size - 1) // 2 + 1})": 1}


def test_a_wide_program_goes_to_a_diagram():
    kb = problog_lite.parse(
        r"""0.4::heads(N). count(0,0).
        count(N,K) :- N > 0, M is N-1, heads(N), count(M,J), K is J+1.
        count(N,K) :- N > 0, M is N-1, \+heads(N), count(M,K)."""
    )
    binomial = {
        f"count(40,{k})": comb(40, k) * Fraction(2**k * 3 ** (40 - k), 5**40) for k in range(41)
    }
    assert kb.ask("P(count(40,K))").values == binomial


SMOKERS = """param p
person(ann). person(bob).
friend(ann,bob). friend(X,Y) :- friend(Y,X).
p::smokes(X) :- person(X).
0.5::smokes(X) :- friend(X,Y), smokes(Y).
0.4::asthma(X) :- smokes(X).
query(smokes(anne)).
"""


def test_a_cycle_with_a_symbol():
    kb, p = problog_lite.parse(SMOKERS), sympy.Symbol("p")
    assert sympy.expand(kb.prob("smokes(ann)") - (p + (1 - p) * p / 2)) == 0
    assert kb.prob("smokes(ann) | asthma(bob) where p = 1/2") == Fraction(4, 5)


def test_the_atoms_of_a_cycle_share_a_node():
    proof = problog_lite.parse(SMOKERS).dsep("asthma(ann)", "asthma(bob)")
    assert not proof
    assert proof.paths[0].nodes[2].startswith("cycle[smokes(")
    assert "<text>:6" in str(proof)


def test_a_constant_that_appears_nowhere():
    kb = problog_lite.parse(SMOKERS)
    with pytest.raises(KBError, match=r"anne appears nowhere in the program\. Did you mean ann\?"):
        kb.prob("smokes(anne)")
    [answer] = kb.run()
    assert answer.values == {"smokes(anne)": 0}
    assert "anne appears nowhere" in answer.notes[0]


MIXED = """var Grade {a, b, c}
P(Grade | studies(ann)) = <0.7, 0.2, 0.1>
P(Grade | ~studies(ann)) = <0.1, 0.3, 0.6>
var Die {1, 2, 3}
P(Die) = <1/2, 1/3, 1/6>
pupil(ann).
0.5::studies(X) :- pupil(X).
0.5::Happy :- Grade = a.
0.25::Happy :- Grade \\= a, not Rich.
0.2::Rich.
high :- Die = N, N > 1.
"""


def test_tables_above_and_below_rules():
    kb = problog_lite.parse(MIXED)
    assert kb.prob("Happy") == Fraction(2, 5) / 2 + Fraction(3, 5) * Fraction(4, 5) / 4
    assert kb.prob("Happy | do(studies(ann))") == Fraction(7, 20) + Fraction(3, 50)
    assert kb.prob("high") == Fraction(1, 2)
    assert kb.dsep("studies(ann)", "Happy", "Grade")
    again = problog_lite.parse(kb.ask("show ground").text)
    assert again.prob("studies(ann) | Happy, high") == kb.prob("studies(ann) | Happy, high")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sad :- Grdae = c.", "Did you mean Grade"),
        ("sad :- Grade = d.", "no value d"),
        ("sad :- Grade > 1.", "not numbers"),
        ("sad :- Grade.", "needs a value"),
        ("0.1::Grade.", "both a table and a rule"),
        ("sad(Die) :- Die = 1.", "also a logic variable"),
    ],
)
def test_mistakes_between_tables_and_rules(line, message):
    with pytest.raises(KBError, match=message):
        problog_lite.parse(MIXED + line)


def test_do_can_make_true_what_no_rule_derives():
    kb = problog_lite.parse(
        "0.5::edge(a,b). node(c). path(X,Y) :- edge(X,Y). path(X,Y) :- edge(X,Z), path(Z,Y)."
    )
    assert kb.prob("path(a,c)") == 0
    assert kb.prob("path(a,c) | do(edge(b,c))") == Fraction(1, 2)
    assert kb.ask("P(path(a,X) | do(edge(b,c)))").values == {
        "path(a,b)": Fraction(1, 2),
        "path(a,c)": Fraction(1, 2),
    }


def test_a_table_and_a_rule_with_variables_may_share_a_predicate_but_not_an_atom():
    text = "P(calls(john)) = 0.9\n0.5::calls(X) :- person(X).\nperson(bob).\n"
    assert problog_lite.parse(text).prob("calls(john), calls(bob)") == Fraction(9, 20)
    with pytest.raises(KBError, match="both a table and a rule"):
        problog_lite.parse(text + "person(john).")


def test_evidence_and_queries_on_a_variable_whose_true_value_is_second():
    kb = problog_lite.parse(
        "var A {no, yes}\nvar B {no, yes}\nP(A) = 0.2\nP(B | A) = 1\nP(B | ~A) = 0.25\n"
        "evidence(B). query(A)."
    )
    assert [answer.values for answer in kb.run()] == [{"A": Fraction(1, 2)}]


def test_marginals_under_do_have_the_atoms_that_it_makes_derivable():
    kb = problog_lite.parse("0.5::e(a,b). n(c). r(X,Y) :- e(X,Y). r(X,Y) :- e(X,Z), r(Z,Y).")
    assert kb.ask("marginals | do(e(b,c))").values["r(a,c)"]["true"] == Fraction(1, 2)
    assert not kb.ask("P(r(b,c) | do(e(b,c)))").notes


@pytest.mark.parametrize("question", ["blanket rain(2)", "show ground"])
def test_what_needs_every_atom_of_an_endless_program_is_refused(question):
    kb = problog_lite.parse("0.5::rain(0). 0.7::rain(T) :- T > 0, S is T-1, rain(S).")
    with pytest.raises(KBError, match="cannot all be listed"):
        kb.ask(question)


def test_a_problog_file_keeps_the_queries_and_the_evidence(tmp_path):
    kb = problog_lite.parse("P(Rain) = 0.3\n0.5::wet :- Rain.\nevidence(wet, false). query(Rain).")
    assert kb.save(tmp_path / "out.pl") == ()
    [answer] = problog_lite.load(tmp_path / "out.pl").run()
    assert list(answer.values.values()) == [Fraction(3, 17)]


def test_a_capital_that_looks_like_a_constant_gets_a_note():
    kb = problog_lite.parse("friend(Eve, bob). 0.3::late(ann).")
    assert "Eve is a logic variable" in kb.notes[0]
    assert kb.ask("P(late(Ann))").notes == ("Ann is a logic variable. The constant is ann.",)


def test_why_counts_a_negation_given_the_proofs_own_rules():
    kb = problog_lite.parse(
        r"0.5::b. 0.8::c :- b. a :- b, \+c. 0.3::a. 0.9::a :- b, c, d. d :- fail."
    )
    answer = kb.ask("why a")
    assert [proof.probability for proof in answer.proofs] == [Fraction(3, 10), Fraction(1, 10)]
    assert "a :- b, \\+c." in str(answer)
    assert answer.complete
