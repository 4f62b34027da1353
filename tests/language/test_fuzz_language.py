"""Whatever is typed, the only exception is a `KBError` that points into the text."""

from hypothesis import given, settings
from hypothesis import strategies as st

import problog_lite
from problog_lite import KBError

MODEL = """var G {a, "b c", 3}
P(A) = 30% # note
table P(G | A)
  A P(G=a) P(G=3)
  T 0.2, 0.3
  F 1/3 (1 - 1/3)
end
P(B | G != a) = <0.9, 0.1>
P(B | otherwise) = 1e-1
joint X, Y
  T T 0.5
  F F 0.5
end
A -> G /* note */
0.5::c(1) ; 0.2::c(2) :- B, \\+X. % note
q1 [2 points]: P(c(1) | A)
"""
QUESTIONS = [
    *("P(A or ~B | G != a, do(A)) * 2", "P(c(N) | likelihood(A, 4, 1))", "P(A | P(B) = 80%)"),
    *("cpt A | G", "map A, G | B", "numerically A _|_ B | G", "I({A, X}, B | G)", "why c(1)"),
    *("check P(G) = <0.2, 0.3, 0.5> within 0.1", "check blanket G = {A, B}", "query(c(N))"),
    *("sample P(A | B) by weighting samples 9", "steps P(A | B) by elimination G"),
]
SCRAPS = st.sampled_from(
    [
        *"(){}[]<>|;,\"'%#=&\\-+*/^~?:. \n\t\0é٣²¬⊥“09AGp_",
        *("", "/*", "::", ":-", "->", "P(", "end", "table ", "otherwise", " or ", "do(", "check "),
    ]
)
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 6), SCRAPS), min_size=1, max_size=3)
quickly = settings(max_examples=250, derandomize=True, deadline=None, database=None)


def damaged(text, edits):
    for position, length, scrap in edits:
        start = position % (len(text) + 1)
        text = text[:start] + scrap + text[start + length :]
    return text


def attempt(job):
    try:
        str(job())
    except KBError as error:
        assert error.place.offset <= len(error.place.source.text)
        assert "^" in str(error)


def test_the_undamaged_texts_are_sound():
    kb = problog_lite.parse(MODEL)
    assert all(str(kb.ask(question)) for question in QUESTIONS)


@quickly
@given(EDITS)
def test_damaged_models(edits):
    attempt(lambda: list(problog_lite.parse(damaged(MODEL, edits)).run()))


@quickly
@given(st.sampled_from(QUESTIONS), EDITS)
def test_damaged_questions(question, edits):
    attempt(lambda: problog_lite.parse(MODEL).ask(damaged(question, edits)))


@quickly
@given(st.lists(SCRAPS, max_size=12).map("".join))
def test_scraps(text):
    attempt(lambda: list(problog_lite.parse(text).run()))
