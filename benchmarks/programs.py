"""Five families of rule programs, whole process, beside ProbLog."""

import json
import random
from itertools import product

from benchmarks.measuring import agree, heading, mean_line, row, run, seconds_text, times


def hmm(size, rng):
    yield "0.5::rain(0)."
    yield r"0.7::rain(T) :- T > 0, S is T-1, rain(S). 0.3::rain(T) :- T > 0, S is T-1, \+rain(S)."
    yield r"0.9::umbrella(T) :- rain(T). 0.2::umbrella(T) :- \+rain(T)."
    for day in range(size):
        yield f"evidence(umbrella({day + 1}), {'true' if rng.random() < 0.5 else 'false'})."
    yield f"query(rain({size}))."


def grid(size, rng):
    for line, step in product(range(size), range(size - 1)):
        yield f"0.{rng.randint(3, 9)}::edge(n{line}_{step}, n{line}_{step + 1})."
        yield f"0.{rng.randint(3, 9)}::edge(n{step}_{line}, n{step + 1}_{line})."
    yield "path(X,Y) :- edge(X,Y). path(X,Y) :- edge(X,Z), path(Z,Y)."
    yield f"query(path(n0_0, n{size - 1}_{size - 1}))."


def smokers(size, rng):
    """Each newcomer befriends two people, chosen in proportion to the friends that they have."""
    friends = {0: {1, 2}, 1: {0}, 2: {0}}
    for newcomer in range(3, size):
        chosen = set()
        while len(chosen) < 2:
            chosen.update(rng.choices(list(friends), [len(each) for each in friends.values()]))
        friends[newcomer] = chosen
        for person in chosen:
            friends[person].add(newcomer)
    for person, others in friends.items():
        yield f"person(p{person})."
        yield from (f"friend(p{person}, p{other})." for other in sorted(others))
    yield "0.3::stress(X) :- person(X). 0.2::influences(X,Y) :- friend(X,Y)."
    yield "smokes(X) :- stress(X). smokes(X) :- influences(Y,X), smokes(Y)."
    yield f"0.4::asthma(X) :- smokes(X). evidence(asthma(p{size - 1})). query(smokes(p1))."


def noisy_or(size, rng):
    for cause in range(size):
        yield f"0.00{rng.randint(1, 9)}::cause({cause})."
        yield f"0.0{rng.randint(1, 9)}::fever :- cause({cause})."
    yield "evidence(fever). query(cause(0))."


def dice(size, rng):
    yield f"{' ; '.join(f'1/6::die(D,{face})' for face in '123456')} :- between(1,{size},D)."
    yield "sum(0,0). sum(N,S) :- N > 0, M is N-1, sum(M,R), die(N,V), S is R+V."
    yield f"query(sum({size}, {rng.randint(3 * size, 4 * size)}))."


SIZES = {
    hmm: (1000, 10_000),
    grid: (8, 14),
    smokers: (16, 20),
    noisy_or: (5000, 20_000),
    dice: (9, 40),
}
_PROBLOG_SECONDS = 60


def write(folder, family, size, seed):
    path = folder / f"{family.__name__}_{size}.pl"
    path.write_text("\n".join(family(size, random.Random(seed))) + "\n")
    return path


def problog(path, repeats=1):
    """The better of its two compilers. The second is stopped once it cannot be the better."""
    sdd = run("problog", "-k", "sdd", path, timeout=_PROBLOG_SECONDS, repeats=repeats)
    ddnnf = run("problog", "-k", "ddnnf", path, timeout=sdd.seconds + 0.5, repeats=repeats)
    return min([each for each in (sdd, ddnnf) if each.finished], default=sdd)


def rule_programs(seed, folder):
    heading(
        "Rule programs, whole process",
        "Program",
        "problog-lite",
        "ProbLog",
        "Ratio",
        "Larger program",
        "problog-lite",
    )
    problog(write(folder, dice, 2, seed))  # This compiles its bytecode. Ours takes the best of two.
    ratios = []
    for family, (size, larger) in SIZES.items():
        path = write(folder, family, size, seed)
        ours, theirs = run("problog-lite", "run", path, "--json", repeats=2), problog(path)
        if theirs.finished:
            agree(
                [json.loads(ours.output)["decimal"]], [float(theirs.output.split()[-1])], path.name
            )
        ratios.append(theirs.seconds / ours.seconds)
        large = run("problog-lite", "run", write(folder, family, larger, seed))
        over = "" if theirs.finished else "over "
        name = family.__name__
        row(
            f"{name} {size}",
            cost(ours),
            over + cost(theirs),
            over + times(ratios[-1]),
            f"{name} {larger}",
            cost(large) if large.finished else "no answer",
        )
    mean_line("Against ProbLog", ratios)


def cost(done):
    return f"{seconds_text(done.seconds)}, {done.megabytes} MB"
