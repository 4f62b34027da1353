"""A text with mistakes still gives an editor its diagnostics, their fixes, and its statements."""

import pytest

from problog_lite import limits
from problog_lite.errors import Source
from problog_lite.model.loading import analyze

A = "P(A) = 0.3\n"
# A text, and what applying its one fix gives.
FIXES = [
    ("param eps\nP(A) = 1 - esp", "param eps\nP(A) = 1 - eps"),
    ("var G {low, high}\nP(G = hihg) = 1", "var G {low, high}\nP(G = high) = 1"),
    (A + "obsrve A", A + "observe A"),
    (A + "marginls", A + "marginals"),
    ("tabel P(A)\n0.3\nend", "table P(A)\n0.3\nend"),
    ("0.3::a  % note\n0.4::b.", "0.3::a.  % note\n0.4::b."),
    ("a.\nb :- a,\nc :- a.", "a.\nb :- a.\nc :- a."),
    ("P(A) = 0,35", "P(A) = 0.35"),
    ("P(A) = 0·35", "P(A) = 0.35"),
    ("P(A) = ½", "P(A) = 1/2"),
    (A + "q1: P(A\u200b)", A + "q1: P(A)"),
]


def diagnostics(text):
    return analyze(Source("test.kb", text)).diagnostics


@pytest.mark.parametrize(("text", "mended"), FIXES)
def test_a_fix_mends_the_text(text, mended):
    [diagnostic] = diagnostics(text)
    span = diagnostic.fix.span
    assert text[: span.place.offset] + diagnostic.fix.replacement + text[span.end :] == mended
    assert not diagnostics(mended)


@pytest.mark.parametrize(
    "text",
    ["P(A) = 1/50,000", "P(A) = 1½", "P(A) = 0.2^½", 'var G {"very low", b}\nP(G = verylow) = 1'],
)
def test_no_fix_is_offered_that_could_be_wrong(text):
    [diagnostic] = diagnostics(text)
    assert diagnostic.fix is None


def test_a_text_with_errors_gives_what_could_be_read():
    text = "P(A) = 1.3\r\nP(B | = 0.2)\r\ntable P(C)\r\n 0.5\r\nend\r\n0.3::d.\r\nq1: P(C)"
    analysis = analyze(Source("test.kb", text))
    spans = [each.span for each in analysis.diagnostics]
    assert [(s.place.line, s.place.column, s.end_place.column, s.text) for s in spans] == [
        (1, 8, 11, "1.3"),
        (2, 7, 8, "="),
    ]
    assert {each.severity for each in analysis.diagnostics} == {"error"}
    kinds = [type(each).__name__ for each in analysis.statements]
    assert kinds == ["Row", "TableBlock", "Clause", "Ask"]
    assert "C" in analysis.model.statements.names


def test_an_error_of_the_whole_text_points_at_its_start(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    [diagnostic] = diagnostics(A)
    assert str(diagnostic) == "test.kb:1: This text is larger than the limit of 5 bytes."


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("P(Alarm) = 1\nP(B | Alram) = 1\nP(B | ~Alarm) = 0", "Alram", "Alarm"),
        ("var G {lo, hi}\nP(G) = <0.5, 0.5>\nP(B | hi) = 1\nP(B | G = lo) = 0", "hi", "G = hi"),
        ("0.3::rain.\nwet :- rian.", "rian", "rain"),
        ("0.3::rain.\nP(W | rian) = 1\nP(W | ~rain) = 0", "rian", "rain"),
        ("0.3::rain.\nevidense(rain, true).", "evidense", "evidence"),
        ("person(ann).\nhappy :- person(Ann).", "Ann", "ann"),
        ("var W {sun, snow}\nP(W) = <0.5, 0.5>\nlate :- W = snwo.", "snwo", "snow"),
    ],
)
def test_a_suggestion_from_the_model_or_the_rules_is_a_fix(text, wrong, right):
    [diagnostic] = diagnostics(text)
    span = diagnostic.fix.span
    assert (span.text, diagnostic.fix.replacement) == (wrong, right)
    assert not diagnostics(text[: span.place.offset] + right + text[span.end :])


def test_warnings_come_beside_errors():
    found = diagnostics(A + "dist(a).\nP(B) = 2")
    assert [(each.severity, each.span.text) for each in found] == [
        ("warning", "dist(a)."),
        ("error", "2"),
    ]
