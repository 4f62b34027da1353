"""Formulas as text, as LaTeX and as SymPy expressions, and the signs of formulas in one symbol."""

import random
import re
import subprocess
import sys
from fractions import Fraction
from math import prod

import pytest
import sympy

import problog_lite
from problog_lite.exact.algebra import substituted
from problog_lite.exact.expressions import to_sympy
from problog_lite.exact.formula import Formula, symbol
from problog_lite.exact.numbers import integer_text, lowest_terms, power
from problog_lite.exact.roots import SignChart
from problog_lite.render.document import Value
from problog_lite.render.tex_math import Notation

P, Q, EPS = symbol("p"), symbol("q"), symbol("eps")
POINT = {"p": Fraction(101, 997), "q": Fraction(211, 991)}


def random_formulas(count):
    rng = random.Random(0)

    def side():
        terms = [1, P, Q, P * Q, P**2]
        sums = [
            sum(rng.choice([-2, -1, 1, 1, 3]) * t for t in rng.sample(terms, rng.randint(1, 3)))
            for _ in range(rng.randint(0, 2))
        ]
        return prod((each ** rng.randint(1, 2) for each in sums), start=Fraction(1))

    formulas = [side() / side() for _ in range(count)]
    return [each for each in formulas if isinstance(each, Formula)]


def at_point(formula):
    return substituted(substituted(formula, "p", POINT["p"]), "q", POINT["q"])


def tex(formula):
    return Notation(lambda text: f"\\text{{{text}}}").tex(Value(formula))


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (-1 / (EPS - 2), "1/(2 - eps)"),
        (EPS - EPS * Q, "eps*(1 - q)"),
        (P - P * Q, "p - p*q"),
        (1 - (1 - P) * (1 - Q), "p + q - p*q"),
        (P**2 / 2 + Fraction(1, 2), "(1 + p**2)/2"),
        (P**-2, "1/p**2"),
        (1 / (P - P * P - P * Q), "1/(p*(1 - p - q))"),
        (-P / 2, "-p/2"),
        ((10**20 * P - 1) * (P - 3), "(1 - 100000000000000000000*p)*(3 - p)"),
    ],
)
def test_formulas_read_as_in_a_textbook(formula, text):
    assert str(formula) == text


def test_text_parses_back_to_the_same_formula():
    kb = problog_lite.parse("param p, q\nP(A) = p")
    for formula in random_formulas(200):
        assert kb.ask(str(formula)).number == formula
        assert to_sympy(formula).subs(POINT) == at_point(formula)


def test_latex_has_the_value_of_its_formula():
    kb = problog_lite.parse("param p, q\nP(A) = p")
    for formula in random_formulas(200):
        text = re.sub(r"\\big[lr]?", "", tex(formula).replace("\\,", "*").replace("\\dfrac", ""))
        text = text.replace("}{", "}/{").replace("{", "(").replace("}", ")")
        assert kb.ask(text.strip()).number == formula


@pytest.mark.parametrize("name", ["hit_rate", "xhat", "a__b", "aleph", "oo", "pdot"])
def test_a_symbols_name_stays_text_in_latex(name):
    assert tex(symbol(name) ** 2) == f"\\text{{{name}}}^{{2}}"


def test_a_sign_chart_agrees_with_plain_evaluation():
    rng, x = random.Random(0), sympy.Symbol("p")

    def side():
        factors = [sum(rng.randint(-3, 3) * P**n for n in range(3)) or P for _ in range(2)]
        return factors[0] * factors[1] ** 2

    for _ in range(40):
        formulas = [each for _ in range(3) if isinstance(each := side() / side(), Formula)]
        chart = SignChart(formulas)
        roots = [r if isinstance(r, Fraction) else r.approximation() for r in chart.roots]
        polynomials = [part for each in formulas for part in to_sympy(each).as_numer_denom()]
        expected = {float(r) for each in polynomials if each.has(x) for r in sympy.real_roots(each)}
        assert [*map(float, roots)] == pytest.approx(sorted(expected))
        for index, (low, high) in enumerate(zip([-99, *roots], [*roots, 99], strict=True)):
            for formula in formulas:
                value = substituted(formula, "p", Fraction(low + high, 2))
                assert chart.sign(formula, 2 * index) == (1 if value > 0 else -1)


def test_long_integers():
    assert lowest_terms(-(6**40_000), 10**40_000) == -Fraction(3**40_000, 5**40_000)
    assert integer_text(-(10**20_000)) == "-1" + "0" * 20_000
    assert power(Fraction(8**900, 27), Fraction(1, 3)) == Fraction(2**900, 3)


def test_numbers_never_import_sympy():
    code = """
import sys, problog_lite, problog_lite.questions.solving, problog_lite.questions.sensitivity
kb = problog_lite.load("burglary")
for question in ["P(Alarm)", "marginals", "steps P(Alarm)", "P(Alarm)^900", "(1/4)^(1/2)"]:
    answer = kb.ask(question)
    str(answer), answer.latex(), answer.json()
str(problog_lite.parse("param p\\nP(A) = p").ask("P(A) where p = 1/2"))
print({"sympy", "gmpy2"} & sys.modules.keys())
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("set()\n", "")
