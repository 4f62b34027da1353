"""Rows of zeros, and the ground text and packages that a model is handed to."""

from fractions import Fraction as F
from random import Random

import pytest
from conversion.test_formats_meaning import sparse_program
from possible_worlds import conditional, program_text, program_worlds

import problog_lite
from problog_lite.errors import KBError

ZERO_ROW = """variable A { type discrete { y, n, m }; } variable B { type discrete { y, n }; }
probability (A) { table PRIOR; }
probability (B | A) { (y) 0.25, 0.75; (n) 0, 0; (m) 0.5, 0.5; }
"""


def with_prior(tmp_path, prior):
    (tmp_path / "a.bif").write_text(ZERO_ROW.replace("PRIOR", prior))
    return problog_lite.load(tmp_path / "a.bif")


def test_a_row_of_zeros_that_nothing_reaches(tmp_path):
    model = with_prior(tmp_path, "0.5, 0, 0.5")
    assert (model.prob("B = y"), model.prob("A = y | B = y")) == (F(3, 8), F(1, 3))
    assert model.distribution("B")["y"] == F(3, 8)
    for question in ("P(B = y | do(A = n))", "steps P(B = y)"):
        with pytest.raises(KBError, match=r"P\(B \| A = n\) holds only zeros"):
            model.ask(question)
    with pytest.raises(KBError, match="only zeros"):
        model.save(tmp_path / "a.kb")


def test_a_row_of_zeros_that_some_questions_reach(tmp_path):
    model = with_prior(tmp_path, "0.5, 0.25, 0.25")
    answers = [model.prob(q) for q in ("A = n", "B = y | A = y", "B = y | do(A = m)")]
    assert answers == [F(1, 4), F(1, 4), F(1, 2)]
    for question in ("P(B = y)", "P(A = y | B = y)", "marginals", "mpe"):
        with pytest.raises(KBError, match="only zeros"):
            model.ask(question)


@pytest.mark.parametrize("query", ["", "query(a4)."])
def test_show_ground_can_be_pasted_back_under_do(query):
    for seed in range(20):
        clauses = sparse_program(Random(seed))
        text = problog_lite.parse(f"{program_text(clauses)}\n{query}").ask("show ground").text
        again = problog_lite.parse(text)
        for atom in (a for a in range(4) if f"a{a}" in again.variables):
            for sign, value in (("", True), ("~", False)):
                worlds = list(program_worlds(clauses, done={atom: value}))
                expected = conditional(worlds, lambda world: 4 in world)
                assert again.prob(f"a4 | do({sign}a{atom})") == expected


@pytest.mark.filterwarnings("ignore")
def test_pgmpy_gets_the_rules_that_only_do_wakes():
    model = problog_lite.parse("rich. 0.25::lucky. glad :- rich. glad :- lucky.")
    assert problog_lite.from_pgmpy(model.to_pgmpy()).prob("glad | do(~rich)") == F(1, 4)
    with pytest.raises(KBError, match="hold evidence"):
        problog_lite.parse("0.5::a. evidence(a).").to_pgmpy()
