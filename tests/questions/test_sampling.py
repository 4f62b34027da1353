"""`sample`, with a homework's numbers and with many random ones."""

import random
from fractions import Fraction
from statistics import mean, stdev

import pytest
from small_networks import conditions, mass, random_network

import problog_lite
from problog_lite import KBError

METHODS = ["prior", "rejection", "weighting", "gibbs"]
SPRINKLER = """
P(C) = 0.5
P(S | C) = 0.1
P(S | ~C) = 0.5
P(R | C) = 0.8
P(R | ~C) = 0.2
table P(W | S, R)
  T T 0.99
  T F 0.9
  F T 0.9
  F F 0
end
"""
COPY = "P(A) = 0.5\nP(B | A) = 1\nP(B | ~A) = 0"


def ask(text, question):
    return problog_lite.parse(text).ask(question)


def is_near(answer, exact):
    return abs(answer.decimal - exact) < 4 * answer.standard_error < 0.1


def test_the_published_prior_sample():
    [sample] = ask(SPRINKLER, "sample P(R) by prior using 0.5, 0.5, 0.5, 0.5").json()["drawn"]
    assert sample["values"] == {"C": "true", "S": "false", "R": "true", "W": "true"}


def test_the_published_weight():
    answer = ask(SPRINKLER, "sample P(R | C, W) by likelihood weighting using .5, .5, .05, .1")
    assert [sample.weight for sample in answer.drawn] == [Fraction("0.45"), Fraction("0.495")]
    assert "0.5 × 0.9 = 0.45" in str(answer)


def test_the_published_rejection_estimate():
    numbers = ["0, 0, 0, 0"] * 8 + ["0, 0, 1, 0"] * 19 + ["0, 1"] * 73
    answer = ask(SPRINKLER, f"sample P(R | S) by rejection using {', '.join(numbers)}")
    assert (answer.samples, answer.tally.kept, answer.numbers[0]) == (100, 27, Fraction(8, 27))


def test_prior_sampling_finishes_a_sample_that_rejection_stops():
    using = "using 0, 1, 0, 0, 0, 0, 0, 0"
    prior, rejection = (ask(SPRINKLER, f"sample P(R | S) by {m} {using}") for m in METHODS[:2])
    assert (len(prior.drawn[0].draws), prior.unused) == (4, 0)
    assert (len(rejection.drawn[0].draws), rejection.unused) == (2, 2)


@pytest.mark.parametrize(("number", "value"), [(0, "b"), (0.3, "b"), (0.31, "c"), (1, "c")])
def test_intervals_close_on_the_right_and_skip_impossible_values(number, value):
    answer = ask("var G {a, b, c, d}\nP(G) = <0, 0.3, 0.7, 0>", f"sample P(G) using {number}")
    assert answer.json()["fraction"][value] == "1"


def test_each_gibbs_conditional_is_the_posterior_given_all_the_rest():
    rng = random.Random(1)
    for _ in range(10):
        text, joint = random_network(rng, 4, weights=(1, 2, 5))
        numbers = ", ".join(f"{rng.random():.2f}" for _ in range(9))
        answer = ask(text, f"sample P(V0 | V2 = a) by gibbs using {numbers}")
        assert [step.draws[0].name for step in answer.drawn] == ["V0", "V1", "V3"] * 2
        for step in answer.drawn:
            [draw] = step.draws
            rest = [(int(n[1]), value) for n, value in step.values.items() if n != draw.name]
            for value, chance in enumerate(draw.row):
                assert chance == mass(joint, (int(draw.name[1]), value), *rest) / mass(joint, *rest)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "asked",
    [
        "R | S, W",
        "S | W",
        "S or R | C",
        "C | S or R",
        "W | do(S), ~C",
        "C | likelihood(W, 4, 1)",
        "C | P(W) = 0.2",
    ],
)
def test_every_kind_of_question_is_estimated_and_replayed(method, asked):
    kb = problog_lite.parse(SPRINKLER)
    answer = kb.ask(f"sample P({asked}) by {method}")
    assert answer.exact[0] == kb.prob(asked)
    assert is_near(answer, float(answer.exact[0]))
    replayed = kb.ask(f"sample P({asked}) by {method} using {'0.05, ' * 9} 0.7, 0.05, 0, 0, 0, 0")
    assert "Estimate: " in str(replayed)
    assert replayed.json()["decimal"] == pytest.approx(float(replayed.numbers[0]))


@pytest.mark.parametrize("method", METHODS[1:])
def test_the_standard_error_is_the_spread_over_seeds(method):
    kb = problog_lite.parse("P(A) = .4\nP(B|A) = .95\nP(B|~A) = .05\nP(C|B) = .6\nP(C|~B) = .2")
    answers = [kb.ask(f"sample P(A | C) by {method} samples 2000 seed {s}") for s in range(40)]
    spread = stdev(answer.decimal for answer in answers)
    assert 0.7 < mean(answer.standard_error for answer in answers) / spread < 1.4
    assert abs(mean(answer.decimal for answer in answers) - 0.232 / 0.364) < spread / 2


@pytest.mark.parametrize("method", METHODS)
def test_samples_that_all_agree_still_have_an_error(method):
    answer = ask("P(A) = 1e-9", f"sample P(A) by {method} samples 100")
    assert answer.decimal == 0 < answer.standard_error


def test_doubtful_estimates_say_so():
    rare = "P(A) = 1e-9\nP(B | A) = 1\nP(B | ~A) = 1e-12"
    assert "missed a rare case" in str(ask(rare, "sample P(A | B)"))
    sticky = "P(A) = 0.5\nP(B | A) = 0.99999\nP(B | ~A) = 0.00001"
    answer = ask(sticky, "sample P(B) by gibbs")
    assert "seldom changed" in str(answer)
    assert answer.standard_error > 0.04


def test_a_seed_repeats_and_is_shown():
    first, again, other = (ask(SPRINKLER, f"sample P(R | W) {s}") for s in ("", "seed 0", "seed 1"))
    assert first.decimal == again.decimal != other.decimal
    assert "likelihood weighting with seed 0" in str(first)


@pytest.mark.parametrize(
    "text",
    [
        "P(a) = 0.5\nP(b | a) = 3e-400\nP(b | ~a) = 1e-400",
        "0.5::a.\n(3/10^400)::b :- a.\n(1/10^400)::b :- \\+a.",
    ],
)
@pytest.mark.parametrize("method", ["weighting samples 70000", "gibbs"])
def test_tiny_weights_do_not_underflow(text, method):
    assert is_near(ask(text, f"sample P(a | b) by {method}"), 0.75)


@pytest.mark.parametrize(
    ("text", "asked", "exact"),
    [
        ("0.5::z.\n0.001::a :- between(1, 2000, I), z.", "z | ~a", 1 / (1 + 0.999**-2000)),
        ("0.2::a.\n0.3::b.\n0.5::a :- b.\n0.5::b :- a.", "a", 1 - 0.8 * 0.85),
        ("0.8::a.\n0.5::c.\n0.5::\\+a :- c.", "c | a", 1 / 3),
        ("0.3::a; 0.5::b.\nc :- a.\n0.5::c :- b.", "a | c", 0.3 / 0.55),
    ],
)
def test_programs_of_rules(text, asked, exact):
    assert is_near(ask(text, f"sample P({asked})"), exact)


def test_the_exact_value_is_left_out_where_it_is_dear():
    rng = random.Random(1)
    lines = [f"P(A{i}) = 0.5" for i in range(60)]
    for index in range(400):
        first, second = rng.sample(range(60), 2)
        lines += [f"P(B{index} | A{first}, A{second}) = 0.51", f"P(B{index} | otherwise) = 0.5"]
    seen = ", ".join(f"B{index}" for index in range(400))
    answer = ask("\n".join(lines), f"sample P(A0 | {seen}) samples 1000")
    assert answer.json()["exact"] is None
    assert 0.4 < answer.decimal < 0.65


def is_connected(states):
    reached = [states.pop()]
    for state in reached:
        near = {s for s in states if sum(a != b for a, b in zip(s, state, strict=True)) == 1}
        states -= near
        reached += near
    return not states


def test_gibbs_is_refused_just_when_the_possible_states_fall_apart():
    rng, verdicts = random.Random(2), []
    for _ in range(80):
        text, joint = random_network(rng, 5, weights=(0, 0, 1, 2))
        seen = [(4, rng.choice([world for world in joint if joint[world]])[4])]
        states = {world for world, p in joint.items() if p and world[4] == seen[0][1]}
        question = f"sample P(V0 = a, V1 = a, V2 = a, V3 = a | {conditions(seen)}) by gibbs"
        verdicts.append(is_connected(states))
        if verdicts[-1]:
            exact = mass(joint, *((i, 0) for i in range(4)), *seen) / mass(joint, *seen)
            answer = ask(text, f"{question} samples 2000")
            assert abs(answer.decimal - exact) < 4 * answer.standard_error
        else:
            with pytest.raises(KBError, match=r"would trap.*by weighting"):
                ask(text, question)
    assert 10 < sum(verdicts) < 70


@pytest.mark.parametrize(
    ("text", "question", "message"),
    [
        (SPRINKLER, "P(R) by prior using 0.5, 0.5", "Too few .* at R in sample 1"),
        (SPRINKLER, "P(R | S, W) samples 2 using 0.5, 0.5, 0.5", "at R in sample 2"),
        (SPRINKLER, "P(R | S, W) by gibbs using 0.5, 0.5", "at C in step 1"),
        (SPRINKLER, "P(R | W) by gibbs using 1, 1, 1, 1", "start"),
        (SPRINKLER, "P(R | S) by rejection using 0.5, 0.5", "no accepted samples"),
        (SPRINKLER, "P(R | W) using 1, 1, 1", "weight 0 at W"),
        ("P(A) = 1e-12", "P(A | A) by rejection", "no accepted samples"),
        (SPRINKLER, "P(C | W, ~S, ~R)", "evidence is impossible"),
        (SPRINKLER, "P(R) using 1.5", "between 0 and 1"),
        (SPRINKLER, "P(R) seed 1 using 0.5", "seed"),
        (SPRINKLER, "P(R) samples 0", "whole number"),
        (SPRINKLER, "P(R) seed 0.5", "whole number"),
        (SPRINKLER, "P(R) samples 1e15", "limit"),
        (SPRINKLER, "P(R) by gibs", "Did you mean gibbs"),
        (COPY, "P(B) by gibbs using 0.5, 0.5, 0.5", "by weighting"),
        (SPRINKLER, "P(R | C, S, R, W) samples 1e15 using 0.5", "limit"),
        ("P(A) = 0.5", "P(A | A) by gibbs using 0.5", "nothing to resample"),
        ("param p\nP(A) = p", "P(A)", "where p ="),
        ("A -> B", "P(B)", "no numbers"),
        ("0.2::a.\n0.3::b.\na :- b.\nb :- a.", "P(a) using 0.5", "cycle"),
    ],
)
def test_bad_input(text, question, message):
    with pytest.raises(KBError, match=message):
        ask(text, f"sample {question}")
