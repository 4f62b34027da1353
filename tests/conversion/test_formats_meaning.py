"""A conversion leaves every answer unchanged, `do` included, or is refused."""

from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from possible_worlds import conditional, program_text, program_worlds, random_program
from small_networks import random_network

import problog_lite
from problog_lite.errors import KBError

TABLE_FORMATS = [".bif", ".xml", ".net", ".xdsl", ".uai"]
FORMATS = [".kb", ".pl", *TABLE_FORMATS]
NAMED_FORMATS = [".kb", ".pl", ".bif", ".xml"]


@pytest.fixture
def convert(tmp_path):
    def convert(text, old, new):
        (tmp_path / f"in{old}").write_text(text, encoding="utf-8")
        problog_lite.load(tmp_path / f"in{old}").save(tmp_path / f"out{new}")
        return problog_lite.load(tmp_path / f"out{new}")

    return convert


def sparse_program(random):
    """Five atoms with no cycle, of which some are certain and some can never be derived."""
    program = []
    for atom in range(5):
        for _ in range(random.randint(0, 2)):
            tested = random.sample(range(atom), random.randint(0, min(atom, 2)))
            body = [(each, each < 3 <= atom and random.random() < 0.5) for each in tested]
            heads = [(random.choice([F(1), F(1), F(1, 3)]), atom, False)]
            if atom < 4 and random.random() < 0.15:
                heads = [(F(1, 4), atom, False), (F(1, 2), 4, False)]
            program.append((heads, [body] if body else []))
    return program


@pytest.mark.parametrize("extension", FORMATS)
def test_programs_keep_every_answer(convert, tmp_path, extension):
    refused = 0
    for seed in range(24):
        random = Random(seed)
        clauses = sparse_program(random) if seed % 4 else random_program(random, clauses=6)
        text, old = program_text(clauses), ".kb" if extension == ".pl" else ".pl"
        try:
            back = convert(text, old, extension)
        except KBError as error:
            assert extension in TABLE_FORMATS and "cycle" in error.message
            refused += 1
            continue
        order = list(convert(text, old, ".bif").variables) if extension == ".uai" else []

        def fact(atom, holds=True, order=order):
            if order:
                return f"v{order.index(f'a{atom}')} = {int(not holds)}"
            return f"a{atom}" if holds else f"~a{atom}"

        for _ in range(5):
            done = {a: random.random() < 0.5 for a in random.sample(range(4), random.randint(0, 2))}
            worlds = list(program_worlds(clauses, done=done))
            given = f" | do({', '.join(map(fact, done, done.values()))})" if done else ""
            for atom in range(6):
                expected = conditional(worlds, lambda world, atom=atom: atom in world)
                assert back.prob(fact(atom) + given) == expected, (text, given)
    assert refused <= 6


@pytest.mark.parametrize("extension", FORMATS)
def test_tables_keep_every_answer(convert, extension):
    def fact(index, value):
        if extension == ".uai":
            return f"v{index} = {'abc'.index(value)}"
        return f"V{index}({value})" if extension == ".pl" else f"V{index} = {value}"

    for seed in range(10):
        text, _ = random_network(Random(seed), 4)
        model, back = problog_lite.parse(text), convert(text, ".kb", extension)
        for done, asked in product(range(4), repeat=2):
            others = [f"~{fact(done, v)}" for v in model.variables[f"V{done}"] if v != "b"]
            conditioned = ", ".join([fact(done, "b"), *(others if extension == ".pl" else [])])
            question = f"V{asked} = a | do(V{done} = b)"
            assert back.prob(f"{fact(asked, 'a')} | do({conditioned})") == model.prob(question)
            assert back.prob(fact(asked, "a")) == model.prob(f"V{asked} = a")


@pytest.mark.parametrize("extension", NAMED_FORMATS)
@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("rich. 0.25::lucky. glad :- rich. glad :- lucky.", "glad | do(~rich)", F(1, 4)),
        ("dry. 0.25::mud :- \\+dry.", "mud | do(~dry)", F(1, 4)),
        ("on :- fail. 0.25::lit :- on.", "lit | do(on)", F(1, 4)),
        ("0.5::e(1). 0.25::q :- e(2).", "q | do(e(2))", F(1, 4)),
        ("n(1). n(2). ok(1). 0.25::bad(X) :- n(X), \\+ok(X).", "bad(1) | do(~ok(1))", F(1, 4)),
        ("up. 0.25::a; 0.5::b :- \\+up. c :- a, b.", "c | do(~up, b)", F(1, 4)),
        ("up. 0.5::b. 0.5::c :- (up ; b).", "c | do(~up)", F(1, 4)),
        ("up. a. 0.75::\\+a :- \\+up.", "a | do(~up)", F(1, 4)),
    ],
)
def test_rules_that_only_do_wakes(convert, extension, text, question, answer):
    assert convert(text, ".kb" if extension == ".pl" else ".pl", extension).prob(question) == answer


def test_a_program_saved_as_kb_is_as_written(convert):
    text = "% sheet #2 // a\np(1). /* # */\n0.5::q(X) :- p(X). % it's #3\nquery(q(_)).\n"
    assert convert(text, ".pl", ".kb").loaded.source.text == text


def test_operators_do_not_become_comments(convert):
    back = convert("0.5::a(X) :- X is 6 # 3.\n0.25::b(X) :- X is 9\n  // 2.\n", ".pl", ".kb")
    assert [back.prob(atom) for atom in ("a(5)", "b(4)")] == [F(1, 2), F(1, 4)]
    with pytest.raises(KBError, match="# starts a comment"):
        convert("a(x # y).", ".pl", ".kb")


def test_a_kb_saved_as_problog_keeps_its_comments_and_rules(convert):
    text = (
        "# Who is late\nP(Rain) = 0.5\nvar Bus {early, slow}\nP(Bus) = <0.75, 0.25>\n"
        "// People\nfar(ann). near(bob).\n"
        "0.5::late(X) :- far(X), # by bike\n  \\+ near(X).\n"
        "late(X) :- far(X), Rain, Bus = slow.\nevidence(Rain).\nP(late(ann))\n"
    )
    back = convert(text, ".kb", ".pl")
    written = back.loaded.source.text
    assert "% Who is late\n" in written and "% People\n" in written
    assert "0.5::late(X) :- far(X), % by bike\n  \\+ near(X).\n" in written
    assert "late(X) :- far(X), 'Rain', 'Bus'(slow).\n" in written
    assert back.prob("late(ann)") == F(5, 8)
    assert back.prob("late(bob) | do(far(bob))") == F(1, 4)


def test_value_tests_are_ground_for_problog_or_refused(convert):
    text = "var Die {1, 2, 3}\nP(Die) = <1/3, 1/3, 1/3>\nfair.\nwin :- Die = N, N > 2, \\+fair.\n"
    assert convert(text, ".kb", ".pl").prob("win | do(~fair)") == F(1, 3)
    with pytest.raises(KBError, match="logic variables"):
        convert(text + "beats(M) :- Die = N, N > M.", ".kb", ".pl")


JOINT = "joint A, B\n  T T 0.5\n  F F 0.5\nend\n"


@pytest.mark.parametrize(
    ("text", "extensions", "cause"),
    [
        (JOINT, [".pl", ".dag", *TABLE_FORMATS], "gives only numbers"),
        (JOINT + "c :- A.", [".pl", ".bif"], "gives only numbers"),
        ("0.5::a. b :- a. evidence(b).", [".dag", *TABLE_FORMATS], "hold evidence"),
        ("0.5::a. b :- a.\nobserve b\nquery(a).\nforget all", [".pl"], "under `observe`"),
        ("P(A) = 0.5\nobserve A\n", [".pl", *TABLE_FORMATS], "forget all"),
        ("zero(0). inverse(Y) :- \\+zero(0), Y is 1/0. q :- inverse(_).", [".bif"], "under `do`"),
        ("0.5::b(1). p(X) :- X \\== 2, b(X). q :- p(_).", [".bif"], "under `do`"),
    ],
)
def test_what_a_format_cannot_mean_is_refused(convert, tmp_path, text, extensions, cause):
    for extension in extensions:
        with pytest.raises(KBError, match=cause):
            convert(text, ".kb", extension)
        assert not (tmp_path / f"out{extension}").exists()


def test_forgotten_evidence_does_not_stop_a_conversion(convert):
    assert convert("P(A) = 0.5\nobserve A\nforget all\n", ".kb", ".bif").prob("A") == F(1, 2)


def test_an_endless_program_gives_the_atoms_that_its_query_needs(convert):
    text = "r(0). 0.5::r(T) :- T > 0, S is T - 1, r(S). 0.5::r(T) :- T > 0, S is T - 1, \\+r(S)."
    back = convert(text + " query(r(2)).", ".pl", ".bif")
    assert back.prob("r(1) | do(~r(0))") == F(1, 2)
    with pytest.raises(KBError):
        back.prob("r(3)")
