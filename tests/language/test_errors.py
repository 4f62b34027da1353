"""Each mistake gets one message, at its place, with its fix. `▸` marks the place."""

import pytest

import problog_lite
from problog_lite import KBError
from problog_lite.errors import LimitError

A = "P(A) = 0.3\n"
AB = A + "P(B | A) = 0.9\nP(B | ~A) = 0.2\n"
TABLE = A + "table P(B | A)\n"
GRADE = "var G {a, b, c}\n"

MISTAKES = [
    # Numbers
    ("P(A) = ▸30", "write 30%"),
    ("P(A) = ▸-0.1", "between 0 and 1"),
    ("P(A) = 1/▸0", "divides by zero"),
    ("P(A) = 0▸,5", "decimal comma"),
    ("▸0,3::a.", "decimal comma"),
    (GRADE + "P(G) = <▸0,3, 0,4, 0,3>", "decimal comma"),
    (AB + "P(A | P(B) = 0,▸8)", "decimal comma"),
    ("P(A) = 1/50▸,000", "no commas"),
    ("P(A) = 0. ▸5", "Unexpected `5`"),
    ("P(A) = ▸½", "Type 1/2"),
    ("P(A) = 2 × 10▸⁻³", "power with ^"),
    ("param p\nP(A) = 2▸p", "Write *"),
    ("param eps\nP(A) = ▸esp", "Did you mean eps?"),
    # Rows
    (GRADE + "P(G) = <▸0.33, 0.33, 0.33>", "1/3, 1/3, 1/3"),
    (GRADE + "P(G) = <0.3 ▸0.4 0.3>", "<0.3, 0.4, 0.3>"),
    (GRADE + "P(G = ▸d) = 0.3", "Its values are a, b, c"),
    (A + "▸P(B | A) = 0.9", "\n  P(B | ~A) = ..."),
    (A + "▸P(A) = 0.4", ":1: P(A) = 0.3\n  <text>:2: P(A) = 0.4"),
    ("P(Alarm) = 1\nP(B | ▸Alram) = 1\nP(B | ~Alarm) = 0", "Did you mean Alarm?"),
    ("A -> B -> C\n▸C -> A", "C -> A -> B -> C"),
    ("▸0.3::rain.\nP(rain) = 0.3", "defined one way"),
    ("P(A, ▸B) = 0.3", "`joint`"),
    (A + "P(B | ▸do(A)) = 0.3", "belongs in a question"),
    ("var ▸X, Y {a, b}", "own `var` line"),
    # Blocks
    (TABLE + "T 0▸,1\nF 0.2\nend", "decimal comma"),
    (TABLE + "T .5 ▸+.5\nF 0.2\nend", "needs brackets"),
    (TABLE + "T 1 ▸- .5\nF 0.2\nend", "needs brackets"),
    (TABLE + "T .9 ▸% likely\nF 0.2\nend", "percent"),
    (TABLE + "1,▸,0\nF 0.2\nend", "cell is empty"),
    (TABLE + "▸T\nF 0.2\nend", "too short"),
    (TABLE + "A F T\n▸T 0.9\nF 0.2 0.8\nend", "2 probabilities"),
    (TABLE + "A F T\nT ▸0.9 0.9\nF 0.2 0.8\nend", "does not sum to 1"),
    (TABLE + "A ▸P(B | A=T)\nT 0.9\nF 0.2\nend", "a line of its own"),
    ("var X {1, 2}\nP(X = 1) = 1\ntable P(B | X)\n▸>1 0.1\notherwise 0\nend", "no value >1"),
    (A + "▸table P(B | A)\nT 0.9\nF 0.2\nP(B)", "needs an `end`"),
    (A + "▸table P(B | A)\nT 0.9\nF 0.2\njoint X, Y\nT T 1\nend", "`end` before line 5"),
    (A + "tabel ▸P(B | A)\nT 0.9\nF 0.2\nend", "Did you mean table?"),
    (A + "table P▸(B | A\nT 0.9\nF 0.2\nend", "never closed"),
    (AB + "P(B | A)\n▸T 0.9\nF 0.2\nend", "table P(A | B)"),
    ("▸joint A, B\nT T 0.5\nF F 0.4\nend", "sums to 0.9"),
    ("joint A, B\n▸T T 0.4 0.1\nF F 0.5\nend", "one probability"),
    # Where a statement ends
    ("0.3::a▸\n\n# note\n0.4::b.", "needs a full stop"),
    ("0.3::a▸  % note.\nP(a)", "needs a full stop"),
    ("a.\nb :- a▸,\nc :- a.", "ends with a comma"),
    ("P(A) = 0.5\n  ▸- 0.2", "ends with its line"),
    (AB + "P(A)\n  ▸+ P(B)", "ends with its line"),
    ("P(A) = 0.5▸, P(B) = 0.2", "a line of its own"),
    ("P(A) = 0.3 % ▸chance", "percent"),
    ("P(A) = 0.3 /▸/ chance", "Use #"),
    ("a. ▸// note", "Use #"),
    ("30▸%::a.", "Write 0.3"),
    ("P(A) = 0.3 ▸/* note\nP(B) = 0,3", "never closed"),
    ("▸Burglary network\n" + A, "start it with #"),
    # What must not pass for a label, and leave the model without its statement
    ("▸0.3:a.", "0.3::a."),
    ("a.\n▸b : - a.", "a :- b."),
    (A + "▸observe: A", "no colon"),
    (A + "▸1. P(A)", "1: P(A)"),
    (A + "(a) ▸P(A)", "ends with a colon"),
    # Questions
    (AB + "P(A, B ▸or A)", "Add brackets"),
    (AB + "P(A)▸P(B | A)", "Write *"),
    (AB + "P(A▸')", "write ~A"),
    (AB + "P(A▸/B)", "upright bar"),
    (AB + "P(Wet ▸grass)", '"Wet grass"'),
    (AB + "P▸（A）", "Type ("),
    (AB + "P(A▸\u200b)", "U+200B"),
    (AB + "I(A ▸or B)", "with a comma"),
    (AB + "▸obsrve A", "Did you mean observe?"),
    (AB + "▸observe(A)", "observe A, B"),
    (AB + "▸A => B", "A -> B"),
    (AB + "q1: P(A)\nQ1: ▸P(B)", "already used"),
]


def errors_of(text):
    with pytest.raises(KBError) as raised:
        problog_lite.parse(text)
    return getattr(raised.value, "errors", [raised.value])


@pytest.mark.parametrize(("marked", "fix"), MISTAKES)
def test_one_located_message_with_the_fix(marked, fix):
    [error] = errors_of(marked.replace("▸", ""))
    assert fix in error.message
    assert error.place.offset == marked.index("▸")


def test_a_message_has_file_line_column_and_caret(tmp_path):
    (path := tmp_path / "rain.kb").write_bytes(b"# Rain\r\nP(Rain) = 0,3\r\n")
    with pytest.raises(KBError) as raised:
        problog_lite.load(path)
    assert str(raised.value).splitlines() == [
        f"{path}:2:12: This looks like a decimal comma. Write a decimal point, as in 0.5.",
        "  P(Rain) = 0,3",
        "             ^",
    ]


def test_every_mistake_of_a_file_is_reported_at_once_and_nothing_else():
    text = """P(A) = 1.3
        P(B | A) = 0,9
        P(B | ~A) = 0.2
        0.3::x
        P(C | x = 0.5
        table P(D | A)
          T 0,1
          F
        end
        y :- x z
        P(E) = 2
        P(D | B)"""
    assert [error.place.line for error in errors_of(text)] == [1, 2, 4, 5, 7, 8, 10, 11]


@pytest.mark.parametrize(
    "text",
    [
        "P(A) = 1/9^9^9^9",
        "P(A) = 1e-999999999",
        "1e-999999999::a.",
        "param p\nP(A) = (1-p)^99999999",
        "P(A) = ((0.3^9999)^9999)^9999",
        "P(A) = " + "(" * 50_000 + "1" + ")" * 50_000,
        "P(A) = " + "1^" * 50_000 + "1",
        A + "P(" + "~" * 50_000 + "A)",
        "a :- " + "(" * 50_000 + "b" + ")" * 50_000 + ".",
        "p(" + "[" * 50_000 + "]" * 50_000 + ").",
        "table P(A)\n" + "(" * 50_000 + "1" + ")" * 50_000 + "\nend",
    ],
    ids=lambda text: text[:24],
)
def test_what_is_past_a_limit_is_refused(text):
    [error] = errors_of(text)
    assert isinstance(error, LimitError)
    assert len(str(error)) < 1000


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("p(-a, B).", "p(-a, B). is read as a fact. To ask it, write a capital P."),
        ("mpe.", "mpe. is read as a fact. To ask it, leave out the full stop."),
        ("dist(a).", "leave out the brackets"),
        ("p(x). 0.5::mpe. P(a) = 1", None),
    ],
)
def test_a_valid_line_that_was_probably_meant_otherwise_gets_a_note(line, note):
    assert [note in each for each in problog_lite.parse(AB + line).notes] == [True] * bool(note)


@pytest.mark.parametrize("line", ["A -> C <- B", "A <- C -> B"])
def test_a_path_typed_as_arcs_is_shown_how_to_write_them(line):
    with pytest.raises(KBError, match="Arcs point to the right"):
        problog_lite.parse(line)
