"""The editor as a web page would drive it: lines in, data out, and no terminal."""

import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from problog_lite.editor.completion import candidates
from problog_lite.editor.line_buffer import is_unfinished
from problog_lite.editor.outcomes import Note, QuizFeedback, Reply
from problog_lite.editor.session import Session
from problog_lite.errors import KBError
from problog_lite.language.grammar import PROMPT_COMMANDS, keywords

RAIN = "P(Rain) = 0.3\ntable P(Wet | Rain)\n  T 0.9\n  F 0.1\nend"


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    yield
    assert capfd.readouterr() == ("", "")


def started(text, **options):
    session = Session(**options)
    assert not [each for each in session.submit(text) if isinstance(each, KBError)]
    return session


def value(session, question):
    [answer] = session.submit(question)
    return Fraction(answer.json()["value"])


def offered(session, line):
    return [each.text for each in candidates(session, line)]


def test_a_line_gives_back_answers_notes_and_errors():
    session = started(RAIN)
    assert value(session, "P(Rain | Wet)") == Fraction(27, 27 + 7)
    assert list(session.submit("P(Rain) = 0.5")) == [Note("Replaced: P(Rain) = 0.3  (<prompt>:1)")]
    [error] = session.submit("P(Rain | Wett)")
    diagnostic = error.diagnostic()
    assert (diagnostic.span.text, diagnostic.span.place.line) == ("Wett", 8)
    assert list(session.submit("undo")) == [Note("Undid: P(Rain) = 0.5")]
    assert session.workspace.text == f"{RAIN}\n"


def test_lines_wait_until_their_statement_is_whole():
    session = Session()
    for line in ("table P(A)", "0.25", "end", "P(~A |"):
        assert list(session.feed(line)) == []
    [answer] = session.feed("A or ~A)")
    assert answer.json()["value"] == "3/4"
    assert [is_unfinished(text) for text in ("table P(A)", "a :-", "/* c", "P(A)", "undo")] == [
        *(True, True, True, False, False)
    ]


def test_an_answer_comes_before_the_next_line_is_run():
    session = started(RAIN)
    outcomes = session.submit("P(Rain)\nP(Rain) = 1")
    assert next(outcomes).json()["value"] == "3/10"
    assert session.workspace.text == f"{RAIN}\n"


def test_new_values_remove_the_rows_that_name_a_lost_one():
    session = started("var G {a, b, c}\nP(X | G = c) = 0.5\nP(Y) = 1")
    _, removed = session.submit("var G {a, b}")
    assert removed.text.endswith("P(X | G = c) = 0.5  (<prompt>:2)")
    assert session.workspace.text == "P(Y) = 1\nvar G {a, b}\n"


def test_discarded_input_leaves_no_trace():
    session = started(RAIN)
    assert list(session.feed("table P(Rain)")) == []
    session.discard_input()
    assert value(session, "P(Rain)") == Fraction(3, 10)


def test_sessions_share_nothing():
    first, second = started("load burglary\nP(Burglary) = 0.5"), started("load burglary")
    assert value(first, "P(Burglary)") == Fraction(1, 2)
    assert value(second, "P(Burglary)") == Fraction(1, 1000)


def test_a_person_is_warned_once_of_unsaved_work():
    session = started(RAIN, is_interactive=True)
    [warning] = session.submit("quit")
    assert ("not saved" in warning.text, session.is_over) == (True, False)
    assert (list(session.submit("quit\nP(Rain)")), session.is_over) == ([], True)


def test_a_quiz_takes_its_turns():
    session = started("Battery -> Starts")
    _, question = session.submit("quiz 1 seed 1")
    assert question == Reply("Question 1 of 1: I(Battery, Starts) d-separated, yes or no?")
    [again] = session.submit("((")
    assert (type(again), session.is_in_quiz) == (Note, True)
    assert offered(session, "s") == ["steps", "skip"]
    feedback, score = session.submit("yes")
    assert (type(feedback), feedback.answer.passed) == (QuizFeedback, False)
    assert (score, session.is_in_quiz) == (Reply("Score: 0 of 1."), False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("P(ra", ["Rain"]),
        ("P(Wet | o", ["otherwise"]),
        ("P(grade = ", ["good", "poor"]),
        ('P("W', ['"Wet grass"']),
        ("help bl", ["blanket"]),
        ("steps P(Rain) by e", ["enumeration", "elimination"]),
        ("sample P(Rain) by ", ["prior", "rejection", "weighting", "gibbs"]),
        ("sample P(Rain) s", ["samples", "seed"]),
        ("best o", ["observation"]),
        ("set ", ["rules"]),
        ("set rules ", ["nilsson", "russell-norvig"]),
        ("show gro", ["ground"]),
        ("forget a", ["all"]),
        ("check P(Rain) = 0.3 wi", ["within"]),
        ("P(Rain) wh", ["where"]),
        ("P(Rain) where e", ["eps"]),
    ],
)
def test_completion(line, words):
    session = started(f'{RAIN}\nvar Grade {{good, poor}}\nparam eps\nP("Wet grass") = 1')
    assert offered(session, line) == words


def test_every_first_word_is_completed():
    assert offered(Session(), "") == [*PROMPT_COMMANDS, *keywords()]


def test_files_and_examples_are_completed():
    Path("burst").mkdir()
    Path("burst/pipe.kb").touch()
    assert offered(Session(), "load bur") == [f"burst{os.sep}", "burglary"]
    [found] = candidates(Session(), "save burst/pi")
    assert (found.text, found.replaces) == ("pipe.kb", 2)
    assert offered(Session(), "save nowhere/") == []


def test_the_editor_imports_no_terminal():
    program = """
import sys
from problog_lite.editor import completion, notebook_cells, session
typed = session.Session()
list(typed.submit("load burglary\\nhelp\\nP(Alarm)\\nquiz 1\\nskip\\nsave mine.kb"))
completion.candidates(typed, "load ")
print([m for m in sys.modules if m.startswith(("prompt_toolkit", "IPython", "problog_lite.shell"))])
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("[]\n", "")


@pytest.mark.parametrize("line", ["P(Wet) = 0.34", "P(~Wet) = 0.66", "P(Wet) = 0.5"])
def test_a_marginal_of_a_complete_table_is_a_forgotten_check(line):
    session = started(RAIN)
    [error] = session.submit(line)
    assert f"check {line}" in error.message
    list(session.submit("P(Rain) = 0.5"))
    assert value(session, "P(Wet)") == Fraction(1, 2)


@pytest.mark.parametrize(
    ("program", "fact", "is_noted"),
    [
        ("0.3::b. 0.9::alarm :- b.", "alarm", True),
        ("0.3::b. alarm :- b.", "alarm", True),
        ("0.3::b. man(john). 0.8::calls(X) :- b, man(X).", "calls(john)", True),
        ("0.5::edge(a, b).", "edge(b, c)", False),
        ("n(Y) :- between(1, 3, Y).", "n(0)", False),
    ],
)
def test_a_certain_fact_for_an_uncertain_atom_points_to_observe(program, fact, is_noted):
    notes = list(started(program).submit(f"{fact}."))
    assert [f"`observe {fact}`" in each.text for each in notes] == [True] * is_noted
