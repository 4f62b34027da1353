"""Comparisons in a rule's body. Expected values are counted from the worlds of the model."""

import operator
import re
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
from problog_programs import ANSWERED

import problog_lite
from problog_lite import KBError

PRIORS = {
    "Alarm": {True: Fraction(1, 10), False: Fraction(9, 10)},
    "Weather": {"sun": Fraction(1, 2), "rain": Fraction(3, 10), "snow": Fraction(1, 5)},
    "Forecast": {"rain": Fraction(1, 4), "sun": Fraction(3, 4)},
    "D1": {1: Fraction(1, 2), 2: Fraction(1, 3), 3: Fraction(1, 6)},
    "D2": {1: Fraction(1, 5), 2: Fraction(1, 5), 4: Fraction(3, 5)},
}
MODEL = """P(Alarm) = 0.1
var Weather {sun, rain, snow}
P(Weather) = <0.5, 0.3, 0.2>
var Forecast {rain, sun}
P(Forecast) = <0.25, 0.75>
var D1 {1, 2, 3}
P(D1) = <1/2, 1/3, 1/6>
var D2 {1, 2, 4}
P(D2) = <0.2, 0.2, 0.6>
bad(rain). bad(snow). even(2). even(4).
"""
WORLDS = [
    (world, prod(PRIORS[name][value] for name, value in world.items()))
    for values in product(*PRIORS.values())
    for world in [dict(zip(PRIORS, values, strict=True))]
]
TRUTHS = {
    True: ["true", "True", "T", "t", "1", "yes", "Yes", "TRUE", "'true'"],
    False: ["false", "False", "F", "f", "0", "no", "No", '"false"'],
}
ORDERS = {"<": operator.lt, ">": operator.gt, "=<": operator.le, ">=": operator.ge}
ORDERS |= {"=:=": operator.eq, "=\\=": operator.ne, "=": operator.eq, "\\=": operator.ne}


def chance(holds):
    return Fraction(sum(weight for world, weight in WORLDS if holds(world)))


def spelled(rng, value):
    if isinstance(value, bool):
        return rng.choice(TRUTHS[value])
    if isinstance(value, int):
        return rng.choice([str(value), f"{value}.0"])
    return rng.choice([value, value.title(), value.upper(), f"'{value}'", f'"{value}"'])


def random_goal(rng, logic):
    """A goal in a random spelling, and its meaning as a test of a world."""
    sign = rng.choice(["=", "==", "\\=", "!=", "≠", "\\=="])
    is_equal = sign in ("=", "==")
    match rng.randrange(5):
        case 0 | 1:
            name = rng.choice(list(PRIORS))
            value = rng.choice(list(PRIORS[name]))
            sides = rng.sample([name, spelled(rng, value)], 2)
            return f" {sign} ".join(sides), lambda w: (w[name] == value) == is_equal
        case 2:
            a, b = rng.sample(rng.choice([["Weather", "Forecast"], ["D1", "D2"]]), 2)
            text = rng.choice([f"{a} {sign} {b}", f"{a} = {logic}, {b} {sign} {logic}"])
            return text, lambda w: (w[a] == w[b]) == is_equal
        case 3:
            order, n = rng.choice(list(ORDERS)), rng.randint(0, 2)
            text = rng.choice([f"D2 {order} D1 + {n}", f"D1 = {logic}, D2 {order} {logic} + {n}"])
            return text, lambda w: ORDERS[order](w["D2"], w["D1"] + n)
    goals = rng.sample([f"Weather = {logic}", f"bad({logic})"], 2)
    return ", ".join(goals), lambda w: w["Weather"] != "sun"


@pytest.mark.parametrize("seed", range(150))
def test_any_spelling_of_a_comparison_has_its_meaning(seed):
    rng = Random(seed)
    names = rng.sample(["X", "N", "Z", "Value", "W", "_v", "Kind"], 3)
    (a, first), (b, second), (c, third) = (random_goal(rng, name) for name in names)
    unrelated = rng.choice(["", "P(Other) = 0.5", "0.5::sun.", "P(snow) = 0.5", "K -> L"])
    kb = problog_lite.parse(f"{MODEL}{unrelated}\n0.5::q :- {a}, \\+ ({b}).\nq :- {c}.")
    expected = chance(third) + chance(lambda w: first(w) and not second(w) and not third(w)) / 2
    assert kb.prob("q") == expected
    assert problog_lite.parse(kb.ask("show ground").text).prob("q") == expected


@pytest.mark.parametrize(
    ("clauses", "holds"),
    [
        ("q :- D1 = N, D2 is N + 1.", lambda w: w["D2"] == w["D1"] + 1),
        ("q :- D1 = N, N = D2.", lambda w: w["D2"] == w["D1"]),
        ("q :- S is D1 + D2, even(S).", lambda w: w["D1"] + w["D2"] in (2, 4)),
        ("q :- S = D1 + D2, S > 4.", lambda w: w["D1"] + w["D2"] > 4),
        ("q :- D1 + D2 = 5.", lambda w: w["D1"] + w["D2"] == 5),
        ("q :- 5 is D1 + D2.", lambda w: w["D1"] + w["D2"] == 5),
        ("q :- max(D1, D2) = 2.", lambda w: max(w["D1"], w["D2"]) == 2),
        (
            "q :- Weather = Rain, Forecast = Rain.",
            lambda w: w["Weather"] == w["Forecast"] == "rain",
        ),
        ("q :- D1 = N, N mod 2 = 0.", lambda w: w["D1"] == 2),
        ("q :- D1 = X, D2 = Y, X + Y \\= 4.", lambda w: w["D1"] + w["D2"] != 4),
        ("q :- D1 = X, D2 = Y, X = Y / 2.", lambda w: 2 * w["D1"] == w["D2"]),
        ("q :- D1 = X, S = X + 1, D2 = S.", lambda w: w["D1"] + 1 == w["D2"]),
        ("q :- D1 = X, S is X + 1, S mod 2 = 0.", lambda w: w["D1"] != 2),
        ("q :- (S is D1 + 1 ; S is D2 + 1), S = 5.", lambda w: w["D2"] == 4),
        ("q :- (D1 = N ; N is D2 - 1), N = 3.", lambda w: w["D1"] == 3 or w["D2"] == 4),
        ("q :- Alarm = X, X = 1.", lambda w: w["Alarm"]),
        ("q :- Weather = W, W \\= Rain.", lambda w: w["Weather"] != "rain"),
        ("q :- Weather = Weather.", lambda w: True),
        (
            "Wet :- Weather = rain. q :- Wet = Alarm.",
            lambda w: (w["Weather"] == "rain") == w["Alarm"],
        ),
        ("Wet :- Weather = rain. q :- Wet = False.", lambda w: w["Weather"] != "rain"),
        (
            "wet :- Weather = rain. q :- Alarm \\= wet.",
            lambda w: (w["Weather"] == "rain") != w["Alarm"],
        ),
        ("P(Rain) = 0.5\nq :- Weather = Rain.", lambda w: w["Weather"] == "rain"),
        ("now(W) :- Weather = W. q :- now(sun).", lambda w: w["Weather"] == "sun"),
    ],
)
def test_goals(clauses, holds):
    assert problog_lite.parse(MODEL + clauses).prob("q") == chance(holds)


GRADES = """var grade(ann) {a, b}
var grade(bob) {b, a}
P(grade(ann)) = <0.3, 0.7>
P(grade(bob)) = <0.6, 0.4>
"""


def test_families_compare_by_value():
    kb = problog_lite.parse(
        f"{GRADES}same(X, Y) :- grade(X) = grade(Y).\nweak(X) :- grade(X) \\= A.\npupil(cy)."
    )
    assert kb.prob("same(ann, bob)") == Fraction(3 * 4 + 7 * 6, 100)
    assert kb.ask("P(weak(X))").values == {
        "weak(ann)": Fraction(7, 10),
        "weak(bob)": Fraction(3, 5),
    }
    with pytest.raises(KBError, match=r"Nothing defines grade\(cy\)"):
        kb.prob("weak(cy)")


@pytest.mark.parametrize("goal", ["Alarm = False", "Alarm = F", "Alarm \\= True", "No = Alarm"])
def test_evidence_takes_any_spelling(goal):
    kb = problog_lite.parse(f"{MODEL}0.5::q :- Alarm.\n0.2::q.\nevidence({goal}).")
    assert kb.prob("q") == Fraction(1, 5)


def test_evidence_on_a_head_takes_a_value():
    kb = problog_lite.parse("0.5::a. 0.5::b. c :- a ; b. evidence(a = false).")
    assert kb.prob("c") == Fraction(1, 2)


@pytest.mark.parametrize(
    ("clauses", "message"),
    [
        ("q :- Weather = Rian.", "Did you mean rain"),
        ("q :- Weather = Rian ; Forecast = Rian.", "Did you mean rain"),
        ("q :- Weather = Rian, Forecast = Rian.", "Did you mean rain"),
        ("q :- Weather \\= Fog.", "no value Fog"),
        ("q :- Weather = Forcast.", "Did you mean Forecast"),
        ("q :- D1 = D3.", "neither a variable nor a value"),
        ("q :- D1 = d2.", "Did you mean D2"),
        ("q :- Weather = W, W = rian.", "Did you mean rain"),
        ("q :- not Wether = rain, not Wether = snow.", "Did you mean Weather"),
        ("q :- Wether = rain, Wether \\= snow.", "Did you mean Weather"),
        ("on(1). q :- Alarm = X, on(X).", "never match"),
        ("q :- bad(Rain).", "Did you mean rain"),
        ("q. evidence(bad(Rain)).", "Did you mean rain"),
        ("var sky {rain, sun}\nP(sky) = <1, 0>\nq :- bad(sky).", r"sky = S, bad\(S\)"),
        ("var sky {rain, sun}\nP(sky) = <1, 0>\nq :- bad(Sky).", "Did you mean sky"),
        (GRADES + "good(a). q :- good(grade(ann)).", r"grade\(ann\) = G, good\(G\)"),
        (GRADES + "q :- grade(Ann) = grade(bob).", "Did you mean ann"),
        ("q :- Wether = rain.", "Did you mean Weather"),
        ("q :- Wether = Rain.", "Did you mean Weather"),
        ("q :- Wether = W, bad(W).", "Did you mean Weather"),
        ("q :- weather = W, bad(W).", "Did you mean Weather"),
        ("q :- Wether \\= sun, Wether \\= snow.", "Did you mean Weather"),
        ("q :- Wether = rain ; Wether = snow.", "Did you mean Weather"),
        ("q :- bad(Weather).", r"Weather = W, bad\(W\)"),
        ("q :- \\+ bad(Weather).", r"Weather = W, bad\(W\)"),
        ("q :- even(D1), D1 > 1.", r"D1 = D, even\(D\)"),
        ("q :- member(Weather, [sun, rain]).", "would be a logic variable"),
        ("q :- Weather = D1.", "no value in common"),
        ("q :- Weather > 1.", "not numbers"),
        ("q :- even(T), Alarm = T.", "write Alarm = true"),
        ("P(T) = 0.5\nq :- Alarm = T.", "both a variable and a value"),
        ("q :- Weather \\= W, bad(W).", "no value yet"),
        ("var Sky {Grey, Blue}\nP(Sky) = <1, 0>\nok(grey). q :- Sky = S, ok(S).", "never match"),
        ("var sky {rain, sun}\nP(sky) = <1, 0>\nq :- S = sky, bad(S).", "put it on the left"),
        ("var sky {rain, sun}\nP(sky) = <1, 0>\nq :- bad(S), S = sky.", "put it on the left"),
        ("P(rain) = 0.5\nq :- bad(X), rain = X.", "put it on the right"),
        (GRADES + "q :- grade(cy) = a.", r"Nothing defines grade\(cy\)"),
        (GRADES + "q :- grde(ann) = a.", "Did you mean grade"),
    ],
)
def test_what_fits_no_reading_or_two_is_refused(clauses, message):
    with pytest.raises(KBError, match=message) as refusal:
        problog_lite.parse(MODEL + clauses).prob("q")
    assert refusal.value.place.line == (MODEL + clauses).count("\n") + 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1::alarm. q :- alarm = false.", r"write \\\+alarm"),
        ("0.1::alarm. q :- alarm \\= False.", "write alarm"),
        ("0.1::alarm. q :- Alarm = false.", "Did you mean alarm"),
        ("q :- Weather = rain.", "Nothing defines Weather"),
    ],
)
def test_a_program_without_tables_is_no_exception(text, message):
    with pytest.raises(KBError, match=message):
        problog_lite.parse(text)


PROGRAMS = [
    ("0.3::rain. 0.5::seen(rain). q :- seen(V), V = rain. query(q).", {"q": "1/2"}),
    ("0.3::e(a,b). 0.5::item(e(a,b)). q :- item(V), V = e(a,b). query(q).", {"q": "1/2"}),
    ("0.3::e(a,b). 0.5::item(e(a,b)). q :- item(V), e(a,b) = V. query(q).", {"q": "1/2"}),
    ("0.5::k(a). 0.5::k(b). q :- k(V), k(U), V \\= U. query(q).", {"q": "1/4"}),
    ("0.5::a. 0.5::b. q :- a = b. r :- a \\= b. query(q). query(r).", {"q": "0", "r": "1"}),
    ("0.5::n(1). q :- n(U), V is U + 1, V > 1. query(q).", {"q": "1/2"}),
    ("0.5::e(a,b). 0.5::e(b,c). q(U) :- e(U,V), e(V,c). query(q(a)).", {"q(a)": "1/4"}),
]


def answers(text):
    return {atom: str(p) for answer in problog_lite.parse(text).run() for atom, p in answer.rows}


@pytest.mark.parametrize("name", ["T", "F", "X", "Yes", "True", "Rain", "Z"])
@pytest.mark.parametrize("line", ["", "P(Z) = 0.5", "var Z {low, high}\nP(Z) = <0.5, 0.5>"])
@pytest.mark.parametrize(("text", "expected"), PROGRAMS)
def test_a_renamed_logic_variable_and_an_unrelated_line(text, expected, line, name):
    assert answers(f"{line}\n" + re.sub(r"\bV\b", name, text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [each for each in ANSWERED if "X \\== Y." not in each[0]]
)
def test_an_unrelated_table_changes_no_answer_of_a_problog_program(text, expected):
    """But for a comparison of names that stand once, which beside a table may be a typo."""
    assert answers(f"P(Unrelated) = 0.5\nP(X) = 0.5\n{text}") == expected


def test_a_constant_may_share_its_name_with_a_variable():
    kb = problog_lite.parse(
        "P(fog) = 0.3\nsort(fog). sort(hail).\nother(X) :- sort(X), X \\= fog.\n"
        "it(X) :- sort(X), X = fog."
    )
    assert [kb.prob(atom) for atom in ("other(fog)", "other(hail)", "it(fog)")] == [0, 1, 1]
