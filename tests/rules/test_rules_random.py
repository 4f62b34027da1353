"""Random programs with negation, disjunctions and cycles, against the enumerator."""

import random
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest
from possible_worlds import conditional, program_text, program_worlds, random_program

import problog_lite
from problog_lite.errors import ImpossibleEvidenceError
from problog_lite.inference import lowering, posteriors

ATOMS = range(6)


def program(seed):
    rng = random.Random(seed)
    clauses = random_program(rng)
    return rng, clauses, problog_lite.parse(program_text(clauses))


@pytest.fixture(params=["elimination", "diagrams"])
def engine(request, monkeypatch):
    if request.param == "diagrams":
        monkeypatch.setattr(posteriors, "_DIAGRAM_SECONDS", -1.0)
        monkeypatch.setattr(lowering, "_FEW_RULES", 0)


@pytest.mark.parametrize("seed", range(60))
def test_posteriors(seed, engine):
    rng, clauses, kb = program(seed)
    worlds = list(program_worlds(clauses))
    seen, value = rng.choice(ATOMS), rng.random() < 0.5
    given = f"{'~' * (not value)}a{seen}"
    expected = [
        conditional(worlds, lambda w, a=a: a in w, lambda w: (seen in w) == value) for a in ATOMS
    ]
    if None in expected:
        with pytest.raises(ImpossibleEvidenceError):
            kb.prob(f"a0 | {given}")
        return
    assert [kb.prob(f"a{atom} | {given}") for atom in ATOMS] == expected
    marginals = kb.ask(f"marginals | {given}").values
    assert [marginals[f"a{atom}"]["true"] for atom in ATOMS] == expected
    assert kb.prob("a2, ~a4") == conditional(worlds, lambda w: 2 in w and 4 not in w)


@pytest.mark.parametrize("seed", range(60))
def test_do_replaces_one_heads_rules(seed):
    rng, clauses, kb = program(seed)
    done, value = rng.choice(ATOMS), rng.random() < 0.5
    worlds = list(program_worlds(clauses, done={done: value}))
    for atom in ATOMS:
        expected = conditional(worlds, lambda world, atom=atom: atom in world)
        assert kb.prob(f"a{atom} | do({'~' * (not value)}a{done})") == expected


@pytest.mark.parametrize("seed", range(60))
def test_the_prover_is_sound(seed):
    rng, clauses, kb = program(seed)
    worlds = list(program_worlds(clauses))
    for first, second in combinations(ATOMS, 2):
        given = {atom for atom in ATOMS if atom not in (first, second) and rng.random() < 0.4}
        if kb.dsep(f"a{first}", f"a{second}", [f"a{atom}" for atom in given]):
            for case in {frozenset(world & given) for world, _ in worlds}:
                alike = [(world, chance) for world, chance in worlds if world & given == case]
                x, y, both = (
                    conditional(alike, set(s).issubset)
                    for s in ([first], [second], [first, second])
                )
                assert both == x * y


@pytest.mark.parametrize("seed", range(40))
def test_show_ground_loads_back_to_the_same_answers(seed):
    _, _, kb = program(seed)
    again = problog_lite.parse(kb.ask("show ground").text)
    for first, second in combinations(ATOMS, 2):
        assert again.prob(f"a{first} or ~a{second}") == kb.prob(f"a{first} or ~a{second}")


@pytest.mark.parametrize("seed", range(20))
def test_symbols_on_cycles(seed, engine):
    _, clauses, kb = program(seed)
    general = problog_lite.parse("param p\n" + program_text(clauses).replace("1/3::", "p::"))
    for atom in ATOMS:
        assert general.prob(f"a{atom}").subs("p", Fraction(1, 3)) == kb.prob(f"a{atom}")


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize(
    "recursion", ["edge(X,Z), path(Z,Y)", "path(X,Z), edge(Z,Y)", "path(X,Z), path(Z,Y)"]
)
def test_reachability_and_its_proofs(seed, recursion, engine):
    rng = random.Random(seed)
    pairs = rng.sample([(a, b) for a in range(4) for b in range(4)], 7)
    edges = {pair: Fraction(rng.randint(1, 9), 10) for pair in [*pairs, (0, 1), (2, 3)]}
    facts = [f"{chance}::edge({a},{b})." for (a, b), chance in edges.items()]
    kb = problog_lite.parse(
        "\n".join([*facts, "path(X,Y) :- edge(X,Y).", f"path(X,Y) :- {recursion}."])
    )
    subsets = [set(s) for size in range(len(edges) + 1) for s in combinations(edges, size)]
    joining = [subset for subset in subsets if 3 in reached(subset)]
    total = sum(prod(c if e in subset else 1 - c for e, c in edges.items()) for subset in joining)
    assert kb.prob("path(0,3)") == total
    minimal = [subset for subset in joining if all(3 not in reached(subset - {e}) for e in subset)]
    chances = sorted((prod(edges[edge] for edge in subset) for subset in minimal), reverse=True)
    assert [proof.probability for proof in kb.ask("why path(0,3)").proofs] == chances


def reached(edges):
    found = {0}
    for _ in range(3):
        found |= {b for a, b in edges if a in found}
    return found
