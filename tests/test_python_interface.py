"""What `import problog_lite` offers."""

from pathlib import Path

import pytest
from sympy import Rational, Symbol, simplify

import problog_lite
from problog_lite import KBError

BOTH_CALL = Rational(592242590, 2084100239)


@pytest.fixture
def kb():
    return problog_lite.load(Path(__file__).parent.parent / "kb" / "burglary.kb")


def test_prob_is_a_rational(kb):
    answers = [
        kb.prob("Burglary | JohnCalls, MaryCalls"),
        kb.prob("P(Burglary | JohnCalls, MaryCalls)"),
        kb.prob("Burglary | JohnCalls", given={"MaryCalls": True}),
        kb.prob("1 - P(~Burglary | JohnCalls, MaryCalls)"),
    ]
    assert answers == [BOTH_CALL] * 4
    assert all(isinstance(answer, Rational) for answer in answers)


def test_prob_is_an_expression_while_symbols_remain():
    kb = problog_lite.load("epsilon")
    assert simplify(kb.prob("B | A") - 1 / (2 - Symbol("eps"))) == 0
    assert kb.prob("B | A where eps = 1/2") == Rational(2, 3)


def test_symbols_named_like_sympys_constants_stay_symbols():
    kb = problog_lite.parse("param I, E\nP(A) = I*E")
    assert kb.prob("A") == Symbol("I") * Symbol("E")


@pytest.mark.parametrize("true", [True, 1, "true", "T"])
def test_distribution(kb, true):
    found = kb.distribution("Burglary", given={"JohnCalls": true, "MaryCalls": true})
    assert found == {"true": BOTH_CALL, "false": 1 - BOTH_CALL}


def test_dsep(kb):
    proof = kb.dsep("Burglary", "Earthquake", given=["Alarm"])
    assert not proof
    assert len(proof.paths) == 1
    assert "Burglary -> Alarm <- Earthquake" in str(proof)
    assert kb.dsep(["JohnCalls", "MaryCalls"], {"Burglary", "Earthquake"}, given="Alarm")


def test_an_answer_is_frozen_and_prints(kb):
    answer = kb.ask("P(Burglary | JohnCalls, MaryCalls)")
    assert str(answer) == "592242590/2084100239 ≈ 0.284172"
    with pytest.raises(AttributeError):
        answer.question = "P(Alarm)"


def test_observations_hold_until_they_are_forgotten(kb):
    kb.ask("observe JohnCalls, MaryCalls")
    assert kb.prob("Burglary") == kb.distribution("Burglary")["true"] == BOTH_CALL
    kb.ask("forget all")
    assert kb.prob("Burglary") == Rational(1, 1000)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda kb: problog_lite.load("no such file.kb"),
        lambda kb: problog_lite.parse("P(A) = 2"),
        lambda kb: kb.prob(""),
        lambda kb: kb.prob("Burglar"),
        lambda kb: kb.prob("Alarm | Burglary, ~Burglary"),
        lambda kb: kb.prob("P(Alarm) / 0"),
        lambda kb: kb.distribution("Burglar"),
        lambda kb: kb.distribution("Burglary", given={"Alarm": "loud"}),
        lambda kb: kb.distribution("Burglary", given={"Alarm": 0.8}),
        lambda kb: kb.dsep("Burglary", "Burglary"),
        lambda kb: kb.dsep("Burglary", []),
        lambda kb: kb.ask("P(Alarm)\nP(Burglary)"),
        lambda kb: kb.ask("P(Alarm) = 0.5"),
    ],
)
def test_every_mistake_is_a_kb_error(kb, mistake):
    with pytest.raises(KBError):
        mistake(kb)


def test_a_files_observations_hold_as_at_its_end():
    model = "P(A) = 0.3\nP(B | A) = 0.9\nP(B | ~A) = 0.2\nP(A)\nobserve B\nP(A)"
    kb = problog_lite.parse(model)
    assert [str(answer.value) for answer in kb.run() if hasattr(answer, "value")] == [
        "3/10",
        "27/41",
    ]
    assert str(kb.prob("A")) == "27/41"
    assert "forget all" in kb.notes[0]
    assert str(problog_lite.parse(f"{model}\nforget all").prob("A")) == "3/10"
