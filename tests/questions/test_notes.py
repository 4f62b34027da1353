"""A note reaches every form of an answer, and never stands in for a right number."""

import json
from fractions import Fraction

import pytest
from msgspec.structs import replace

import problog_lite
from problog_lite import KBError, limits
from problog_lite.render.tex_letters import escaped
from problog_lite.shell.cli import main

MODEL = """
param e
P(A) = 0.1
P(B | A) = 0.7
P(B | ~A) = 0.2
P(C | B) = 0.5
P(C | ~B) = 0.3
P(D) = e
"""
RULES = "0.5::a. 0.2::b. c :- a. c :- b."
RARE = "P(A) = 1e-7\nP(B | A) = 0.9\nP(B | ~A) = 1e-8"
ENDLESS = "0.5::rain(0). 0.3::rain(T) :- T > 0, S is T - 1, rain(S). query(rain(1))."
QUESTIONS = [
    *[(MODEL, question) for question in (
        "P(A | C)", "dist A, B", "cpt A | B", "marginals", "map A | B", "I(A, C | B)", "draw",
        "blanket B", "separators A, C", "independencies", "parameters", "factorize", "polytree",
        "numerically I(A, C)", "steps P(A | C)", "sample P(A | C)", "solve P(D) = 1/2 for e",
        "sensitivity P(C) to P(A)", "show", "check P(A) = 0.2", "check dist A = <0.5, 0.5>",
        "observe A",
    )],
    *[(RULES, question) for question in ("mpe", "why c", "query(c).", "best observation for c")],
    (RARE, "rebuild B, A"),
    (RARE, "sample P(A) using 0.5, 0.5"),
]  # fmt: skip


def one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize(("model", "question"), QUESTIONS, ids=[q for _, q in QUESTIONS])
def test_each_note_is_in_each_form_once(model, question):
    answer = problog_lite.parse(model).ask(question)
    note = r"Mind 5% of x_1 & \input{y}."
    answer = replace(answer, caveats=(*answer.notes, note))
    assert answer.json()["notes"] == list(answer.notes)
    assert [str(answer).count(each) for each in answer.notes] == [1] * len(answer.notes)
    assert one_line(answer.latex()).count(one_line(escaped(note))) == 1
    assert r"\input" not in answer.latex()
    assert answer._repr_markdown_().count("Mind 5% of x&#95;1") == 1


@pytest.mark.parametrize(
    ("model", "question", "words"),
    [
        (MODEL, "P(A | D) where e = 1/2", "Nothing in the model connects"),
        (MODEL, "check P(A | D) where e = 1/2 = 0.1", "Nothing in the model connects"),
        (MODEL, "solve P(D) * P(D) = 1/4 for e", "Left out"),
        (MODEL, "sample P(A) samples 10", "So few samples"),
        (RULES, "why c", "may hold together"),
        ("0.5::a; 0.3::b.", "I(a, b)", "hidden choice"),
        (RARE, "sample P(A | B)", "missed a rare case"),
        ("P(A) = 0.5", "sample P(A) using 0.5", "the estimate is 0"),
    ],
)
def test_a_caveat_of_the_text_is_a_note(model, question, words):
    answer = problog_lite.parse(model).ask(question)
    [note] = [each for each in answer.notes if words in each]
    assert note in answer.json()["notes"]
    for form in (str(answer), one_line(answer.latex()), answer._repr_markdown_()):
        assert form.count(words) == 1


def test_floating_point_is_noted_for_queries_answered_together():
    answers = problog_lite.parse(f"{RULES} query(a). query(c).").run(approximate=True)
    assert [each.notes for each in answers] == [("Approximate: computed in floating point.",)] * 2


@pytest.mark.parametrize("form", ["--json", "--latex"])
def test_notes_on_a_file_go_with_its_first_answer(form, tmp_path, capsys):
    path = tmp_path / "late.kb"
    path.write_text("late(Ann). 0.5::a.")
    [note] = problog_lite.load(path).notes
    assert main(["ask", str(path), form, "observe a", "P(nothing)", "P(a)", "P(a)"]) == 2
    out = capsys.readouterr().out
    if form == "--json":
        assert [json.loads(each).get("notes") for each in out.splitlines()] == [[note], None]
    assert one_line(out).count("Ann is a logic variable") == 1
    assert "nothing" not in out


@pytest.mark.parametrize("method", ["weighting", "weighting using 0.5, 0.5, 0.5" + ", 0.5" * 20])
def test_an_estimate_claims_no_precision_that_the_exact_value_refutes(method):
    answer = problog_lite.parse(RARE).ask(f"sample P(A | B) by {method}")
    true = 0.9e-7 / (0.9e-7 + 1e-8 * (1 - 1e-7))
    assert answer.json()["standard_error"] == pytest.approx(true - answer.decimal)
    assert "0.0001" not in str(answer)


def test_a_sound_estimate_has_no_note():
    assert problog_lite.parse(MODEL).ask("sample P(A | C)").notes == ()


@pytest.mark.parametrize("question", ["mpe", "marginals", "best observation for rain(1)"])
def test_a_question_on_every_atom_is_refused_for_an_endless_program(question):
    with pytest.raises(KBError, match=f"limit of {limits.GROUND_ATOMS:,}"):
        problog_lite.parse(ENDLESS).ask(question)


def test_named_atoms_of_an_endless_program_still_have_an_answer():
    answer = problog_lite.parse(ENDLESS).ask("map rain(0), rain(1)")
    assert (answer.number, answer.notes) == (Fraction(1, 2), ())


def test_many_atoms_are_all_listed():
    kb = problog_lite.parse("n(X) :- between(1, 40000, X). 0.3::s(X) :- n(X). query(s(1)).")
    assert len(kb.variables) == 80_000


def test_a_solution_keeps_the_asked_atoms_of_an_endless_program_valid():
    kb = problog_lite.parse("param p\np::rain(T) :- T > 0.")
    [root] = kb.ask("solve P(rain(1), rain(2)) = 1/2 for p").values
    assert float(root) == pytest.approx(0.5**0.5)


def test_a_proof_under_evidence_calls_its_probability_a_prior():
    text = str(problog_lite.parse(f"{RULES} evidence(a, false).").ask("why c"))
    assert "With prior probability 1/2" in text


@pytest.mark.parametrize(("coins", "notes"), [(3, 1), (2 * limits.NOTED_ATOMS, 0)])
def test_only_a_small_program_is_grounded_whole_for_a_note(coins, notes):
    kb = problog_lite.parse(f"0.3::heads(C) :- between(1, {coins}, C).")
    answer = kb.ask("P(heads(1) | heads(2))")
    assert (answer.value, len(answer.notes)) == (Fraction(3, 10), notes)


def test_a_verdict_alone_searches_for_no_paths(monkeypatch):
    monkeypatch.setattr("problog_lite.questions.independence.paths", None)
    kb = problog_lite.parse("A -> B -> C")
    assert kb.dsep("A", "C", "B") and not kb.ask("I(A, C)")


def test_a_note_on_the_paths_is_in_every_form_of_a_proof():
    proof = problog_lite.parse("0.5::a; 0.3::b.").dsep("a", "b")
    [note] = proof.json()["notes"]
    assert proof.notes == (note,)
    for form in (note, str(proof), one_line(proof.latex()), proof._repr_markdown_()):
        assert form.count("hidden choice") == 1
