"""Every spelling of the language reads as what it says. The values are worked by hand."""

import pytest
from sympy import Rational, Symbol

import problog_lite
from problog_lite.errors import Source
from problog_lite.language.reading import read_statements
from problog_lite.language.scanner import UnfinishedError

PRIOR = "P(A) = 0.3\n"
MODEL = PRIOR + "P(B | A) = 0.9\nP(B | ~A) = 0.2\n"
B = Rational("0.41")  # 0.3 * 0.9 + 0.7 * 0.2
A_GIVEN_B = Rational(27, 41)

TRUE = ["A", "+a", "A=true", "A=T", "A=t", "A=1", "A=yes", "A = True", '"A"', "“A”", "~~A"]
FALSE = [
    *("~A", "¬A", "!A", "-a", "−a", "not A", "not(A)", "Not(A)", "NOT A", "\\+A", "A=false"),
    *("A=F", "A=0", "A=no", "A != T"),
]


def prob(text, question):
    return problog_lite.parse(text).prob(question)


def printed(text):
    return [str(answer).splitlines()[0] for answer in problog_lite.parse(text).run()]


@pytest.mark.parametrize(("yes", "no"), list(zip(TRUE * 2, FALSE, strict=False)))
def test_true_and_false_in_rows_and_questions(yes, no):
    text = f"P({no}) = 0.7\nP(B | {yes}) = 0.9\nP(B | {no}) = 0.2"
    assert prob(text, f"P({yes} | B)") == A_GIVEN_B
    assert prob(text, f"P(B | {no})") == Rational("0.2")


@pytest.mark.parametrize("form", ["P({})", "Pr({})", "p({})", "P[{}]", "Pr[{}]", "P ( {} )"])
@pytest.mark.parametrize("bar", ["|", "∣", "│", " given "])
@pytest.mark.parametrize("stop", ["", "."])
def test_probability_and_bar(form, bar, stop):
    lines = [f"{form.format(f'B{bar}{a}')} = {p}{stop}\n" for a, p in [("A", 0.9), ("~A", 0.2)]]
    assert printed(PRIOR + "".join(lines) + form.format(f"A{bar}B") + stop) == ["27/41 ≈ 0.658537"]


@pytest.mark.parametrize(
    ("signs", "both"), [([",", "&", "∧", "∩", " and "], "0.27"), ([";", "∨", "∪", " or "], "0.44")]
)
def test_and_or_on_either_side_of_the_bar(signs, both):
    for sign in signs:
        assert prob(MODEL, f"P(A{sign}B)") == Rational(both)
        assert prob(MODEL, f"P(A, B | A{sign}B)") == Rational("0.27") / Rational(both)
        assert prob(MODEL, f"P(A=T{sign}B=T)") == Rational(both)


def test_not_binds_tighter_than_and_which_binds_tighter_than_or():
    assert prob(MODEL, "P(not A and B or A and not B)") == Rational("0.14") + Rational("0.03")


@pytest.mark.parametrize(
    "claim",
    [
        *("I(G, L | {})", "I(G; L | {})", "I({{G}}, {{L}} given {})", "G _|_ L | {}"),
        *("G ⊥ L ∣ {}", "G ⊥⊥ L | {}", "(G ⫫ L | {{{}}})", "G_||_L|{}", "G, H ⊥ L | {}."),
    ],
)
def test_independence(claim):
    arcs = "B -> G, H\nB, L -> M\n"
    verdicts = printed(f"{arcs}{claim.format('B')}\n{claim.format('M')}")
    assert [verdict.partition(":")[0] for verdict in verdicts] == ["Yes", "No"]


@pytest.mark.parametrize(
    "number",
    [
        *("0.25", ".25", "25%", "25 %", "25%.", "1/4", "2.5e-1", "2.5E−1", "2^-2", "2**-2"),
        *("2^-2^1", "1 − 3/4", "0.5 × 0.5", "0.5·0.5", "1. - 0.75", "1./4", "(0.5\n - 0.25)"),
        *("1/2 + -2^2/16", "0.25 # it's (", "0.25. % it's (", "/* 1\n */ 0.25", "0.25./* */"),
    ],
)
def test_numbers_and_what_may_follow_them(number):
    assert printed(f"P(A) = {number}\nP(A)") == ["1/4 = 0.25"]


@pytest.mark.parametrize(
    "name",
    [
        *("P", "I", "T", "Pr", "table", "sample", "check", "var", "end", "notable", "order", "do"),
        *("雨", "बारिश", "ฝน", "مطر", "می\u200cبارد", "Дождь", "မိုး", "X₁", "e\u0301"),
        *('"Wet grass"', '"50% # of ("', "“T'”", '"not"', "calls(john)", "edge(1, 2)"),
    ],
)
def test_any_name_serves_anywhere(name):
    text = f"""P({name}) = 0.3
        table P(B | {name})
          T 0.9
          F 0.2
        end
        {name} -> B
        P({name} | B)
        {name} _|_ B"""
    posterior, verdict = printed(text)
    assert (posterior, verdict[:3]) == ("27/41 ≈ 0.658537", "No:")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\u2028", " \t\n\n"])
@pytest.mark.parametrize("space", [" ", "\xa0", "\t", "\u2009"])
def test_line_ends_spaces_and_a_byte_order_mark(ending, space):
    text = "# note\n" + PRIOR + "table P(B | A)\nT 0.9\nF 0.2\nend\n0.5::c :- B.\n"
    typed = "\ufeff" + text.replace("\n", ending).replace(" ", space)
    assert prob(typed, "c") == B / 2


def test_comments_hide_what_they_hold_and_nothing_else():
    text = """// P(A) = 1
        % P(A) = 1 /*
        /* P(A) = 1
           P(A) = 1 */ P(A) = 30% # P(A) = 1 /*
        c % it's a rule. /*
          :- A, # not yet.
          A. % P(A) = 1
        P(c,
          % a note (
          A)"""
    assert printed(text) == ["3/10 = 0.3"]


@pytest.mark.parametrize(
    "rows",
    [
        *("T 0.9/F 0.2", "t,0.9/f,0.2", "T\t90 %/F\t20%", "T; .9/F; .2", "T: .9/F: .2"),
        *("T = .9/F = .2", "1 .9 .1/0 .2 .8", "T <.9, .1>/F [ .2 .8 ]", "+a .9/-a .2"),
        *("A .9/not A .2", "A=T .9/A=F .2", "T .9./F .2. % rare", "T (1 - .1)/otherwise .2"),
        *('"T","0.9"/"F","0.2"/,,', "| A | P(B) |/|:-:|---|/| T | .9 |/| F || .2 |"),
        *("A/T .9/F .2", "a Prob/T .9/F .2", "A P(B|A)/T .9/F .2", "A P(B=T | A)/T .9/F .2"),
        # Titles say which value each column is for.
        *("A P(~B)/T .1/F .8", "A P(B=F) P(B=T)/T .1 .9/F .8 .2", "A F T/T .1 .9/F .8 .2"),
        *("A ~B B/T .1 .9/F .8 .2", "A B=F/T .1/F .8"),
        # One line for each entry.
        *("+a +b .9/+a -b .1/-a -b .8", "B A P(B|A)/1 1 .9/0 1 .1/1 0 .2/0 0 .8"),
    ],
)
def test_tables_as_people_type_them(rows):
    lines = rows.replace("/", "\n")
    assert prob(f"{PRIOR}table P(B | A)\n{lines}\nend", "B") == B


def test_titles_may_put_the_columns_in_another_order():
    table = "P(C) = 1\ntable P(B | A, C):\nC A P\nT T .9\nT F .2\nF * 0\nend table"
    assert prob(PRIOR + table, "B") == B
    assert prob("joint A, B\nB A P\nT F 0.25\nF T 0.75\nend", "A") == Rational(3, 4)


@pytest.mark.parametrize("titles", ["P(F|A) P(~F|A)", "F ~F", "T F", "F=T F=F"])
def test_titles_for_a_variable_called_f(titles):
    assert prob(f"{PRIOR}table P(F | A)\nA {titles}\nT .9 .1\nF .2 .8\nend", "F") == B


@pytest.mark.parametrize("line", ["P(C) = 1", "p(C) = 1", "P(A)", "A -> B", "observe A\nforget A"])
def test_a_directive_does_not_swallow_the_line_above(line):
    text = f"{MODEL}{line}\n:- use_module(library(lists)).\ntable\n  :- A.\np(x)\n  :- table."
    assert prob(text, "P(p(x))") == Rational("0.3")


def test_a_row_that_looks_like_titles_is_still_a_row():
    text = "param P\nP(T) = 1\ntable P(B | T)\nT P\notherwise 0\nend"
    assert prob(text, "B") == Symbol("P")


@pytest.mark.parametrize("value", ["<5", "end", "5-10", "roll(1,2)"])
def test_odd_values_in_a_table(value):
    text = f'var X {{"{value}", 5}}\nP(X = 5) = 0.7\ntable P(B | X)\n{value} .9\notherwise .2\nend'
    assert prob(text, "B") == B


def test_a_point_in_a_table_does_not_end_the_row():
    assert prob(f"{PRIOR}table P(B | A)\nT 1. 0.\nF 0. 1.\nend", "B") == Rational("0.3")


@pytest.mark.parametrize("declared", ["G {a, b, c}", "G = {a, b, c}", "G: {a,b,c}", "G in {a,b,c}"])
def test_named_values_and_the_remainder(declared):
    text = f"P(G = a) = 0.2\nP(G = C) = 0.5\nvar {declared}"
    assert prob(text, "G = b") == Rational("0.3")
    assert prob(text, "G != a") == Rational("0.8")


def test_values_that_spell_truth_act_so_whatever_their_order():
    assert prob("var G {no, yes}\nP(G) = <0.2, 0.8>", "G") == Rational("0.8")
    assert prob("var G {no, yes}\nP(G) = 0.2", "G = yes") == Rational("0.2")


@pytest.mark.parametrize("line", ["P(A).", "p(a)", "? p(a).", "q1: p(a).", "P(A) = ?", "P(A)?"])
def test_lines_that_are_questions(line):
    assert printed(MODEL + line) == ["3/10 = 0.3"]


@pytest.mark.parametrize("fact", ["p(b)", "mpe", "table", "map(a)", "p([a|b])"])
def test_lines_that_are_facts(fact):
    assert printed(f"{fact}.\nc :- {fact}.\nP(c)") == ["1"]


@pytest.mark.parametrize(
    ("start", "label", "points"),
    [
        ("q2 [3 points]:", "q2", 3),
        ("1a (0.5 pts):", "1a", 0.5),
        ("q1.a:", "q1.a", 1),
        ("2.1:", "2.1", 1),
    ],
)
def test_labels(start, label, points):
    loaded = problog_lite.parse(f"{PRIOR}{start} P(A)").loaded
    assert [(ask.label, ask.points, ask.text) for ask in loaded.asks] == [(label, points, "P(A)")]
    assert len(loaded.model.definitions) == 1


@pytest.mark.parametrize("text", ["table P(A)\n0.3", "P(A,", "a :- b,", "/* a", "P(A) /* a"])
def test_a_prompt_waits_for_the_rest(text):
    _, errors = read_statements(Source("", text))
    assert any(isinstance(error, UnfinishedError) for error in errors)
