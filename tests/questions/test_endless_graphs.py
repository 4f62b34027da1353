"""Graph questions on a program whose atoms cannot all be listed."""

import pytest

import problog_lite
from problog_lite import KBError

# `both(T)` closes a loop below a and b, but no query needs it.
ENDLESS = """0.5::a. 0.5::b.
c :- a, b.
0.5::both(T) :- T > 0, a, b.
query(c).
"""


@pytest.mark.parametrize(
    "question", ["polytree", "parameters", "factorize", "independencies", 'equivalent "car"']
)
def test_a_question_about_the_whole_graph_is_refused(question):
    with pytest.raises(KBError, match="cannot all be listed"):
        problog_lite.parse(ENDLESS).ask(question)


def test_a_proof_does_not_count_paths_that_it_cannot_see():
    answer = problog_lite.parse(ENDLESS).ask("I(a, b)")
    assert answer
    assert "No path is open." in str(answer)
    assert answer.json()["complete"] is False
    assert not problog_lite.parse(ENDLESS).ask("I(a, b | both(3))")


def test_a_drawing_says_that_it_is_partial():
    for question in ("draw", "draw I(a, b)"):
        assert "cannot all be listed" in problog_lite.parse(ENDLESS).ask(question).notes[0]
