"""`solve` and `sensitivity`."""

import random
from fractions import Fraction

import pytest
from sympy import Rational, Symbol, sqrt

import problog_lite
from problog_lite import KBError

EPSILON = """
param eps, m
P(B) = eps
P(E) = eps
P(A | ~B, ~E) = 0
P(A | otherwise) = 1
P(C) = m
"""
HANDEDNESS = """
param q, m
var Gf {l, r}, Gm {l, r}, Gc {l, r}
P(Gf = l) = q
P(Gm = l) = q
P(Gc = l | Gf = l, Gm = l) = 1 - m
P(Gc = l | Gf = r, Gm = r) = m
P(Gc = l | otherwise) = 1/2
"""
GRADES = """
var G {a, b, c}
P(S) = 0.3
P(G | S) = <0.5, 0.3, 0.2>
P(G | ~S) = <0, 0, 1>
"""


def ask(text, question):
    return problog_lite.parse(text).ask(question)


def test_handedness():
    answer = ask(HANDEDNESS, "solve P(Gc = l) = q for q")
    assert (answer.values, answer.every_if) == ((Rational(1, 2),), ("m = 0",))


def test_the_stationary_probability_of_sun():
    text = "param s\nP(W0) = s\nP(W1 | W0) = 0.6\nP(W1 | ~W0) = 0.1"
    assert ask(text, "solve P(W1) = P(W0) for s").json()["values"] == ["1/5"]


@pytest.mark.parametrize(
    ("equation", "values"),
    [
        ("P(B | A) = 2/3", [Rational(1, 2)]),
        ("P(B | A) = 1/2", []),  # At 0 the evidence is impossible, though the formula has a value.
        ("P(B | A) = 2", []),
        ("P(A) = 1/2", [1 - sqrt(2) / 2]),
        ("P(A) = 2", []),
        ("P(B, A) / P(A) = 1/2", []),
        ("P(B) * P(~B) = 0", [0, 1]),
        ("(1 - eps)^3 = 1/4", [1 - Rational(1, 4) ** Rational(1, 3)]),
        ("P(B | likelihood(B, 1 - 2*eps, 1)) = 3", []),
        ("eps = m + 2", []),
    ],
)
def test_only_valid_solutions_are_kept(equation, values):
    answer = ask(EPSILON, f"solve {equation} for eps")
    assert [*answer.values] == values
    assert not answer.every
    assert str(answer).startswith("No solution.") == (not values)


@pytest.mark.parametrize(
    ("text", "equation", "values"),
    [
        ("P(A) = p\nP(Other) = 4*p", "P(A) = 1/2", []),
        ("P(A) = p\nP(B) = (2*p^2 - 1)/(4*p^2 - 2)", "P(A)^2 = 1/2", []),
        ("p::a.\n((2*p - 1)/(4*p - 2))::b.", "P(a) = 1/2", []),
        ("p::a; 0.5::b.", "P(a)^2 = 1/2", []),
        ("p::a; 0.5::b.", "P(a)^2 = 1/5", [sqrt(5) / 5]),
        ("joint A, B\nT T p\nT F p^2\nF F (1-p-p^2)\nend", "P(A) = 1", [(sqrt(5) - 1) / 2]),
        ("joint A, B\nT T p\nT F p^2\nF F (1-p-p^2)\nend", "P(A) = 0", [0]),
        ("P(M) = 0.5\nP(S | M) = p\nP(S) = 0.1", "P(M | S) = 1/2", [Rational(1, 10)]),
        ("P(M) = 0.5\nP(S | M) = p\nP(S) = 0.1", "P(S | M) = 1/2", []),
    ],
)
def test_the_whole_model_must_stay_valid(text, equation, values):
    assert [*ask(f"param p\n{text}", f"solve {equation} for p").values] == values


def test_every_value_comes_with_its_range():
    answer = ask(EPSILON, "solve P(B | A, E) = eps for eps")
    assert (answer.every, answer.conditions) == (True, ("0 < eps <= 1",))


def test_solutions_in_other_symbols_state_their_conditions():
    m = Symbol("m")
    answer = ask(EPSILON, "solve P(B, C) = 1/4 for eps")
    assert (answer.values, answer.json()["conditions"]) == ((1 / (4 * m),), [["1/4 <= m <= 1"]])
    answer = ask(EPSILON, "solve P(A) = m for eps")
    assert answer.values == (1 - sqrt(1 - m), 1 + sqrt(1 - m))
    assert answer.json()["conditions"] == [[], ["m = 1"]]
    assert ask(EPSILON, "solve P(A) = m + 2 for eps").values == ()


def test_roots_agree_with_sympy():
    rng, eps, found = random.Random(1), Symbol("eps"), 0
    for _ in range(15):
        polynomial = sum(rng.randint(-9, 9) * eps**power for power in range(6)).as_poly(eps)
        expected = [float(r) for r in dict.fromkeys(polynomial.real_roots()) if 0 <= r <= 1]
        answer = ask(EPSILON, f"solve {polynomial.as_expr()} = 0 for eps")
        assert [*map(float, answer.values)] == pytest.approx(expected)
        assert answer.json()["decimals"] == pytest.approx(expected)
        found += len(expected)
    assert found > 3


def test_roots_that_differ_far_past_a_double_are_told_apart():
    text = "param p\nP(A) = p\nP(B) = p^2 * (2 %s 1/10^60)"
    assert ask(text % "-", "solve P(A)^2 = 1/2 for p").values == (sqrt(2) / 2,)
    assert ask(text % "+", "solve P(A)^2 = 1/2 for p").values == ()


@pytest.mark.parametrize("digits", [10, 20, 5_000])
def test_long_coefficients_are_factored_and_printed(digits):
    answer = ask(EPSILON, f"solve (10^{digits}*eps - 1) * (3*eps - 1) = 0 for eps")
    assert answer.json()["values"] == ["1/1" + "0" * digits, "1/3"]
    answer = ask(EPSILON, f"solve (eps - 1/10^{digits})^2 = m for eps")
    assert answer.json()["values"][1] == "1/1" + "0" * digits + " + sqrt(m)"


def test_conditions_come_in_the_order_of_the_model():
    answer = ask("param p, m, q\nP(A) = m*q\nP(B) = p", "solve P(B) = m + q for p")
    assert answer.json()["conditions"] == [["m + q >= 0", "1 - m - q >= 0"]]
    answer = ask("param p, m\nP(A) = p*m\nP(B) = p", "solve P(B)^2 = 1/2 for p")
    assert answer.json()["conditions"] == [["m*p >= 0", "1 - m*p >= 0"]]


def test_a_root_that_is_left_out_is_a_note():
    answer = ask(EPSILON, "solve P(B | A) = 1/2 for eps")
    assert answer.notes == ("Left out: eps = 0, since the evidence would be impossible.",)
    assert str(answer).count("Left out") == 1


@pytest.mark.parametrize(
    ("equation", "tex"),
    [
        ("P(A) = 1/2", r"1-\frac{\sqrt{2}}{2}"),
        ("P(A) = m", r"1-\sqrt{1-m}"),
        ("eps^3 = 8/375", r"\dfrac{2\cdot3^{\frac{2}{3}}}{15}"),
        ("(eps - 1/m)^2 = 1/(1 + m)", r"\frac{1}{m}-\sqrt{\frac{1}{1+m}}"),
    ],
)
def test_roots_have_their_sign_in_latex(equation, tex):
    latex = ask(EPSILON, f"solve {equation} for eps").latex()
    assert f"={tex}" in "".join(latex.split())


@pytest.mark.parametrize(
    ("text", "asked", "entry", "old", "new"),
    [
        (GRADES, "P(S | G = c)", "P(G = a | S)", "0.5, 0.3, 0.2", "x, 0.6*(1 - x), 0.4*(1 - x)"),
        (GRADES, "P(S | G = c)", "P(~S)", "P(S) = 0.3", "P(S) = 1 - x"),
        (GRADES, "P(S | P(G = c) = 0.5)", "P(S)", "P(S) = 0.3", "P(S) = x"),
        (GRADES, "P(G = a | do(S))", "P(S)", "P(S) = 0.3", "P(S) = x"),
        (EPSILON, "P(B | A)", "P(A | ~E, ~B)", "~E) = 0", "~E) = x"),
        ("0.2::a.\n0.5::b :- a.\n0.1::b.", "P(a | b)", "P(a)", "0.2", "x"),
        ("0.0::a.\n0.5::b :- a.\n0.1::b.", "P(b)", "P(a)", "0.0", "x"),
        ("1.0::a.\n0.5::b :- \\+a.\n0.1::b.", "P(b)", "P(a)", "1.0", "x"),
        ("P(A) = 0\n0.5::b :- A.\n0.1::b.", "P(b)", "P(A)", "= 0", "= x"),
    ],
)
def test_sensitivity_is_the_answer_with_a_symbol_written_in(text, asked, entry, old, new):
    answer = ask(text, f"sensitivity {asked} to {entry}")
    assert answer.number == ask("param x\n" + text.replace(old, new), asked).number
    assert answer.now == ask(text, asked).number


def test_sensitivity_has_a_slope_and_knows_where_it_has_no_value():
    answer = ask(GRADES, "sensitivity P(S | G = c) to P(S)")
    x = Symbol(answer.symbol)
    assert answer.slope == answer.value.diff(x).subs(x, Rational(3, 10))
    assert ask(GRADES, "sensitivity P(S | G = a) to P(S)").impossible_at == (Fraction(0),)
    assert ask("P(A) = 0", "sensitivity P(A | A) to P(A)").now is None
    assert ask("param x\nP(A) = x", "sensitivity P(A) to P(A)").symbol == "t"


@pytest.mark.parametrize(
    ("text", "question", "message"),
    [
        (EPSILON, "solve P(A) = 1 for ep", "Did you mean eps"),
        (EPSILON, "solve P(A) = 1 for eps where eps = 1", "is the unknown"),
        (EPSILON, "solve eps^301 + eps = 1 for eps", "past the limit"),
        (EPSILON, "solve eps^3 + eps = m for eps", "Give values to m"),
        (EPSILON, "sensitivity P(B) to P(A | B)", r"as in P\(A \| B, E\)"),
        (EPSILON, "sensitivity P(B) to P(B | A)", "not an entry"),
        (EPSILON, "sensitivity P(B) to P(B, E)", "one variable"),
        (GRADES, "sensitivity P(S) to P(G = c | ~S)", "no proportions"),
        ("joint A, B\nT T 1\nend", "sensitivity P(B) to P(A)", "joint"),
        ("0.2::a.\n0.5::b :- a.", "sensitivity P(a) to P(b | a)", "rules"),
        ("0.2::a; 0.5::b.", "sensitivity P(a) to P(b)", "rules"),
    ],
)
def test_bad_input(text, question, message):
    with pytest.raises(KBError, match=message):
        ask(text, question)
