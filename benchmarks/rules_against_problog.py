"""Compare answers with ProbLog's: python -m benchmarks.rules_against_problog [COUNT]

Runs the test suite's programs, then COUNT random ground programs and COUNT random programs with
logic variables. The exit status is 1 if any answer differs.
"""

import random
import signal
import sys
import warnings
from collections import Counter
from pathlib import Path

from problog import get_evaluatable
from problog.errors import InconsistentEvidenceError, ProbLogError
from problog.program import PrologString

import problog_lite
from problog_lite.errors import ImpossibleEvidenceError

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from possible_worlds import program_text, random_program
from problog_programs import ANSWERED


def ground_program(rng):
    queries = "".join(f"query(a{atom}).\n" for atom in range(6))
    evidence = f"evidence(a{rng.randrange(6)}, {rng.choice(['true', 'false'])})."
    return f"{program_text(random_program(rng))}\n{queries}{evidence}"


def relational_program(rng):
    """p and q may be recursive. r and s may also negate them."""
    lines = ["n(1). n(2). n(3).", *(f"0.{rng.randint(1, 9)}::{name}(1)." for name in "pqrs")]
    lines += [
        f"0.{rng.randint(1, 9)}::e({rng.randint(1, 3)},{rng.randint(1, 3)})." for _ in range(4)
    ]
    for _ in range(5):
        own = rng.choice(["pq", "rs"])
        body = [rng.choice(["e(X,Y)", "e(Y,X)", "n(X), n(Y)"]), f"{rng.choice('pq' + own)}(Y)"]
        tests = ["true", "X < Y", r"X \= Y", r"\+e(X,_)", f"({own[0]}(X) ; e(Y,Y))"]
        body.append(rng.choice(tests + [r"\+p(X)", r"\+ (q(Y), p(X))"] * 2 * (own == "rs")))
        first, second = rng.sample(own, 2)
        head = rng.choice([f"{first}(X)", f"0.6::{first}(X)", f"0.3::{first}(X); 0.5::{second}(Y)"])
        lines.append(f"{head} :- {', '.join(body)}.")
    evidence = (
        f"evidence({rng.choice('pqrs')}({rng.randint(1, 3)}), {rng.choice(['true', 'false'])})."
    )
    return "\n".join([*lines, evidence, *(f"query({name}(_))." for name in "pqrs")])


def ours(text):
    try:
        rows = [row for answer in problog_lite.parse(text).run() for row in answer.rows]
    except ImpossibleEvidenceError:
        return None
    return {atom: float(chance) for atom, chance in rows}


def theirs(text):
    """ProbLog does not finish on some cyclic programs, so it gets two seconds."""
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(2)
    try:
        found = get_evaluatable("sdd").create_from(PrologString(text)).evaluate()
    except InconsistentEvidenceError:
        return None
    finally:
        signal.alarm(0)
    return {str(atom): chance for atom, chance in found.items()}


def give_up(*_):
    raise TimeoutError


def outcome(text):
    try:
        mine, other = ours(text), theirs(text)
    except (ProbLogError, AssertionError, TimeoutError) as error:
        return f"ProbLog raised {type(error).__name__}"
    if mine is None or other is None:
        return "agreed" if mine == other else "differed"
    gaps = [abs(mine.get(atom, 0) - other.get(atom, 0)) for atom in mine | other]
    return "agreed" if max(gaps) < 1e-9 else "differed"


def main(count=300):
    warnings.simplefilter("ignore")
    texts = [text for text, _ in ANSWERED]
    texts += [
        make(random.Random(seed))
        for make in (ground_program, relational_program)
        for seed in range(count)
    ]
    outcomes = Counter()
    for text in texts:
        outcomes[result := outcome(text)] += 1
        if result == "differed":
            print(text, ours(text), theirs(text), sep="\n", end="\n\n")
    print(dict(outcomes))
    return int(outcomes["differed"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
