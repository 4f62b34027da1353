"""A line with two natural readings is refused, and each spelling that the message offers works."""

from fractions import Fraction

import pytest

import problog_lite
from problog_lite import KBError


def arcs(text):
    return {f"{tail}{head}" for tail, head in problog_lite.parse(text).to_networkx().edges}


def refusal(text, question=None):
    with pytest.raises(KBError) as raised:
        kb = problog_lite.parse(text)
        kb.ask(question)
    return raised.value.message


@pytest.mark.parametrize(
    ("line", "apart", "grouped"),
    [
        ("A -> B, C -> D", "AB CD", "AB AC BD CD"),
        ("A → B, C → D, E → F", "AB CD EF", "AB AC BD BE CD CE DF EF"),
        ("A -> B, C, D -> E", "AB AC DE", "AB AC AD BE CE DE"),
    ],
)
def test_a_comma_between_arrows(line, apart, grouped):
    offers = [each.partition("write: ")[2] for each in refusal(line).splitlines()[1:]]
    assert list(map(arcs, offers)) == [set(apart.split()), set(grouped.split())]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("T -> U, T -> V", "TU TV"),
        ("A -> B, B -> C", "AB BC"),
        ("A -> C, B -> C", "AC BC"),
        ("A -> B, A -> C, B -> D, C -> D", "AB AC BD CD"),
        ("A, B -> C -> D, E;", "AC BC CD CE"),
    ],
)
def test_arcs_with_one_reading(line, expected):
    assert arcs(line) == set(expected.split())


@pytest.mark.parametrize(
    ("text", "question", "meant"),
    [
        ("P(Y) = [0.6, 0.4]\nP(A | Y = 0) = 1\nP(A | Y = 1) = 0", "P(A)", "3/5"),
        ("P(Y) = [0.6, 0.4]", "P(Y = 0)", "3/5"),
        ("P(Y) = <0.6, 0.4>\ntable P(A | Y)\n0 1\n1 0\nend", "P(A)", "3/5"),
        ("P(Y) = <0.6, 0.4>\nq :- Y = 0.", "P(q)", "3/5"),
        ("P(A) = 1\ntable P(Y | A)\n0 0.5 0.5\n1 0.6 0.4\nend", "P(Y)", "2/5"),
        ("P(A) = 1\ntable P(Y | A)\nno 0.5 0.5\nyes 0.6 0.4\nend", "P(Y)", "2/5"),
        ("P(Y = 0) = 0.5", "P(Y | likelihood(Y, 3, 2))", "2/5"),
        ("P(Y = 0) = 0.5", "P(Y | P(Y) = <0.6, 0.4>)", "2/5"),
    ],
)
def test_a_vector_for_values_written_as_0_and_1(text, question, meant):
    assert "var Y {0, 1}" in refusal(text, question)
    assert problog_lite.parse(f"{text}\nvar Y {{0, 1}}").prob(question) == Fraction(meant)


def test_an_answer_that_is_a_vector_for_values_written_as_0_and_1():
    assert "var Y {0, 1}" in refusal("P(Y = 1) = 0.4", "check P(Y) = <0.6, 0.4>")
    assert problog_lite.parse("P(Y = 1) = 0.4").ask("check P(Y) = <0: 0.6, 1: 0.4>").passed


def test_a_vector_whose_order_is_clear_or_does_not_matter():
    assert problog_lite.parse("P(Y) = <0.6, 0.4>").prob("Y = F") == Fraction(2, 5)
    assert problog_lite.parse("P(Y) = <0.5, 1/2>").prob("Y = F") == Fraction(1, 2)
    assert problog_lite.parse("P(Y) = <0.5, 0.5>").prob("Y = 0") == Fraction(1, 2)
    assert problog_lite.parse("var Y {true, false}\nP(Y) = <1, 0>").prob("Y = 1") == 1


def test_an_untitled_table_that_is_valid_in_both_orders():
    model = "P(A) = 1\ntable P(B | A)\n{}\nT F 0.1\nF T 0.3\nend"
    titles = refusal(model.format("")).splitlines()[1:]
    answers = [problog_lite.parse(model.format(line)).prob("B") for line in titles]
    assert answers == [Fraction(9, 10), Fraction(7, 10)]


def test_a_doubly_stochastic_table_needs_titles():
    rows = [f"{a} {b} {'0.5' if b == 'abc'[i] else '0.3' if b == 'bca'[i] else '0.2'}"
            for i, a in enumerate("abc") for b in "abc"]  # fmt: skip
    text = "var X {a, b, c}\nvar Y {a, b, c}\nP(X) = <1, 0, 0>\ntable P(Y | X)\n"
    assert "first or last" in refusal(text + "\n".join([*rows, "end"]))


@pytest.mark.parametrize(
    "rows",
    [
        "T T 0.9\nT F 0.1\nF T 0.3\nF F 0.7",
        "T T 0.9\nF F 0.8",
        "+a -b 0.1\n-a +b 0.3",
        "A=T B=F 0.1\nA=F B=T 0.3",
    ],
)
def test_an_untitled_table_with_one_reading(rows):
    assert problog_lite.parse(f"P(A) = 1\ntable P(B | A)\n{rows}\nend").prob("B") == Fraction(9, 10)


@pytest.mark.parametrize("chances", [["0.1", "0.2", "0.4"], ["0.1", "0.1", "0.1"], ["0.1"]])
def test_cases_that_were_meant_to_be_exclusive(chances):
    text = "P(Urn1) = 0.5\nP(Urn2) = 0.25\nP(Urn3) = 0.25\n"
    text += "\n".join(f"P(Red | Urn{n}) = {p}" for n, p in enumerate(chances, 1))
    offer = refusal(text).partition("one variable:\n")[2]
    assert "var Urn {Urn1, Urn2, Urn3}" in offer
    kb = problog_lite.parse(offer.replace("...", "{}").replace("{U", "{{U").replace("3}", "3}}")
                            .format("0.1", "0.2", "0.4"))  # fmt: skip
    assert kb.prob("Urn = Urn3 | Red") == Fraction(1, 2)


def test_exclusive_cases_written_as_rules():
    text = "P(Urn1) = 1/2\nP(Urn2) = 1/2\n0.3::Red :- Urn1.\n0.8::Red :- Urn2."
    assert "var Urn {Urn1, Urn2}" in refusal(text)
    independent = problog_lite.parse(f"{text}\nvar Urn1, Urn2")
    assert independent.prob("Red") == 1 - Fraction(17, 20) * Fraction(3, 5)


def test_a_table_that_covers_every_combination_is_not_about_cases():
    text = "P(A) = 0.5\nP(B) = 0.5\nP(C | A) = 1\nP(C | B) = 1\nP(C | otherwise) = 0"
    assert problog_lite.parse(text).prob("C") == Fraction(3, 4)


SQUAD = "0.5::order. 0.5::nervous. a :- order ; nervous. b :- order. dead :- a ; b.\n"


@pytest.mark.parametrize(
    ("more", "question"),
    [
        ("", "P(~dead | dead, do(~a))"),
        ("", "P(dead | a, do(~a))"),
        ("", "dist dead, b | do(~a), dead"),
        ("", "steps P(~dead | dead, do(~a))"),
        ("evidence(dead).", "P(~dead | do(~a))"),
        ("observe dead", "P(~dead | do(~a))"),
    ],
)
def test_a_counterfactual_written_with_do(more, question):
    assert "counterfactual" in refusal(SQUAD + more, question)


def test_evidence_beside_do_is_about_the_world_after_it():
    assert problog_lite.parse(SQUAD).prob("order | dead, do(~a)") == 1
    twins = "a2 :- order ; nervous. dead2 :- a2 ; b."
    assert problog_lite.parse(SQUAD + twins).prob("~dead2 | dead, do(~a2)") == Fraction(1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A -> B\nb -> C", "b and B differ only in letter case"),
        ("0.5::rain.\nRain -> Wet", "Rain and rain differ only in letter case"),
        ("person(ann). friend(Ann, bob).", "For a constant, write ann"),
        ("0.9::Wet. 0.8::wet.", "wet and Wet differ only in letter case"),
        ("var W {sun, rain}\nP(W) = <1, 0>\nbad(Rain).", "For a constant, write rain"),
        ("0.5::rain. Evidence(rain, true).", "Did you mean evidence"),
        ("0.5::rain. evidense(rain).", "Did you mean evidence"),
        ("P(A) = 0·55", "0.55"),
        ("0·55::a.", "raised decimal point"),
        ("P(A) = 0.5\nobserve(a).", "leave out the brackets"),
    ],
)
def test_a_slip_that_would_change_answers(text, message):
    assert message in refusal(text)


def test_declared_names_may_differ_only_in_case():
    assert arcs("var b, B\nA -> B\nb -> C") == {"AB", "bC"}
