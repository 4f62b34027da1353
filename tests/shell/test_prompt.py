"""The prompt, driven through a pipe: defining, retyping, files, help and the quiz."""

import io
import itertools
import json
import random
import re
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import problog_lite
from problog_lite.editor import workspace
from problog_lite.editor.help import topics
from problog_lite.language.grammar import PROMPT_COMMANDS, keywords
from problog_lite.model.loading import examples
from problog_lite.shell.cli import main

GRADE = "var G {a, b, c}"
TABLE = "P(B) = 0.5\ntable P(A | B)\n  T  0.9  # seen\n  F  0.2\nend"


@pytest.fixture
def typing(capsys, monkeypatch, tmp_path):
    """Types the lines, and calls any function among them when its turn comes."""
    monkeypatch.chdir(tmp_path)

    def run(*steps, options=("--json",)):
        def lines():
            for step in steps:
                if callable(step):
                    step()
                else:
                    yield from io.StringIO(f"{step}\n")

        class Pipe(io.StringIO):
            def __iter__(self):
                return lines()

        monkeypatch.setattr(sys, "stdin", Pipe())
        run.status = main(["repl", *options])
        run.out, run.err = capsys.readouterr()
        records = map(json.loads, run.out.splitlines()) if "--json" in options else ()
        return [record.get("value", record) for record in records]

    return run


def writing(name, text):
    return lambda: Path(name).write_text(text)


def test_a_half_written_model_waits_for_a_question(typing):
    assert typing("P(W | R) = 0.9", "P(W | ~R) = q", "P(R) = 0.3", "P(R)") == ["3/10"]
    assert (typing.status, typing.err) == (0, "")
    assert typing("P(W | R) = 0.9", "P(R) = 0.3", "P(W)", "P(W | ~R) = 0.1", "P(W)") == ["17/50"]
    assert typing.status == 2
    assert "P(W | ~R) = ..." in typing.err


@pytest.mark.parametrize(
    "bad",
    [
        *("P(A | B) = 1.5", "P(A | Unknown) = 2", "P(B | A) = 0.5", "0.5::'A'.", "P(A | B"),
        *("P(A | B) = = 1", "0.3::x", "x :-", "table P(A | B)\n T 0.1\n F 7\nend", "undo it"),
        *("P(B) = 0.1. P(A | B) = 3.", "load nowhere.kb", "table P(A | B)\n T 0.1", "quiz 0"),
    ],
)
def test_a_bad_entry_changes_nothing(typing, bad):
    assert typing(TABLE, bad, "P(A)") == ["11/20"]
    assert typing.status == 2
    assert "Replaced" not in typing.err


@pytest.mark.parametrize(
    ("before", "again", "question", "value"),
    [
        (TABLE, "Pr[¬A given b=yes] = 30%", "P(A)", "9/20"),
        (TABLE, "P(A | B) = 0.4", "P(A)", "3/10"),
        (TABLE, "table P(A)\n 0.7\nend", "P(A)", "7/10"),
        ("P(A | B) = 0.9\nP(A | ~B) = 0.2", "P(A | +b) = 0.4\nP(B) = 0.5", "P(A)", "3/10"),
        (f"{GRADE}\nP(G) = <.2, .3, .5>", "P(G = a) = .4\nP(G = c) = .3", "P(G = b)", "3/10"),
        ("P(G = a) = .2\nP(G = b) = .3", f"P(G = a) = .6\n{GRADE}", "P(G = c)", "1/10"),
        ("P(B) = .5\nP(A | B) = 1\nP(A | otherwise) = 0", "P(A | otherwise) = .5", "P(A)", "3/4"),
        ("P(M) = 0.5\nP(S) = 0.5\nP(S | M) = 0.8", "P(S) = 0.6", "P(S | ~M)", "2/5"),
        ("joint A, B\n T T 1\nend", "joint B, A\n T F 1\nend", "P(A)", "0"),
        ("var G {a, b}\nP(G) = <.5, .5>", f"{GRADE}\nP(G) = <0, 0, 1>", "P(G = c)", "1"),
        (f"{GRADE}\nP(G=a)=.1\nP(G=b)=.1", "var G {a, b}\nP(G = a) = 1", "P(G = a)", "1"),
        ("0.5::a.\nevidence(a, true).", "evidence(a, false).", "P(a)", "0"),
        ("P(B)=.5. P(A|B)=.1. P(A|~B)=0. % c", "P(A|B)=1-p\nparam p", "P(A|B)+p", "1"),
    ],
)
def test_retyping(typing, before, again, question, value):
    assert typing(before, again, question, "save m.kb", "load m.kb", question) == [value] * 2
    assert (typing.status, "Replaced" in typing.err) == (0, True)


@pytest.mark.parametrize("seed", range(12))
def test_retyped_cells_match_a_plain_dictionary(typing, seed):
    chance = random.Random(seed)
    rows = list(itertools.product("TF", "xyz"))
    cells = {row: dict(zip("abc", (2, 3, 5), strict=True)) for row in rows}
    table = "".join(f"  {b} {c} 0.2 0.3 0.5 # {b}{c}\n" for b, c in rows)
    lined = "".join(f"P(G | B = {b}, C = {c}) = <.2, .3, .5>\n" for b, c in rows)
    start = [f"table P(G | B, C)\n{table}end", lined, f"table P(G | B, C)\n  B C a b c\n{table}end"]
    heading = f"{GRADE}\nvar C {{x, y, z}}\nP(B) = 0.5\nP(C) = <1/3, 1/3, 1/3>\n"
    Path("m.kb").write_text(heading + start[seed % 3])
    on_b = {"B": "T", "b = yes": "T", "~B": "F", "-b": "F"}
    on_c = {"C = x": "x", "C = Y": "y", "c = z": "z"}
    lines = []
    for _ in range(8):
        b, c = chance.choice(list(itertools.product(on_b, on_c)))
        given, tenths = f"{c}, {b}", chance.choice([(1, 1, 8), (4, 3, 3)])
        entries = [f"P(G = {v} | {given}) = 0.{n}" for v, n in zip("abc", tenths, strict=True)]
        whole = f"P(G | {given}) = <{', '.join(f'{n}/10' for n in tenths)}>"
        lines += chance.choice([[whole], chance.sample(entries, 3)])
        for row in itertools.product(on_b[b], on_c[c]):
            cells[row] = dict(zip("abc", tenths, strict=True))
    asked = [f"P(G = {v} | B = {b}, C = {c})" for b, c in rows for v in "abc"]
    expected = [str(Fraction(cells[row][v], 10)) for row in rows for v in "abc"]
    assert typing("load m.kb", *lines, *asked, "save", "load m.kb", *asked) == expected * 2


def test_a_repeated_clause_is_another_cause(typing):
    asked = typing("0.5::a.", "0.5::a.", "P(a)", "undo", "P(a)", "delete a", "0.1::a.", "P(a)")
    assert asked == ["3/4", "1/2", "1/10"]
    assert "independent cause" in typing.err


def test_commands_stay_usable_as_names(typing):
    answers = typing("load -> x", "save.", "quit :- save.", "help, undo -> x", "P(quit)")
    assert (answers, typing.status) == (["1"], 0)


def test_a_clause_may_run_on(typing):
    lines = "0.5::a. /* one\n P(X) = 2 */\n0.5::b ;\n0.5::c.\nd\n  :- a\n  , b.\nP(d |\n a)"
    assert (typing(lines), typing.status) == (["1/2"], 0)


def test_text_output_and_status(typing):
    typing("P(A) = 1/4", "P(A)", "quit", "P(Nothing)", options=())
    assert (typing.out, typing.err, typing.status) == ("1/4 = 0.25\n", "", 0)
    typing("P(A) = 1/4", "check P(A) = 0.5", "help", options=("--latex",))
    assert (typing.status, "frac{1}{4}" in typing.out, "Commands" in typing.out) == (1, True, False)


def test_many_definitions_are_checked_in_linear_work(typing, monkeypatch):
    sizes, check = [], workspace.errors_in
    monkeypatch.setattr(
        workspace, "errors_in", lambda m: sizes.append(len(m.definitions)) or check(m)
    )
    chain = [f"P(X{i} | {sign}X{i - 1}) = 0.5" for i in range(1, 500) for sign in ("", "~")]
    assert typing("P(X0) = 0.5", *chain, "P(X9)") == ["1/2"]
    assert sum(sizes) < 5 * len(chain)
    assert typing(*chain[:70], "P(X0 | X5) = 0.5", *chain[70:90], "P(X0) = 1", "P(X44)") == ["1/2"]
    assert typing.err.count("make a cycle") == 1


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_save_keeps_the_layout(typing, ending):
    text = f"# Title\n\n{TABLE}\n\nq1: P(A)  # asked\n"
    Path("m.kb").write_text(text, newline=ending)
    typing("load m.kb", "P(A | B) = 0.75", "P(C | A) = 0.1", "save")
    expected = text.replace("0.9", "0.75") + "P(C | A) = 0.1\n"
    assert Path("m.kb").read_bytes().decode() == expected.replace("\n", ending)


def test_save_overwrites_nothing_silently(typing):
    lesson = examples()["burglary"].read_bytes()
    Path("other.kb").write_text("# mine\n")
    typing("load burglary", "P(Burglary) = 0.5", "save", "save other.kb")
    assert (examples()["burglary"].read_bytes(), Path("other.kb").read_text()) == (
        lesson,
        "# mine\n",
    )
    typing("load other.kb", "P(A) = 1", writing("other.kb", "# edited\n"), "save")
    assert Path("other.kb").read_text() == "# edited\n"
    assert "changed on disk" in typing.err
    typing("P(A) = 1", "save! other.kb")
    assert Path("other.kb").read_text() == "P(A) = 1\n"


def test_undo_does_not_change_where_save_goes(typing):
    Path("a.kb").write_text("P(A) = 1\n")
    typing("load a.kb", "P(B) = 1", "P(C) = 1", "save b.kb", "undo", "save")
    assert Path("a.kb").read_text() == "P(A) = 1\n"
    assert Path("b.kb").read_text() == "P(A) = 1\nP(B) = 1\n"


def test_other_formats(typing):
    steps = [TABLE, "save m.bif", "load m.bif", "P(A | B) = 0.4", "P(A)", "save n.kb", "save n.pl"]
    assert typing(*steps, "load n.kb", "P(A)") == ["3/10"] * 2
    Path("p.pl").write_text("% mine\n0.5::a.\nquery(a).\n")
    assert (
        typing("load p.pl", "0.5::b :- a.", "save", "P(C | b) = 1", "P(C | ~b) = 0", "save q") == []
    )
    assert Path("p.pl").read_text() == "% mine\n0.5::a.\nquery(a).\n0.5::b :- a.\n"
    assert str(problog_lite.load("q.kb").prob("C")) == "1/4"


def test_a_changed_file_is_reloaded_under_what_was_typed(typing):
    answers = typing(
        *(writing("m.kb", "0.5::a.\n"), "load m.kb", "0.5::b :- a.", "P(b)"),
        *(writing("m.kb", "0.25::a.\n"), "P(b)"),
        *(writing("m.kb", "7::a.\n"), "P(b)", "P(b)"),
        *(writing("m.kb", "a.\n0.5::b :- a.\n"), "P(b)"),
    )
    assert answers == ["1/4", "1/8", "1/2"]
    assert typing.err.count("Nothing is answered while m.kb has errors") == 2


def test_a_file_that_goes_back_to_what_was_saved_is_reloaded(typing):
    there, back = writing("m.kb", "P(A) = 0.25\n"), writing("m.kb", "P(A) = 1\n")
    assert typing("P(A) = 1", "save m.kb", there, "P(A)", back, "P(A)") == ["1/4", "1"]


def test_evidence_on_a_lost_variable_is_forgotten(typing):
    first, second = writing("m.kb", "P(A) = 0.5\nP(B) = 0.5\n"), writing("m.kb", "P(A) = 0.1\n")
    assert typing(first, "load m.kb", "observe B", second, "P(A)") == ["1/10"]
    assert typing(TABLE, "observe A", "delete A", "P(B)", "undo", "P(B)") == ["1/2", "9/11"]
    assert "Forgot" in typing.err


def test_load_can_be_undone(typing):
    assert typing("P(A) = 0.1", "load burglary", "undo", "P(A)") == ["1/10"]


def test_new_starts_the_next_problem_and_can_be_undone(typing):
    steps = ["0.5::a.", "save one.kb", "0.5::b.", "observe a", "new", "P(b)", "0.1::a.", "P(a)"]
    assert typing(*steps, "save", "save one.kb", "undo", "undo", "P(a, b)") == ["1/10", "1/2"]
    assert "is not saved. It is set aside" in typing.err
    assert Path("one.kb").read_text() == "0.5::a.\n"
    assert (typing("new -> old", "new.", "P(new)"), typing.status) == (["1"], 0)


@pytest.mark.parametrize(
    "row",
    [
        *("P(JohnCalls | Burglary) = 0.85", "P(JohnCalls | Alarm, Earthquake) = 0.9"),
        *("P(Alarm | Burglary) = 0.94", "P(Earthquake | Burglary) = 0.002", "P(JohnCalls) = 0.05"),
        *("P(JohnCalls | Burglary = maybe) = 0.1", "P(~MaryCalls | JohnCalls) = 0.9"),
    ],
)
@pytest.mark.parametrize("is_typed", [False, True])
def test_a_forgotten_check_changes_nothing(typing, row, is_typed):
    model = problog_lite.load("burglary").ask("show").text
    before, after = typing(model if is_typed else "load burglary", "show", row, "show")
    assert (after, typing.status) == (before, 2)
    assert "`check`" in typing.err
    assert "`delete " in typing.err or "|" not in row


def test_a_row_does_not_split_a_wider_line_or_widen_otherwise(typing):
    model = "P(B) = .5\nP(C) = .5\nP(D) = .5\nP(A | B) = 1\nP(A | ~B, C) = 1\nP(A | otherwise) = 0"
    assert typing(model, "P(A | B, C) = 0", "P(A | ~B, ~C, D) = 1", "P(A)") == ["3/4"]
    assert typing.err.count("`check` was forgotten") == 2
    assert typing(model, "D -> A", "P(A | ~B, ~C, D) = 1", "P(A)") == ["7/8"]
    assert typing(model, "delete A", "P(A | D) = 1", "P(A | ~D) = 0", "P(A)") == ["1/2"]


def test_a_slip_of_the_shift_key_is_no_new_variable(typing):
    assert typing("P(Rain) = 0.1", "P(rain) = 0.5", "var rain", "P(rain) = 1", "P(Rain)") == [
        "1/10"
    ]
    assert typing.err.count("The model has Rain, not rain") == 1


WET = "0.5::rain.\n0.9::wet :- rain.\n"
PRIOR = "P(A) = 0.5\n"


@pytest.mark.parametrize(
    ("first", "typed", "second", "question", "value"),
    [
        (PRIOR, "P(A) = 0.2", "P(A) = 0.75\n", "P(A)", "3/4"),
        (PRIOR, "P(~A) = 0.2", "table P(A)\n 0.75\nend\n", "P(A)", "3/4"),
        (PRIOR, "table P(A)\n 0.2\nend", "P(A) = 0.75\n", "P(A)", "3/4"),
        (PRIOR, "delete a", "P(A) = 0.75\n", "P(A)", "3/4"),
        (PRIOR, "P(B) = 0.2", f"{PRIOR}P(B | A) = 1\nP(B | ~A) = 0\n", "P(B)", "1/2"),
        (WET, "delete wet", "0.5::rain.\n0.2::wet :- rain.\n", "P(wet)", "1/10"),
        (WET, "delete wet\n0.7::wet.", "0.5::rain.\n0.2::wet :- rain.\n", "P(wet)", "1/10"),
        (WET, "0.2::hail.", f"{WET}0.75::hail.\n", "P(hail)", "3/4"),
        (WET, "evidence(wet, true).", f"{WET}evidence(wet, false).\n", "P(rain)", "1/11"),
        (
            "joint A, B\n T T 1\nend",
            "joint A, B\n F T 1\nend",
            "joint A, B\n T F 1\nend",
            "P(A)",
            "1",
        ),
        (f"{GRADE}\n", "var G {a, b}", f"{GRADE}\nP(G) = <0, 0, 1>\n", "P(G = c)", "1"),
    ],
)
def test_a_newer_edit_on_disk_wins(typing, first, typed, second, question, value):
    steps = [writing("m.kb", first), "load m.kb", typed, writing("m.kb", second)]
    assert typing(*steps, question, "save") == [value]
    assert Path("m.kb").read_text() == second
    assert typed.partition("\n")[0] in typing.err.partition("changed on disk")[2]


def test_edits_of_different_rows_both_stay(typing):
    edited = TABLE.replace("0.2", "0.25").replace("0.9  # seen", "9/10")
    steps = [writing("m.kb", TABLE), "load m.kb", "P(A | B) = 0.75", writing("m.kb", edited)]
    assert typing(*steps, "save copy.kb", "load copy.kb", "P(A)") == ["1/2"]


def test_the_order_of_edits_holds_while_lines_are_checked_in_batches(typing):
    many = "".join(f"P(X{i}) = 0.5\n" for i in range(60))
    steps = [writing("m.kb", many), "load m.kb", "P(X1) = 0.1", "P(X2) = 0.2"]
    edit = writing("m.kb", many.replace("X2) = 0.5", "X2) = 0.75").replace("X3) = 0.5", "X3) = 1"))
    assert typing(*steps, edit, "P(X3) = 0.3", "P(X2)", "P(X3)") == ["3/4", "3/10"]


def test_a_saved_clause_does_not_double_after_undo_and_an_edit(typing):
    edit = writing("m.kb", "0.5::a.\n0.25::b.\n")
    assert typing("0.5::a.", "0.5::b.", "save m.kb", "undo", edit, "P(a)", "P(b)") == ["1/2", "1/4"]


@pytest.mark.parametrize("between", ["load hw2.kb", "new", "save hw3.kb"])
@pytest.mark.parametrize("name", ["hw1.kb", "./hw1", "link.kb", "nowhere/../hw1.kb"])
def test_save_spares_the_file_of_an_earlier_model(typing, between, name):
    Path("hw2.kb").write_text("P(B) = 1\n")
    Path("link.kb").symlink_to("hw1.kb")
    typing("P(A) = 1", "save hw1.kb", between, "P(C) = 1", f"save {name}")
    assert (Path("hw1.kb").read_text(), "save! " in typing.err) == ("P(A) = 1\n", True)


def test_an_export_is_repeated_only_by_its_own_model(typing):
    steps = ["P(A) = 1", "save m.bif", "P(A) = 0.5", "save m.bif", "load burglary", "save m.bif"]
    assert typing(*steps, "load m.bif", "P(A)") == ["1/2"]
    assert typing.err.count("exists already") == 1


OBSERVING = "P(A) = 0.3\nP(B | A) = 0.9\nP(B | ~A) = 0.2\nobserve A\nforget A\nobserve B\nP(A)\n"


def test_a_file_is_loaded_with_the_evidence_at_its_end(typing):
    Path("m.kb").write_text(OBSERVING)
    assert typing("load m.kb", "P(A)", "forget all", "P(A)", "save") == ["27/41", "3/10"]
    assert "Observed by the file (`forget all` drops it): B" in typing.err
    assert "The file observes B." in typing.err
    assert typing("load m.kb", "delete B", "save", "load m.kb", "P(A)") == ["3/10"]
    assert "m.kb:4:" in typing.err


def test_the_newer_evidence_wins(typing):
    answers = typing(
        *(writing("m.kb", OBSERVING), "load m.kb", "forget B"),
        *(writing("m.kb", f"# Title\n{OBSERVING}"), "P(A)", "observe B"),
        *(writing("m.kb", f"{OBSERVING}observe ~B"), "P(A)"),
        *(writing("m.kb", f"{OBSERVING}forget all"), "P(A)"),
    )
    assert answers == ["3/10", "3/59", "3/10"]


class NewerEditWins:
    """What the prompt should hold, for independent variables: one dictionary of numbers."""

    def __init__(self):
        self.disk = {"a": 1, "b": 2}
        self.model, self.history = dict(self.disk), []

    def type(self, name, number):
        self.history.append(self.model)
        self.model = {k: n for k, n in (self.model | {name: number}).items() if n}

    def edit(self, name, number):
        self.disk = {k: n for k, n in (self.disk | {name: number}).items() if n}
        self.type(name, number)
        self.history = []

    def save(self):
        self.disk, self.history = self.model, []


@pytest.mark.parametrize("line", ["P({}) = {}/1009\n", "{1}/1009::{0}.\n"])
@pytest.mark.parametrize("seed", range(20))
def test_random_edits_match_a_dictionary_where_the_newer_one_wins(typing, seed, line):
    chance, oracle = random.Random(seed), NewerEditWins()

    def written(padding):
        # The comment changes the size, in case the clock is too coarse to show an edit.
        text = "".join(line.format(*pair) for pair in oracle.disk.items())
        return writing("m.kb", f"{text}# {'-' * 50 * padding}\n")

    steps, expected = [written(0), "load m.kb"], []
    for number in range(3, 40):
        name = chance.choice("abc")
        action = chance.choice(["type", "type", "edit", "erase", "delete", "undo", "save"])
        is_another_cause = action == "type" and "::" in line and name in oracle.model
        if (action == "delete" and name in oracle.model) or is_another_cause:
            steps.append(f"delete {name}")
            oracle.type(name, None)
        if action == "type":
            steps.append(line.format(name, number))
            oracle.type(name, number)
        elif action == "edit" or (action == "erase" and name in oracle.disk):
            oracle.edit(name, number if action == "edit" else None)
            steps.append(written(number))
        elif action == "undo" and oracle.history:
            steps.append("undo")
            oracle.model = oracle.history.pop()
        elif action == "save":
            steps.append("save")
            oracle.save()
        steps += [f"P({name})" for name in "abc"]
        expected += [(f"P({name})", f"{n}/1009") for name, n in sorted(oracle.model.items())]
    typing(*steps, "save", "new", "load m.kb", *(f"P({name})" for name in "abc"))
    expected += [(f"P({name})", f"{n}/1009") for name, n in sorted(oracle.model.items())]
    records = map(json.loads, typing.out.splitlines())
    assert [(record["question"], record["value"]) for record in records] == expected


def test_help_covers_every_word(typing):
    for word in (*keywords(), *PROMPT_COMMANDS):
        typing(f"help {word}", options=())
        assert (typing.status, "Example" in typing.out) == (0, True)


@pytest.mark.parametrize("name", topics())
def test_each_example_of_help_runs(typing, name):
    topic = topics()[name]
    typing(f"load {topic.model}" * bool(topic.model), topic.example)
    assert typing.status == 0, typing.err


def quiz_questions(typing, model, count):
    typing(model, f"quiz {count} seed 4", *["skip"] * count, options=())
    return re.findall(r"Question \d+ of \d+: (.*\))", typing.out)


def test_a_quiz_is_seeded_and_scored(typing):
    questions = quiz_questions(typing, "load burglary", 6)
    assert len(set(questions)) == 6
    assert {question[0] for question in questions} == {"P", "I"}
    kb = problog_lite.load("burglary")
    right = [kb.prob(q) if q[0] == "P" else "yes" if kb.ask(q) else "no" for q in questions]
    wrong = {"yes": "no", "no": "yes"}.get(right[0], "1")
    typing("load burglary", "quiz 6 seed 4", wrong, "((", *right[1:], "P(Burglary)", options=())
    assert typing.out.endswith("Score: 5 of 6.\n1/1000 = 0.001\n")
    assert typing.status == 0


def test_a_quiz_shows_its_working(typing):
    [answer] = typing("P(A) = 0.3", "quiz 1 seed 1", "steps")
    assert json.loads(typing.out)["kind"] == "steps"
    assert answer in ("3/10", "7/10")


def test_a_quiz_fits_its_model(typing):
    assert {question[0] for question in quiz_questions(typing, "A -> B -> C -> D", 8)} == {"I"}
    questions = quiz_questions(typing, "P(A) = 1\nP(B | A) = 0.5\nP(B | ~A) = 0.5", 30)
    assert questions
    assert not [question for question in questions if "| ~A" in question]
    assert "no more questions" in typing.out


@pytest.mark.parametrize("name", examples())
def test_the_lexer_reads_every_lesson(name):
    from pygments.token import Error, Number

    from problog_lite.render.lexer import KBLexer

    text = examples()[name].read_text(encoding="utf-8")
    tokens = [(kind, part) for _, kind, part in KBLexer().get_tokens_unprocessed(text)]
    assert "".join(part for _, part in tokens) == text
    assert Error not in dict(tokens)
    assert next(KBLexer().get_tokens("90% # c")) == (Number, "90%")


def test_exclusive_cases_are_offered_a_variable(typing):
    priors = "P(M1) = 0.2\nP(M2) = 0.3\nP(M3) = 0.5"
    rows = "P(D | M1) = 0.05\nP(D | M2) = 0.03\nP(D | M3) = 0.01"
    typing(priors, rows, "P(M3 | D)")
    assert (typing.status, typing.out) == (2, "")
    assert typing.err.count("var M {M1, M2, M3}") == 3


def test_a_second_marginal_that_the_rows_contradict_is_refused(typing):
    typing("P(R) = 0.3\nP(W | R) = 0.9\nP(W) = 0.34\nP(W | ~R) = 0.1\nP(W) = 0.4", "P(W)")
    assert "gives 0.34" in typing.err
    assert json.loads(typing.out)["value"] == "17/50"


def test_load_finds_what_save_wrote(typing):
    typing("P(R) = 0.3", "save mine", "new", "load mine", "P(R)")
    assert json.loads(typing.out)["value"] == "3/10"
