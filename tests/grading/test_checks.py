"""`check`: the four verdicts, for every kind of question that has one right answer."""

import subprocess
import sys
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import problog_lite
from problog_lite import KBError
from problog_lite.errors import LimitError, Source
from problog_lite.grading.marking import marker
from problog_lite.language.reading import read_question

MODEL = """
var Grade {a, b, c}
P(Smart) = 0.3
P(Grade | Smart) = <0.6, 0.3, 0.1>
P(Grade | ~Smart) = <0.2, 0.3, 0.5>
P(Job | Grade = a) = 0.9
P(Job | Grade != a) = 0.4
P(Luck) = 1/3
"""
KB = problog_lite.parse(MODEL)
EPSILON = problog_lite.load("epsilon")


def verdict(text, kb=KB):
    return kb.ask(f"check {text}").verdict


@cache
def marker_of(question, kb=KB):
    return marker(read_question(Source("<question>", question)), kb.context)


@pytest.mark.parametrize(
    ("true", "cases"),
    [
        ("0.284172", {"exact": "0.284172 0.2841720 28.4172% 284172/10^6 2.84172e-1"}),
        ("0.284172", {"rounded": "0.28 .284 0.2842 28% 28.4% 2.8e-1 2.84E-1 2.84×10^-1 ≈0.28"}),
        ("0.284172", {"close": "0.2841 0.285 0.283 0.27 0.29 0.3 3e-1 30% 29%"}),
        ("0.284172", {"wrong": "0.280 0.286 0.30 0.2 28.4 0 1 -0.284 284/1000 0.284*1 0.28%"}),
        ("0.125", {"rounded": "0.12 0.13", "close": "0.11 0.14 0.1", "wrong": "0.15 0.130"}),
        ("0.25", {"close": "0.2 0.3", "exact": "0.250"}),
        ("0.06", {"wrong": "0.1 0.0", "close": "0.061"}),
        ("0.096", {"close": "0.1", "rounded": "0.10", "wrong": "0.100"}),
        ("0.9996", {"rounded": "1.0 1.00 1.000 100%", "close": "1 0.999", "wrong": "1.0000"}),
        ("0.6", {"wrong": "1"}),
        ("0", {"exact": "0 0.00 0% -0", "wrong": "0.01 1e-30 0.10"}),
        ("1", {"exact": "1 1.0 100%", "close": "0.99", "wrong": "0.9"}),
        ("0.0004", {"wrong": "0 0.00 0.000 0.001"}),
        ("0.00062811126", {"rounded": "0.00063 6.3e-4 0.063%", "close": "0.00062 0.0006"}),
        ("1/3^2000", {"rounded": "5.7e-955", "wrong": "0 5.7e-954"}),
        ("-1/3", {"rounded": "-0.33 −0.333", "close": "-0.3", "wrong": "0.33 0.3"}),
    ],
)
def test_verdicts_on_a_number(true, cases):
    for expected, answers in cases.items():
        for answer in answers.split():
            assert verdict(f"{true} = {answer}") == expected, answer


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(100_000, 999_999), st.integers(6, 30), st.integers(2, 5), st.integers(-3, 3))
def test_verdicts_agree_with_decimal_rounding(digits, places, kept, offset):
    true = Decimal(digits).scaleb(-places)
    unit = Decimal(1).scaleb(6 - kept - places)
    answer = true.quantize(unit, ROUND_DOWN) + offset * unit
    if len(answer.as_tuple().digits) > 1:
        off = min(abs(answer - true.quantize(unit, w)) for w in (ROUND_HALF_UP, ROUND_HALF_DOWN))
        expected = "exact" if answer == true else {0: "rounded", unit: "close"}.get(off, "wrong")
        assert verdict(f"{true:f} = {answer:f}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(Luck) = 0.3 within 0.04", "rounded"),
        ("P(Luck) within 1/30 = 3/10", "rounded"),
        ("P(Luck) = 0.3 within 0.03", "close"),
        ("P(Luck) = 1/3 = 0.3", "exact"),
        ("P(Luck) = 0.1/0.301 ≈ 0.33", "rounded"),
        ("P(Smart | Grade = a) = 0.18 / (0.18 + 0.14)", "exact"),
        ("P(Smart) * P(Luck) = 10%", "exact"),
        ("steps P(Smart | Grade = a) = 9/16", "exact"),
        ("P(Grade) = <0.32, 0.3, 0.38>", "exact"),
        ("P(Grade) = [0.32 0.30 0.38]", "exact"),
        ("P(Grade) = {c: 0.38, A: 0.32, b: 0.3}", "exact"),
        ("P(Grade) = Grade = b: 0.3; Grade = a: 0.32; Grade = c: 0.38", "exact"),
        ("P(Grade) = a = 0.32, b = 0.3, c = 0.39", "close"),
        ("P(Grade) = <0.38, 0.3, 0.32>", "wrong"),
        ("P(Grade) = <0.32, 0.3>", "wrong"),
        ("P(Grade) = {a: 0.32, b: 0.3}", "wrong"),
        ("P(Luck) = <1/3, 0.67>", "rounded"),
        ("P(Luck) = (0.67, 0.33)", "wrong"),
        ("P(Smart, Luck) = <0.1, 0.2, 7/30, 14/30>", "exact"),
        ('dist Smart, Luck = {"F,F": 7/15, (F, T): 7/30, (T, F): 0.2, (T, T): 0.1}', "exact"),
        ("cpt Job | Grade = <0.9, 0.4, 0.4>", "exact"),
        ("cpt Grade | Smart = <0.6, 0.3, 0.1>, <0.2, 0.3, 0.5>", "exact"),
        ("cpt Grade | Smart = <<0.2, 0.3, 0.5>, <0.6, 0.3, 0.1>>", "wrong"),
        ("query(Luck) = 0.333", "rounded"),
        ("I(Smart, Job | Grade) = yes", "exact"),
        ("Smart _|_ Job = T", "wrong"),
        ("I(Smart, Job) = not independent", "exact"),
        ("numerically I(Smart, Luck) = True", "exact"),
        ("polytree = no", "wrong"),
        ("blanket Grade = {job, Smart}", "exact"),
        ("blanket Grade = Job and Smart", "exact"),
        ("blanket Grade = {Job}", "wrong"),
        ("blanket Luck = ∅", "exact"),
        ("separators Smart, Job = {Grade}", "exact"),
        ("separators Smart, Luck = {}", "exact"),
        ("separators Smart, Luck = none", "wrong"),
        ("separators Smart, Grade = none", "exact"),
        ("separators Smart, Grade = {}", "wrong"),
        ("parameters = 1 + 4 + 3 + 1", "exact"),
        ("map Smart | Grade = a = Smart", "exact"),
        ("map Smart | Grade = c = Smart = false", "exact"),
        ("map Smart | Grade = c = +smart", "wrong"),
        ("map Grade | Smart = a", "exact"),
        ("mpe | Smart = Grade = a, Job, ¬Luck", "exact"),
        ("mpe | Smart = Smart, Grade = a, Job, ¬Luck", "exact"),
        ("mpe | Smart = ~Smart, Grade = a, Job, ¬Luck", "wrong"),
        ("mpe | Smart = Grade = a, Job", "wrong"),
        ("factorize = P(Luck) P(Job|Grade) * P(Smart) × Pr[Grade given Smart]", "exact"),
        ("factorize = P(Luck,Job,Smart,Grade)=P(Luck)P(Job|Grade)P(Smart)P(Grade|Smart)", "exact"),
        ("factorize = P(Luck) P(Job|Grade) P(Smart) P(Grade)", "wrong"),
        ("factorize = P(Luck) P(Luck) P(Job|Grade) P(Smart) P(Grade|Smart)", "wrong"),
        ("sensitivity P(Grade = a) to P(Smart) = 0.6*x + 0.2*(1 - x)", "exact"),
        ("sensitivity P(Grade = a) to P(Smart) = 0.6*x", "wrong"),
        ("best observation for Smart = grade", "exact"),
        ("best observation for Smart = Job", "wrong"),
        ("best observation for Smart = Grade or Job", "wrong"),
        ("sample P(Smart) by prior using 0.1, 0.5, 0.5, 0.5, 0.9, 0.5, 0.5, 0.5 = 1/2", "exact"),
        ('equivalent "sonia" = no', "exact"),
    ],
)  # fmt: skip
def test_each_kind_of_answer(text, expected):
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(B | A) = eps / (1 - (1 - eps)^2)", "exact"),
        ("P(B | A) = 1/2", "wrong"),
        ("P(B | A) = 0.503 where eps = 0.01", "rounded"),
        ("P(B | A) where eps = 0.01 = 1/(2 - eps)", "exact"),
        ("solve P(B | A) = 2/3 for eps = 1/2", "exact"),
        ("solve P(B | A) = 2/3 for eps = eps = 0.51", "close"),
        ("solve P(B | A) = 1/3 for eps = none", "exact"),
        ("solve P(B, ~E) = 2/9 for eps = {0.67, 1/3}", "rounded"),
        ("solve P(B, ~E) = 2/9 for eps = eps = 1/3 or eps = 2/3", "exact"),
        ("solve P(B, ~E) = 2/9 for eps = 1/3, 1/3", "wrong"),
        ("solve P(B, ~E) = 2/9 for eps = 1/3", "wrong"),
        ("solve P(A) = 1/2 for eps = 1 - 1/sqrt(2)", "exact"),
        ("solve P(A) = 1/2 for eps = 1 + 1/√2", "wrong"),
        ("solve P(A) = 1/2 for eps = 1 - 1/√3", "wrong"),
        ("solve P(A) = 1/2 for eps = 0.29289321881345247559915564", "rounded"),
        ("solve P(B) = P(E) for eps = every value", "exact"),
    ],
)
def test_symbols(text, expected):
    assert verdict(text, EPSILON) == expected


def test_a_count_is_never_close():
    assert verdict("parameters = 11", problog_lite.load("burglary")) == "wrong"


def test_all_minimal_separators_are_needed():
    kb = problog_lite.parse("A -> B -> C -> D")
    assert verdict("separators A, D = {C}, {B}", kb) == "exact"
    assert verdict("separators A, D = {{B}, {C}}", kb) == "exact"
    assert verdict("separators A, D = {B, C}", kb) == "wrong"
    assert "It lacks {C}." in str(kb.ask("check separators A, D = {B}"))


def test_every_tie_is_right_even_past_those_listed():
    kb = problog_lite.parse("".join(f"P({n}) = 0.5\n" for n in "ABCD") + "P(E) = 0.6")
    assert not kb.ask("mpe").complete
    for signs in range(16):
        tie = ", ".join("~" * (signs >> i & 1) + name for i, name in enumerate("ABCD"))
        assert verdict(f"mpe = {tie}, E", kb) == "exact"
        assert verdict(f"mpe = {tie}, ~E", kb) == "wrong"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("P(Luck) = P(Luck)", "Only numbers and symbols"),
        ("P(Luck) = 0,33", "decimal comma"),
        ("P(Grade) = <0,32, 0,3, 0,38>", "decimal comma"),
        ("P(Luck) = 0.9 = 0.33", "not one answer"),
        ("P(~Luck) = <0.3, 0.7>", "one number"),
        ("P(Grade) = {a: 0.3, a: 0.3, b: 0.4}", "two entries"),
        ("P(Luck) = 0.3 within -1", "not negative"),
        ("polytree = yes within 1", "applies to numbers"),
        ("I(Smart, Job) = 0.3", "yes or no"),
        ("blanket Grade = {Jbo}", "Did you mean Job"),
        ("map Smart | Grade = a = Smrat", "Did you mean Smart"),
        ("marginals = 0.3", "no one right answer"),
        ("draw = yes", "no one right answer"),
        ("sample P(Luck) = 0.33", "no one right answer"),
    ],
)
def test_errors(text, message):
    with pytest.raises(KBError, match=message) as caught:
        verdict(text)
    assert caught.value.place


def test_the_record_and_the_text():
    kb = problog_lite.load("sonia")
    wanted = {"kind": "check", "verdict": "exact", "passed": True, "value": "7/10"}
    assert kb.ask("check P(C | L) = 0.7").json().items() >= wanted.items()
    kb.ask("observe L")
    failed = kb.ask("check P(C) = 0.123", approximate=True)
    assert (failed.passed, failed.observed) == (False, ("L",))
    assert "7/10" in str(failed)
    assert kb.ask("check P(C) = 0.7", approximate=True).verdict == "exact"


def test_a_passing_check_imports_nothing_heavy():
    code = (
        "import sys, problog_lite\n"
        "print(problog_lite.load('sonia').ask('check P(C | L) = 0.70'))\n"
        "print({'sympy', 'flint', 'numpy'} & sys.modules.keys())"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed == "Correct (exact).\nset()\n"


@pytest.mark.parametrize(
    "text",
    ["9^9999", "1e-9999", "0" * 5000, "(" * 200, "(1+eps)^900", "9^999*" * 9 + "1"],
    ids=range(6),
)  # fmt: skip
def test_a_strangers_arithmetic_is_rationed(text):
    with pytest.raises(LimitError):
        marker_of("P(B | A)", EPSILON).mark(text)


def test_the_ration_grows_with_the_right_answer():
    assert marker_of("1/3^9000").mark("(1/9)^4500").verdict == "exact"


QUESTIONS = [
    *((text, KB) for text in ("P(Luck)", "dist Grade, Luck", "cpt Job | Grade", "parameters")),
    *((text, KB) for text in ("mpe", "polytree", "factorize", "blanket Job")),
    ("separators Smart, Job", KB),
    ("P(Grade)", KB),
    ("P(B | A)", EPSILON),
    ("solve P(A) = 1/2 for eps", EPSILON),
]
WORDS = "0 1 9 0.5 .25 1e-3 50% 10 eps a T Grade Job Luck none or and not P( sqrt( f(X) do("
PIECES = [*WORDS.split(), *"()[]{}<>⟨⟩,;:=≈~+-*/^|\"'“ \n√∅.\x00²"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_is_marked_or_refused(text):
    for question, kb in QUESTIONS:
        try:
            checked = marker_of(question, kb).mark(text)
        except KBError as error:
            assert str(error)
        else:
            assert checked.json()["passed"] == str(checked).startswith("Correct")


@pytest.mark.parametrize(("question", "kb"), QUESTIONS, ids=[text for text, _ in QUESTIONS])
def test_the_answer_that_is_shown_passes(question, kb):
    found = marker_of(question, kb)
    assert found.mark(found.key.text).verdict == "exact"
