"""The `.kb` and ProbLog writers: their text loads back to the same answers."""

from fractions import Fraction as F
from itertools import product
from math import prod
from random import Random

import pytest
from formats.test_formats_writing import AWKWARD, HARDEST, PLAIN, random_network

import problog_lite
from problog_lite.exact.formula import symbol
from problog_lite.formats import extensions
from problog_lite.formats.atom_spelling import atom_text
from problog_lite.formats.kb_writer import kb_text
from problog_lite.language.spelling import quoted
from problog_lite.network.network import Network
from problog_lite.network.variable import (
    FALSE,
    TRUE,
    TRUE_FALSE,
    Condition,
    GroundRule,
    MissingCPD,
    Role,
    Table,
    Variable,
    rule_head,
)

ATOMS = ["a", "Rain", "wet grass", "path(1,5)", "p([a, b],'X y')", "show", "p(b)", "f(x", "größe"]
CHANCES = [F(1), F(1), F(1, 3), F(9, 10)]


def random_program(seed):
    """Groups of variables, each depending only on itself and the groups before it."""
    random = Random(seed)
    row = (F(1, 2), F(1, 3), F(1, 6))
    groups = [[Variable("Grade", ("a", "B+", "2"), (), Table((row,)))]]
    groups.append([Variable("choice[1]", ("0", "1", "none"), (), Table((row,)), role=Role.CHOICE)])
    known = [groups[0][0]]

    def body():
        tested = random.sample(known, random.randint(0, min(2, len(known))))
        return tuple(
            Condition(v.name, random.randrange(len(v.values)), random.random() < 0.7)
            for v in tested
        )

    def causes(most):
        return [GroundRule(random.choice(CHANCES), body()) for _ in range(random.randint(0, most))]

    def add(*group):
        groups.append(list(group))
        known.extend(group)

    add(
        rule_head("(a ; b)", [GroundRule(F(1), body()), GroundRule(F(1), body())], role=Role.HELPER)
    )
    *heads, lone, left, right = random.sample(ATOMS, 5)
    shared = body()
    for index, head in enumerate(heads):
        pick = GroundRule(F(1), (Condition("choice[1]", index), *random.choice([shared, body()])))
        add(rule_head(head, [pick, *causes(1)]))
    add(rule_head(lone, causes(2), causes(1)))
    add(
        rule_head(left, [GroundRule(F(1, 2), (Condition(right, TRUE),)), *causes(1)]),
        rule_head(right, [GroundRule(F(1), (Condition(left, TRUE),)), *causes(1)]),
    )
    return groups


def outcomes(group, world):
    if isinstance(group[0].cpd, Table):
        for value, chance in enumerate(group[0].cpd.rows[0]):
            yield world | {group[0].name: value}, chance
        return
    rules = [(v.name, TRUE, cause) for v in group for cause in v.cpd.causes]
    rules += [(v.name, FALSE, veto) for v in group for veto in v.cpd.vetoes]
    for coins in product([True, False], repeat=len(rules)):
        pairs = list(zip(rules, coins, strict=True))
        if chance := prod(rule[2].chance if coin else 1 - rule[2].chance for rule, coin in pairs):
            new = world | {variable.name: FALSE for variable in group}
            for (head, value, cause), coin in pairs * len(group):
                if coin and all((new[n] == index) == holds for n, index, holds in cause.body):
                    new[head] = value
            yield new, chance


def enumerated(groups):
    """Each atom's probability, by listing the worlds."""
    worlds = [({}, F(1))]
    for group in groups:
        worlds = [(new, p * q) for world, p in worlds for new, q in outcomes(group, world)]
    atoms = [name for name in worlds[0][0] if name in ATOMS]
    return {atom: sum(p for world, p in worlds if world[atom] == TRUE) for atom in atoms}


@pytest.mark.parametrize("extension", [".kb", ".pl"])
def test_programs_load_back_to_the_same_answers(tmp_path, extension):
    for seed in range(25):
        groups, path = random_program(seed), tmp_path / f"a{extension}"
        extensions.write(Network(variable for group in groups for variable in group), path)
        model = problog_lite.load(path)
        for atom, expected in enumerated(groups).items():
            assert model.prob(quoted(atom)) == expected, path.read_text()


@pytest.mark.filterwarnings("ignore")
def test_problog_gives_the_same_answers(tmp_path):
    import problog.program

    for seed in range(12):
        groups, path = random_program(seed), tmp_path / "a.pl"
        extensions.write(Network(variable for group in groups for variable in group), path)
        expected = enumerated(groups)
        queries = [
            f"q({n}) :- {atom_text(atom)}. query(q({n}))." for n, atom in enumerate(expected)
        ]
        program = problog.program.PrologString(path.read_text() + "\n".join(queries))
        answers = problog.get_evaluatable().create_from(program).evaluate()
        found = [answers[term] for term in sorted(answers, key=str)]
        assert found == pytest.approx(list(expected.values())), path.read_text()


def test_tables_load_back_exactly():
    for seed in range(60):
        network = random_network(seed, PLAIN + AWKWARD + HARDEST, scale=[1000, 21][seed % 2])
        back = problog_lite.parse(kb_text(network)).context.model.whole()
        for variable in network:
            twin = back[variable.name]
            assert (twin.values, twin.parents) == (variable.values, variable.parents)
            assert twin.cpd == variable.cpd


def test_arcs_load_back():
    for seed in range(60):
        tables = random_network(seed, [*PLAIN, *AWKWARD, "show", "I"])
        network = Network(Variable(v.name, v.values, v.parents, MissingCPD()) for v in tables)
        back = problog_lite.parse(kb_text(network)).context.model.whole()
        assert {v.name: (v.values, v.parents) for v in back} == {
            v.name: (v.values, v.parents) for v in network
        }


def test_the_text_is_as_a_person_would_write_it():
    p = symbol("p")
    rows = tuple((chance, 1 - chance) for chance in (p, 1 - p, F(1, 3), F(0), F(1), F(1, 4)))
    sky = Table(((F(3, 5), F(3, 10), F(1, 10)),))
    network = Network(
        [
            Variable("Smart", TRUE_FALSE, (), Table(((F(3, 10), F(7, 10)),))),
            Variable("Age", ("<5", "mid", "12"), (), sky),
            Variable("Pass", TRUE_FALSE, ("Smart", "Age"), Table(rows)),
            Variable("c", ("0", "1", "2"), (), sky, role=Role.CHOICE),
            rule_head(
                "sun", [GroundRule(F(1), (Condition("c", 0), Condition("Pass", TRUE, False)))]
            ),
            rule_head(
                "fog", [GroundRule(F(1), (Condition("c", 1), Condition("Pass", TRUE, False)))]
            ),
            rule_head("wet", [], [GroundRule(1 - p, (Condition("Age", 1, False),))]),
            Variable("Gas", TRUE_FALSE, ("Smart", "sun"), MissingCPD()),
        ]
    )
    assert kb_text(network) == (
        "param p\n\n"
        "P(Smart) = 0.3\n\n"
        'var Age {"<5", mid, 12}\n'
        "P(Age) = <0.6, 0.3, 0.1>\n\n"
        "table P(Pass | Smart, Age)\n"
        '  T "<5"  p\n'
        "  T mid   (1 - p)\n"
        "  T 12    1/3\n"
        '  F "<5"  0\n'
        "  F mid   1\n"
        "  F 12    0.25\n"
        "end\n\n"
        "0.6::sun ; 0.3::fog :- \\+Pass.\n"
        "wet :- fail.\n"
        "(1 - p)::\\+wet :- Age \\= mid.\n"
        "Smart, sun -> Gas\n"
    )
    assert problog_lite.parse(kb_text(network)).prob("fog | ~Pass") == F(3, 10)


def test_a_joint_stays_a_joint(tmp_path):
    text = "joint A, B\n  T T  0.1\n  T F  0.2\n  F F  0.7\nend\n"
    extensions.write(problog_lite.parse(text).context.model.whole(), tmp_path / "a.kb")
    assert (tmp_path / "a.kb").read_text() == text


def test_problog_gets_predicates_for_values_and_no_built_in_names(tmp_path):
    number = Variable("number", ("low", "<5"), (), Table(((F(1, 3), F(2, 3)),)))
    fail = Variable("fail", ("no", "yes"), ("number",), Table(((F(1), F(0)), (F(1, 5), F(4, 5)))))
    notes = extensions.write(Network([number, fail]), tmp_path / "a.pl")
    assert (tmp_path / "a.pl").read_text() == (
        "1/3::number_2(low) ; 2/3::number_2('<5').\n0.8::fail_2 :- number_2('<5').\n"
    )
    assert "number to number_2, fail to fail_2" in notes[0]
    assert "fail = yes is fail_2" in notes[1]
