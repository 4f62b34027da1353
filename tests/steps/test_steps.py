"""Worked solutions: every equation is true, and the last line is the enumerator's answer."""

import random
from fractions import Fraction
from itertools import product
from math import prod
from pathlib import Path

import networkx
import pytest
from possible_worlds import conditional, random_tables, table_worlds, tables_text

import problog_lite
from problog_lite import KBError
from problog_lite.errors import ImpossibleEvidenceError, LimitError
from problog_lite.shell.cli import main
from problog_lite.steps import equations

METHODS = ["", "by enumeration", "by elimination", "by clustering"]


class Checker:
    """Gives each printed expression its meaning, from the possible worlds alone."""

    def __init__(self, tables, answer):
        self.answer, self.factors, self.worlds = answer, {}, list(table_worlds(tables))
        self.graph = networkx.DiGraph((p, name) for name in tables for p in tables[name][1])
        self.graph.add_nodes_from(tables)
        for cluster in answer.notation.made_up:
            members = cluster.split("+")
            cases = list(product(*(range(tables[member][0]) for member in members)))
            for world, _ in self.worlds:
                world[cluster] = cases.index(tuple(world[member] for member in members))
        self.tables = tables

    def value(self, expression, bound):
        match expression:
            case equations.ProbabilityTerm(facts, given):
                return self.chance(self.settled(facts, bound), self.settled(given, bound))
            case equations.FactorTerm(number, facts):
                return self.value(self.factors[number], dict(self.settled(facts, bound)))
            case equations.Summed(names, body):
                return sum(self.value(body, case | bound) for case in self.cases(names))
            case equations.Combination(sign, operands):
                values = [self.value(operand, bound) for operand in operands]
                return (
                    sum(values)
                    if sign == "+"
                    else prod(values)
                    if sign == "×"
                    else values[0] / values[1]
                )
        return 1 if expression == equations.Alpha() else expression

    def chance(self, facts, given):
        def test(pairs):
            return lambda world: all(world[name] == value for name, value in pairs)

        return conditional(self.worlds, test(facts), test(given))

    def settled(self, facts, bound):
        return [(name, bound[name] if value is None else value) for name, value in facts]

    def cases(self, names):
        """A cluster's value settles its members' too."""
        sizes = [range(len(self.answer.notation.domains[name])) for name in names]
        cases = [dict(zip(names, values, strict=True)) for values in product(*sizes)]
        for case, cluster in product(cases, self.answer.notation.made_up.intersection(names)):
            world = next(world for world, _ in self.worlds if world[cluster] == case[cluster])
            case.update((member, world[member]) for member in cluster.split("+"))
        return cases

    def check(self, step):
        if isinstance(step, equations.Tabulated):
            cells = [self.value(step.heading, case) for case in self.cases(step.variables)]
            assert cells == list(step.cells)
        elif isinstance(step, equations.Independent):
            sets = [
                {m for n in s for m in n.split("+")} for s in (step.first, step.second, step.given)
            ]
            first, second = sets[0] - sets[2], sets[1] - sets[2]
            assert not (first and second) or networkx.is_d_separator(
                self.graph, first, second, sets[2]
            )
        elif isinstance(step, equations.Equation):
            self.check_equation(*step.sides)

    def check_equation(self, left, *others):
        if isinstance(left, equations.FactorTerm) and left.number not in self.factors:
            self.factors[left.number] = others[0]
            return
        if left == equations.Alpha():
            left, *others = others
        named = [*getattr(left, "facts", ()), *getattr(left, "given", ())]
        cases = self.cases([name for name, value in named if value is None])
        for side in others:
            found = [self.value(side, case) for case in cases]
            if equations.Alpha() in getattr(side, "operands", ()):
                found = [each / sum(found) for each in found]
            assert found == [self.value(left, case) for case in cases]


def random_question(rng, tables):
    target, *seen = rng.sample(list(tables), rng.randint(1, 4))
    evidence = {name: rng.randrange(tables[name][0]) for name in seen}
    given = " | " * bool(seen) + ", ".join(f"{name} = v{value}" for name, value in evidence.items())
    return target, evidence, f"P({target} = v1{given})"


def random_polytree(rng, count=7):
    order = rng.sample(range(count), count)
    arcs = [sorted((order[n], order[rng.randrange(n)])) for n in range(1, count)]
    tables = {}
    for node in range(count):
        parents = [f"V{parent}" for parent, child in arcs if child == node]
        chances = [Fraction(rng.randint(1, 9), 10) for _ in range(2 ** len(parents))]
        cases = product(range(2), repeat=len(parents))
        tables[f"V{node}"] = (
            2,
            parents,
            {c: [p, 1 - p] for c, p in zip(cases, chances, strict=True)},
        )
    return tables


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("method", [*METHODS, "by polytree"])
def test_each_equation_is_true(seed, method):
    rng = random.Random(f"{seed}{method}")
    tables = random_polytree(rng) if "polytree" in method else random_tables(rng, 5, zeros=False)
    target, evidence, question = random_question(rng, tables)
    answer = problog_lite.parse(tables_text(tables)).ask(f"steps {question} {method}")
    checker = Checker(tables, answer)
    for step in answer.steps:
        checker.check(step)
    last = [step for step in answer.steps if isinstance(step, equations.Equation)][-1]
    assert answer.number == last.sides[-1] == checker.chance([(target, 1)], evidence.items())
    assert answer.json()["steps"]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("method", METHODS)
def test_any_question_gets_the_evaluators_answer(seed, method):
    rng = random.Random(seed)
    tables = random_tables(rng, 5)
    kb = problog_lite.parse(tables_text(tables))
    a, b, c, d, _ = rng.sample(list(tables), 5)
    for question in [
        f"P({a} = v0, {b} = v1 | {c} = v0)",
        f"P({a} != v0 or {b} = v1 | {c} != v1, {d} = v0 or {a} = v0)",
        f"P({a} = v0 | {a} = v0, {b} = v1)",
        f"P({a} | {a} != v0, do({b} = v1))",
        f"P({a} = v1 | P({b} = v0) = 0.3, likelihood({c}, {', '.join('352'[: tables[c][0]])}))",
        f"P({a} | P({a} = v1) = 0.3)",
    ]:
        try:
            plain = kb.ask(question)
        except KBError as error:
            with pytest.raises(type(error)):
                kb.ask(f"steps {question} {method}")
            continue
        worked = kb.ask(f"steps {question} {method}")
        assert worked.numbers == getattr(plain, "numbers", None) or worked.number == plain.number
        assert "Answer" in str(worked)


@pytest.mark.parametrize(
    ("lesson", "question", "pattern", "value"),
    [
        ("robot", "P(M | L)", "causal", "171/200"),
        ("robot", "P(~L | ~M)", "diagnostic", "1143/1549"),
        ("robot", "P(~L | ~B, ~M)", "intercausal", "3/10"),
        ("sonia", "P(C | L)", "mixed", "7/10"),
        ("burglary", "P(Burglary | JohnCalls, MaryCalls)", "diagnostic", "592242590/2084100239"),
        ("toothache", "P(Cavity | P(Toothache) = 0.8)", "joint", "62/95"),
        ("epsilon", "P(B | A)", "diagnostic", "1/(2 - eps)"),
    ],
)
def test_the_lectures_each_fit_a_screen(lesson, question, pattern, value):
    answer = problog_lite.load(lesson).ask(f"steps {question}")
    assert (answer.pattern, answer.json()["value"]) == (pattern, value)
    assert len(str(answer).splitlines()) <= 30


def test_pooles_published_trace_needs_no_numbers():
    kb = problog_lite.load(Path(__file__).parents[1] / "coursework" / "poole_elimination_trace.kb")
    answer = kb.ask("steps P(J | A, I) by elimination K, B, D, C, E, G, F, H")
    assert ["".join(sorted(f.scope)) for f in answer.factors] == [
        "",
        "D",
        "F",
        "E",
        "FH",
        "F",
        "H",
        "J",
    ]
    assert answer.json()["value"] is None


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("by elimination Cloudy", "must also eliminate Sprinkler"),
        ("by elimination Cloudy, Sprinkler, Cloudy", "named twice"),
        ("by elimination Cloudy, Sprinkler, WetGrass", "WetGrass is observed"),
        ("by elimination Cloudy, Sprinkler, Rain", "Rain is asked about"),
        ("by polytree", "loop Cloudy .* `by clustering`"),
        ("by enumeraton", "Did you mean enumeration"),
    ],
)
def test_bad_input(ending, message):
    with pytest.raises(KBError, match=message):
        problog_lite.load("sprinkler").ask(f"steps P(Rain | WetGrass) {ending}")


CONFOUNDED = """P(Z) = 0.5
P(X | Z) = 0.9
P(X | ~Z) = 0.1
P(Y | X, Z) = 0.8
P(Y | X, ~Z) = 0.4
P(Y | ~X) = 0.1"""


@pytest.mark.parametrize("method", [*METHODS, "by polytree"])
def test_an_intervention_is_never_written_as_an_observation(method):
    text = str(problog_lite.parse(CONFOUNDED).ask(f"steps P(Y | do(X)) {method}"))
    assert "P(Y | do(X)) = " in text
    assert "P(Y | X) " not in text
    assert "Answer: 3/5" in text


@pytest.mark.parametrize("method", METHODS)
def test_an_observed_root_without_numbers_stays_behind_the_bar(method):
    kb = problog_lite.parse("var X\nP(Y|X) = 0.3\nP(Y|~X) = 0.6\nP(Z|Y) = 0.9\nP(Z|~Y) = 0.2")
    text = str(kb.ask(f"steps P(Y | X, Z) {method}"))
    assert "P(X" not in text
    assert "Answer: 27/41" in text


@pytest.mark.parametrize(
    ("model", "question", "shown"),
    [
        ("var A, B\n0.4::f :- A.\n0.8::f :- B.", "P(f | A, B)", "1 - (1 - 0.4) × (1 - 0.8) = 0.88"),
        ("P(M) = 0.2\nP(S | M) = 0.5\nP(S) = 0.4", "P(M | S)", "(0.5 × 0.2) / 0.4 = 0.25"),
        ("param α\nP(M) = α\nP(S | M) = 1\nP(S | ~M) = 0.5", "P(M | S) by polytree", "  k = 1 / "),
        ("0.5::a ; 0.3::b.", "P(a | ~b)", "choice@1 is the head that a disjunction picks"),
    ],
)
def test_no_number_comes_from_nowhere(model, question, shown):
    assert shown in str(problog_lite.parse(model).ask(f"steps {question}"))


@pytest.mark.parametrize("lesson", ["dice", "smokers", "reliability"])
def test_run_with_steps_loses_no_answer(lesson, capsys):
    counts = []
    for options in ([], ["--steps"]):
        assert main(["run", lesson, "--json", *options]) == 0
        counts.append(len(capsys.readouterr().out.splitlines()))
    assert counts[0] == counts[1] > 0


def test_impossible_evidence():
    with pytest.raises(ImpossibleEvidenceError, match="cannot hold together"):
        problog_lite.load("robot").ask("steps P(L | M, ~B)")


def test_fractions_stay_fractions_and_rules_become_tables():
    kb = problog_lite.parse("1/2::a ; 1/4::b. 1/5::c :- a ; b.")
    text = str(kb.ask("steps P(a | c) by enumeration"))
    assert "Answer: 2/3" in text
    assert "1/5" in text
    assert "0.2" not in text


def test_a_long_solution_is_shortened_or_refused():
    rows = [f"P(X{i} | X{i - 1}) = 1\nP(X{i} | ~X{i - 1}) = 0" for i in range(1, 1200)]
    kb = problog_lite.parse("\n".join(["P(X0) = 0.3", *rows]))
    answer = kb.ask("steps P(X1199)")
    assert answer.number == Fraction(3, 10)
    assert "Shortened" in str(answer)
    assert len(str(answer).splitlines()) < 100
    with pytest.raises(LimitError, match="by elimination"):
        kb.ask("steps P(X1199) by enumeration")
