"""Elimination, propagation and explanation, against the enumerator of possible worlds."""

import random
import sys
from contextlib import contextmanager
from contextvars import copy_context
from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy
from possible_worlds import conditional, random_tables, table_worlds, tables_text

import problog_lite
from problog_lite import KBError, limits
from problog_lite.errors import ImpossibleEvidenceError, LimitError
from problog_lite.inference import posteriors
from problog_lite.inference.elimination import arithmetic, join_tree
from problog_lite.inference.elimination.factor_graph import FactorGraph
from problog_lite.inference.elimination.plan import make_plan
from problog_lite.inference.progress import WATCHER
from problog_lite.network.variable import Condition

SEEDS = range(40)


def model(seed, **options):
    rng = random.Random(seed)
    tables = random_tables(rng, **options)
    return rng, tables, problog_lite.parse(tables_text(tables))


def random_sentence(rng, tables, depth):
    """Its text, and a test of a world."""
    if depth == 0:
        name = rng.choice(list(tables))
        value, equal = rng.randrange(tables[name][0]), rng.random() < 0.6
        return f"{name} {'=' if equal else '!='} v{value}", lambda w: (w[name] == value) == equal
    texts, tests = zip(
        *[random_sentence(rng, tables, rng.randrange(depth)) for _ in range(rng.randint(2, 5))],
        strict=True,
    )
    word, join = rng.choice([(" and ", all), (" or ", any)])
    negated = rng.random() < 0.3
    return f"{'not ' * negated}({word.join(texts)})", lambda w: join(t(w) for t in tests) != negated


def random_evidence(rng, tables):
    seen = {name: rng.randrange(tables[name][0]) for name in rng.sample(list(tables), 2)}
    text = ", ".join(f"{name} = v{value}" for name, value in seen.items())
    return seen, text, lambda world: all(world[name] == value for name, value in seen.items())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("arrays", [False, True])
def test_any_sentence_on_either_side(seed, arrays, monkeypatch):
    monkeypatch.setattr(arithmetic, "_ARRAY_TERMS", 0 if arrays else 10**9)
    monkeypatch.setattr(arithmetic, "_LIST_TERMS", 0 if arrays else 10**9)
    rng, tables, kb = model(seed)
    worlds = list(table_worlds(tables))
    for _ in range(6):
        (event, in_event), (given, in_given) = (
            random_sentence(rng, tables, rng.randrange(3)) for _ in "ab"
        )
        expected = conditional(worlds, in_event, in_given)
        if expected is None:
            with pytest.raises(ImpossibleEvidenceError):
                kb.prob(f"{event} | {given}")
        else:
            assert kb.prob(f"{event} | {given}") == expected
            rough = kb.ask(f"P({event} | {given})", approximate=True).number
            assert abs(rough - expected) < 1e-12


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kept_terms", [None, 100, 10**6])
def test_many_questions_of_one_network(seed, kept_terms, monkeypatch):
    """With no messages kept, with messages often forgotten, and with all of them kept."""
    monkeypatch.setattr(
        join_tree, "_KEPT_TERMS" if kept_terms else "_MOST_VARIABLES", kept_terms or 0
    )
    rng, tables, kb = model(seed)
    worlds = list(table_worlds(tables))
    for _ in range(8):
        name, (seen, _, given) = rng.choice(list(tables)), random_evidence(rng, tables)
        evidence = {variable: f"v{value}" for variable, value in seen.items()}
        expected = conditional(worlds, lambda world, name=name: world[name] == 1, given)
        if expected is None:
            with pytest.raises(ImpossibleEvidenceError, match="V"):
                kb.distribution(name, evidence)
        else:
            assert kb.distribution(name, evidence)["v1"] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_marginals(seed):
    rng, tables, kb = model(seed)
    worlds = list(table_worlds(tables))
    _, text, given = random_evidence(rng, tables)
    if conditional(worlds, given, given) is None:
        with pytest.raises(ImpossibleEvidenceError):
            kb.ask(f"marginals | {text}")
        return
    exact, rough = (kb.ask(f"marginals | {text}", approximate=a).values for a in (False, True))
    for name, (size, _, _) in tables.items():
        for value in range(size):
            expected = conditional(worlds, lambda w, n=name, v=value: w[n] == v, given)
            assert exact[name][f"v{value}"] == expected
            assert abs(rough[name][f"v{value}"] - expected) < 1e-12


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("count", [1, 2, None])
def test_most_probable_assignments_with_ties(seed, count):
    rng, tables, kb = model(seed)
    seen, text, given = random_evidence(rng, tables)
    names = [name for name in tables if name not in seen][:count]
    masses = {}
    for world, chance in table_worlds(tables):
        key = tuple(f"v{world[name]}" for name in names)
        masses[key] = masses.get(key, 0) + chance * given(world)
    question = f"map {', '.join(names)} | {text}" if count else f"mpe | {text}"
    if not any(masses.values()):
        with pytest.raises(ImpossibleEvidenceError):
            kb.ask(question)
        return
    answer = kb.ask(question)
    best = {key for key, mass in masses.items() if mass == max(masses.values())}
    found = {tuple(assignment[name] for name in names) for assignment in answer.assignments}
    assert found == best if answer.complete else found < best
    assert answer.number == max(masses.values()) / sum(masses.values())


@pytest.mark.parametrize("seed", SEEDS)
def test_intervention_then_likelihood_then_belief(seed):
    rng, tables, kb = model(seed, zeros=False)
    target, done, sensed, believed, seen = rng.sample(list(tables), 5)
    weights = [rng.randint(1, 9) for _ in range(tables[sensed][0])]
    worlds = [
        (w, p * weights[w[sensed]] * (w[seen] == 0)) for w, p in table_worlds(tables, {done: 1})
    ]
    cases = [
        conditional(worlds, lambda w: w[target] == 0, lambda w, b=b: (w[believed] == 1) == b)
        for b in (True, False)
    ]
    likelihood = f"likelihood({sensed}, {', '.join(map(str, weights))})"
    question = (
        f"{target} = v0 | P({believed} = v1) = 0.8, {seen} = v0, {likelihood}, do({done} = v1)"
    )
    assert kb.prob(question) == Fraction(4, 5) * cases[0] + Fraction(1, 5) * cases[1]


@pytest.mark.parametrize("seed", range(15))
def test_a_formula_with_numbers_put_in_is_the_numeric_answer(seed):
    rng, tables, kb = model(seed, zeros=False)
    values, symbolic = {}, {}
    for name, (size, parents, rows) in tables.items():
        case = rng.choice(list(rows))
        symbol = f"s{len(values)}"
        values[symbol] = rows[case][0]
        row = [symbol, f"{rows[case][0] + rows[case][1]} - {symbol}", *rows[case][2:]]
        symbolic[name] = (size, parents, rows | {case: row})
    general = problog_lite.parse(f"param {', '.join(values)}\n{tables_text(symbolic)}")
    question = f"V0 = v0 | {random_evidence(rng, tables)[1]}"
    bindings = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
    formula = general.prob(question)
    assert formula.subs({sympy.Symbol(s): v for s, v in values.items()}) == kb.prob(question)
    assert general.prob(f"{question} where {bindings}") == kb.prob(question)


@pytest.mark.parametrize("seed", range(15))
def test_separation_implies_exact_independence(seed):
    rng, tables, kb = model(seed, count=5)
    for first, second in combinations(tables, 2):
        given = [name for name in tables if name not in (first, second) and rng.random() < 0.5]
        if kb.dsep(first, second, given):
            table = kb.ask(f"cpt {first} | {', '.join([*given, second])}")
            width = tables[second][0]
            for start in range(0, len(table.rows), width):
                assert len(set(table.rows[start : start + width]) - {None}) <= 1


def chain(length):
    steps = (f"P(X{i} | X{i - 1}) = 0.9\nP(X{i} | ~X{i - 1}) = 0.2" for i in range(1, length + 1))
    return "\n".join(["P(X0) = 1", *steps])


def test_marginals_past_one_plan_are_asked_one_by_one_under_one_progress_bar():
    pairs = list(combinations(range(45), 2))
    lines = [f"P(X{i}) = 0.5" for i in range(45)]
    lines += [f"P(Y{i}_{j} | X{i}, X{j}) = 0.9\nP(Y{i}_{j} | otherwise) = 0.1" for i, j in pairs]
    jobs = []

    @contextmanager
    def watcher(total):
        jobs.append([total])
        yield jobs[-1].append

    context = copy_context()
    context.run(WATCHER.set, watcher)
    answer = context.run(problog_lite.parse("\n".join(lines)).ask, "marginals | X0")
    assert answer.values["Y0_1"]["true"] == Fraction(1, 2)
    assert answer.values["Y1_2"]["true"] == Fraction(3, 10)
    [[total, *parts]] = jobs
    assert sum(parts) == pytest.approx(total)


def test_a_chain_of_ten_thousand():
    answer = problog_lite.parse(chain(10_000)).ask("P(X10000)")
    assert answer.number == Fraction(2, 3) + Fraction(7, 10) ** 10_000 / 3
    assert len(answer.json()["value"]) > 20_000
    assert len(str(answer)) < 200
    assert "--json" in str(answer)


def test_two_thousand_observations_are_tiny_but_possible():
    signs = [
        f"P(S{i} | C) = 0.001\nP(S{i} | ~C) = {0.002 if i % 2 else 0.0005}" for i in range(2000)
    ]
    kb = problog_lite.parse("\n".join(["P(C) = 0.3", *signs]))
    # In this order, the odds fall to 2^-1000 on the way, and then come back.
    question = f"P(C | {', '.join(f'S{i}' for i in [*range(1, 2000, 2), *range(0, 2000, 2)])})"
    assert kb.ask(question).number == Fraction(3, 10)
    assert abs(kb.ask(question, approximate=True).number - Fraction(3, 10)) < 1e-9


def test_two_thousand_observe_lines():
    rows = [
        f"P(S{i} | C) = 0.5\nP(S{i} | ~C) = 0.25\nobserve ~S{i}\nobserve S{i}" for i in range(1000)
    ]
    *_, answer = problog_lite.parse("\n".join(["P(C) = 0.5", *rows, "P(~C)"])).run()
    assert answer.number == Fraction(1, 2**1000 + 1)


def test_floats_keep_a_probability_too_small_for_one():
    kb = problog_lite.parse("P(A) = 1e-400\nP(B | A) = 1\nP(B | ~A) = 1e-400")
    assert abs(kb.ask("P(A | B)", approximate=True).number - Fraction(1, 2)) < 1e-9


def test_forty_causes_need_no_table():
    causes = [f"0.5::c{i}. 0.1::effect :- c{i}." for i in range(40)]
    kb = problog_lite.parse(
        "\n".join([*causes, f"all :- {', '.join(f'c{i}' for i in range(40))}."])
    )
    assert kb.prob("effect") == 1 - Fraction(19, 20) ** 40
    assert kb.prob("effect | all") == 1 - Fraction(9, 10) ** 40


def test_impossible_evidence_names_a_minimal_conflict():
    kb = problog_lite.parse("0.5::a. 0.5::b. 0.5::c. 0.5::d. e :- a, c. 0.5::other.")
    with pytest.raises(ImpossibleEvidenceError, match="a, c and ~e cannot hold together"):
        kb.prob("other | a, b, c, d, ~e")


def test_a_plan_that_fits_is_preferred_to_a_quicker_one_that_does_not(monkeypatch):
    _, tables, kb = model(1, count=60, zeros=False)
    network, question = (
        kb.context.model.whole(),
        f"dist V0 | V59 = v0, {', '.join(f'V{n} = v1' for n in range(45, 59))}",
    )
    expected = kb.ask(question).numbers
    evidence = [Condition("V59", 0), *(Condition(f"V{n}", 1) for n in range(45, 59))]
    graph = FactorGraph(network, ["V0"], evidence)
    first = make_plan(graph, graph.kept, patience=0)
    monkeypatch.setattr(limits, "FACTOR_BYTES", first.memory - 1)
    assert make_plan(graph, graph.kept).memory < first.memory
    assert problog_lite.parse(tables_text(tables)).ask(question).numbers == expected


def test_a_network_of_treewidth_59_is_refused_with_advice():
    lines = [f"P(X{i}) = 0.5" for i in range(60)]
    pairs = list(combinations(range(60), 2))
    lines += [f"P(Y{i}_{j} | X{i}, X{j}) = 0.9\nP(Y{i}_{j} | otherwise) = 0.2" for i, j in pairs]
    with pytest.raises(LimitError, match="sample"):
        problog_lite.parse("\n".join(lines)).prob(
            f"X0 | {', '.join(f'Y{i}_{j}' for i, j in pairs)}"
        )


@pytest.mark.parametrize("order", ["A, B", "B, A"])
def test_a_joint_answers_alike_in_any_order_and_refuses_do(order):
    masses = {("T", "T"): "0.5", ("T", "F"): "0.25", ("F", "T"): "0.25"}
    rows = [f"{' '.join(k if order[0] == 'A' else k[::-1])} {p}" for k, p in masses.items()]
    kb = problog_lite.parse("\n".join([f"joint {order}", *rows, "end"]))
    assert [kb.prob(f"{a}A, {b}B") for a, b in product(["", "~"], repeat=2)] == [
        Fraction(1, 2),
        Fraction(1, 4),
        Fraction(1, 4),
        0,
    ]
    with pytest.raises(KBError, match="joint"):
        kb.prob("B | do(A)")


def test_floats_do_not_depend_on_what_was_asked_before():
    kb = problog_lite.parse("param p\nP(A) = 0.25\nP(B | A) = p\nP(B | ~A) = 0.5")
    kb.ask("P(B)")
    assert kb.ask("P(A)", approximate=True).number == Fraction(1, 4)
    with pytest.raises(KBError, match="--float needs numbers"):
        kb.ask("P(B)", approximate=True)


def complete_graph(size):
    """Each edge is there with chance 1/2, and the question is whether two nodes are joined."""
    edges = [f"0.5::edge({a},{b})." for a, b in combinations(range(size), 2)]
    rules = "link(X,Y) :- edge(X,Y) ; edge(Y,X). seen(0). seen(Y) :- link(X,Y), seen(X)."
    return problog_lite.parse("\n".join([*edges, rules]))


@pytest.fixture
def without_oxidd(monkeypatch):
    for name in ("oxidd", "problog_lite.inference.bdd.compilation"):
        monkeypatch.setitem(sys.modules, name, None)


def test_without_oxidd_elimination_answers_what_a_diagram_would(without_oxidd, monkeypatch):
    monkeypatch.setattr(posteriors, "_DIAGRAM_SECONDS", -1.0)
    kb = complete_graph(4)
    # The part that holds both nodes has 2, 3 or 4 nodes: 1 × 2 + 2 × 4 + 38 of the 64 graphs.
    assert kb.prob("seen(1)") == Fraction(48, 64)
    assert kb.ask("P(seen(X))").values["seen(2)"] == Fraction(48, 64)


def test_without_oxidd_the_refusal_of_a_wide_program_names_it(without_oxidd):
    with pytest.raises(LimitError, match="pip install oxidd"):
        complete_graph(16).prob("seen(1)")


@pytest.mark.parametrize("has_gmpy2", [True, False])
def test_long_weights_with_and_without_gmpy2(has_gmpy2, monkeypatch):
    if not has_gmpy2:
        monkeypatch.setitem(sys.modules, "gmpy2", None)
    kb = problog_lite.parse(f"param p\nP(S) = p\n{chain(600)}")
    expected = Fraction(2, 3) + Fraction(7, 10) ** 600 / 3
    assert kb.ask("P(X600)").number == expected
    kb.ask("P(S)")  # From here on, the network's weights may be polynomials.
    assert kb.ask("P(X600)").number == expected
