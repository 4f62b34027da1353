"""A slip is named only when working it out gives the student's digits."""

import re

import pytest

import problog_lite
from problog_lite.errors import Source
from problog_lite.grading.marking import marker
from problog_lite.grading.mistake_catalogue import possible_slips
from problog_lite.grading.mistake_queries import budgeted_query
from problog_lite.inference import posteriors
from problog_lite.language.reading import read_question

ALARM = "P(Burglary | JohnCalls, MaryCalls)"
# The two joint probabilities of Russell and Norvig's worked example.
BURGLARY, NO_BURGLARY = 0.00059224259, 0.001491857649


def kinds(lesson, text):
    return [slip.kind for slip in problog_lite.load(lesson).ask(f"check {text}").slips]


@pytest.mark.parametrize(
    ("lesson", "question", "number", "kind"),
    [
        ("burglary", ALARM, BURGLARY, "not normalised"),
        ("burglary", ALARM, NO_BURGLARY / (BURGLARY + NO_BURGLARY), "complement"),
        ("burglary", ALARM, BURGLARY / 0.001, "conditional swapped"),
        ("burglary", ALARM, 0.000849017 / 0.0521389757, "observation ignored"),
        ("burglary", ALARM, 0.0006 / 0.0021, "rounded early"),
        ("burglary", ALARM, 28.4172, "decimal point"),
        ("burglary", "P(JohnCalls)", 0.9 * 0.0025 + 0.05 * 0.9975, "rounded early"),
        ("burglary", "P(Alarm)", 0.002516442 - 0.999 * 0.002 * 0.29, "term dropped"),
        ("sprinkler", "P(WetGrass)", 0.15 * 0.99 + 0.5 * 0.9, "treated as independent"),
        ("sprinkler", "P(Sprinkler, Rain)", 0.3 * 0.5, "treated as independent"),
        ("sprinkler", "P(Cloudy | WetGrass)", 0.3726 / 0.5985, "treated as independent"),
        ("sonia", "P(C | L)", 0.8 * 0.8, "term dropped"),
        ("robot", "P(~M | L)", 0.1 * 0.95, "term dropped"),
        ("robot", "P(~L | ~M)", 0.29 / 0.39, "rounded early"),
        ("toothache", "P(Cavity or Toothache)", 0.06 + 0.01, "term dropped"),
    ],
)  # fmt: skip
def test_each_slip_as_a_student_would_make_it(lesson, question, number, kind):
    assert kind in kinds(lesson, f"{question} = {number:.3e}")


@pytest.mark.parametrize(
    "question",
    ["P(Rain | WetGrass, ~Cloudy)", "P(Rain or Cloudy | (WetGrass or Sprinkler), ~Rain)"],
)
def test_a_slip_that_names_a_probability_has_its_value(question):
    kb = problog_lite.load("sprinkler")
    found = marker(read_question(Source("", question)), kb.context)
    work = budgeted_query(found.ask.question, (), kb.context)
    named = [
        (said[1], slip.numbers[0])
        for slip in possible_slips(found.key.numbers, lambda: work)
        if (said := re.match(r"this is (P\(.*\)), (?:not|with)", slip.text))
    ]
    assert len(named) == 7
    assert [kb.ask(text).number for text, _ in named] == [number for _, number in named]


def test_the_slips_of_the_lecture_slides():
    assert kinds("robot", "P(~L | ~B, ~M) = 0.030") == ["decimal point"]
    assert kinds("toothache", "P(Cavity) = 0.01") == ["decimal point"]
    miscopied = problog_lite.load("robot").ask("check P(~L | ~M) = 0.88632")
    assert not miscopied.slips
    assert "`steps`" in str(miscopied)
    joint = "P(JohnCalls, MaryCalls, Alarm, ~Burglary, ~Earthquake)"
    assert "cut off" in str(problog_lite.load("burglary").ask(f"check {joint} = 0.00062"))


def test_all_the_digits_must_match():
    assert kinds("burglary", f"{ALARM} = 0.716") == ["complement"]
    assert kinds("burglary", f"{ALARM} = 0.7159") == []


def test_one_digit_counts_only_when_it_is_exact():
    assert kinds("sonia", "P(C | L) = 0.3") == ["complement"]
    assert kinds("burglary", f"{ALARM} = 0.7") == []


def test_every_kind_that_matches_is_named():
    kb = problog_lite.parse("P(A) = 0.2\nP(B | A) = 0.8\nP(B | ~A) = 0.05")
    slips = kb.ask("check P(A | B) = 0.20").slips
    assert [slip.kind for slip in slips] == ["complement", "observation ignored"]


def test_a_program_of_rules():
    kb = problog_lite.parse("0.1::a. 0.2::b. 0.5::c :- a. 0.5::c :- b. evidence(c).")
    joint = 0.1 * (1 - 0.5 * 0.9)
    for question in ("P(a)", "query(a)"):
        assert kb.ask(f"check {question} = {joint:.3f}").slips[0].kind == "not normalised"


def test_a_simple_slip_hides_a_chance_match_with_a_dropped_term():
    assert kinds("burglary", f"{ALARM} = 0.00059") == ["not normalised"]


def test_distributions_and_symbols():
    assert kinds("sprinkler", "dist Cloudy | WetGrass = <0.373, 0.275>") == ["not normalised"]
    assert kinds("sprinkler", "dist Cloudy | WetGrass = <0.373, 0.627>") == []
    assert "not normalised" in kinds("epsilon", "P(B | A) = eps")


@pytest.mark.parametrize(
    ("lesson", "question"),
    [("burglary", ALARM), ("sprinkler", "P(Rain | WetGrass)"), ("robot", "P(B | ~M, G)")],
)
@pytest.mark.parametrize("digits", [2, 3])
def test_under_one_in_twenty_wrong_answers_is_diagnosed(lesson, question, digits):
    found = marker(read_question(Source("", question)), problog_lite.load(lesson).context)
    marks = [found.mark(f"0.{n}") for n in range(10 ** (digits - 1), 10**digits)]
    wrong = [mark for mark in marks if not mark.passed]
    assert 0 < sum(bool(mark.slips) for mark in wrong) < 0.05 * len(wrong)


def test_a_large_model_is_not_worked_again(monkeypatch):
    rows = "".join(f"P(X{i + 1} | X{i}) = 0.9\nP(X{i + 1} | ~X{i}) = 0.2\n" for i in range(300))
    kb = problog_lite.parse(f"P(X0) = 0.5\n{rows}")
    found = marker(read_question(Source("", "P(X300 | X0)")), kb.context)
    monkeypatch.delattr(posteriors, "posterior")
    monkeypatch.delattr(posteriors, "probability")
    assert [slip.kind for slip in found.mark("0.333").slips] == ["complement"]
