"""Small jobs: a homework run, symbols, the lessons at the prompt, and the graph algorithms."""

import json
import random
from unittest.mock import patch

import networkx

import problog_lite
from benchmarks.measuring import agree, heading, row, run, seconds_text, timed, times
from benchmarks.networks import path_of
from benchmarks.programs import cost, problog
from problog_lite.inference.elimination.arithmetic import Arithmetic
from problog_lite.model.loading import examples

BURGLARY = r"""0.001::burglary. 0.002::earthquake.
0.95::alarm :- burglary, earthquake. 0.94::alarm :- burglary, \+earthquake.
0.29::alarm :- \+burglary, earthquake. 0.001::alarm :- \+burglary, \+earthquake.
0.9::john :- alarm. 0.05::john :- \+alarm. 0.7::mary :- alarm. 0.01::mary :- \+alarm.
evidence(john). evidence(mary). query(burglary).
"""


def whole_process(folder):
    heading("Homework, whole process", "Job", "problog-lite", "ProbLog", "Ratio")
    (path := folder / "burglary.pl").write_text(BURGLARY)
    theirs = problog(path, repeats=10)
    jobs = {
        "Burglary, the same `.pl` file": ("run", path),
        "Burglary, as tables": ("ask", "burglary", "P(Burglary | JohnCalls, MaryCalls)"),
    }
    for title, arguments in jobs.items():
        ours = run("problog-lite", *arguments, "--json", repeats=10)
        agree([json.loads(ours.output)["decimal"]], [float(theirs.output.split()[-1])], title)
        row(title, cost(ours), cost(theirs), times(theirs.seconds / ours.seconds))
    (path := folder / "asia.kb").write_text(symbolic_asia())
    ours = run("problog-lite", "ask", path, "P(lung | xray, dysp)", "--json", repeats=2)
    row("Asia, with all 18 entries symbols", cost(ours) if ours.finished else "no answer", "", "")


def symbolic_asia():
    network = problog_lite.load(path_of("asia")).context.model.whole()
    lines = []
    for variable in network:
        for number, case in enumerate(network.combinations(variable.parents)):
            pairs = zip(variable.parents, case, strict=True)
            given = ", ".join(f"~{parent}" if value else parent for parent, value in pairs)
            event = f"{variable.name} | {given}" if given else variable.name
            symbol = f"{variable.name}{number}"
            lines += [f"param {symbol}", f"P({event}) = {symbol}"]
    return "\n".join(lines)


def lessons():
    """The first pass loads the imports. The second asks a newly loaded model."""
    heading("The lessons' own questions", "Lessons", "Questions", "Slowest", "Which")
    for _ in range(2):
        asked = []
        for name in examples():
            kb = problog_lite.load(name)
            for ask in kb.loaded.asks:
                seconds, _ = timed(lambda kb=kb, ask=ask: str(kb.ask(ask.text)))
                asked.append((seconds, f"{name}: `{ask.text[:50]}`".replace("|", "\\|")))
    row(len(examples()), len(asked), seconds_text(max(asked)[0]), max(asked)[1])


def separation(seed, size=10_000):
    heading(
        f"A d-separation verdict on {size:,} nodes", "Graph", "problog-lite", "networkx", "Ratio"
    )
    rng = random.Random(seed)
    # On deep graphs with many loops networkx does not finish, so there is none here.
    graphs = {
        "A chain": [(n - 1, n) for n in range(1, size)],
        "Two parents each": [(p, n) for n in range(2, size) for p in rng.sample(range(n), 2)],
    }
    for title, arcs in graphs.items():
        kb = problog_lite.parse("\n".join(f"X{parent} -> X{child}" for parent, child in arcs))
        graph = kb.to_networkx()
        claims = [[f"X{n}" for n in rng.sample(range(size), 7)] for _ in range(10)]
        ours = [timed(lambda c=c, kb=kb: bool(kb.dsep(c[0], c[1], c[2:]))) for c in claims]
        theirs = [timed(networkx.is_d_separator, graph, c[0], c[1], set(c[2:])) for c in claims]
        agree([verdict for _, verdict in ours], [verdict for _, verdict in theirs], title)
        mine, other = (sum(seconds for seconds, _ in runs) / len(claims) for runs in (ours, theirs))
        row(title, seconds_text(mine), seconds_text(other), times(other / mine))


def marginals(seed, size=600):
    heading(
        "Multiplications on a polytree with every leaf observed",
        "Variables",
        "One posterior",
        "`marginals`",
        "Ratio",
    )
    rng = random.Random(seed)
    parents = {node: [] for node in range(size)}
    for node in range(1, size):
        other = rng.randrange(node)
        child, parent = (
            (other, node) if rng.random() < 0.4 and len(parents[other]) < 3 else (node, other)
        )
        parents[child].append(parent)
    lines = []
    for node, above in parents.items():
        given = ", ".join(f"X{parent}" for parent in above)
        chance = rng.randint(1, 9)
        if above:
            lines.append(f"P(X{node} | {given}) = 0.{chance}")
        lines.append(f"P(X{node} | otherwise) = 0.{rng.randint(1, 9)}")
    kb = problog_lite.parse("\n".join(lines))
    inner = {parent for above in parents.values() for parent in above}
    evidence = ", ".join(f"X{node}" for node in parents if node not in inner)
    one, every = (
        multiplications(kb, f"{asked} | {evidence}")
        for asked in (f"dist X{min(inner)}", "marginals")
    )
    row(size, f"{one:,}", f"{every:,}", times(every / one))


def multiplications(kb, question):
    """The last argument of each `sum_product` is its number of terms."""
    original = Arithmetic.sum_product
    with patch.object(Arithmetic, "sum_product", autospec=True, side_effect=original) as spy:
        kb.ask(question)
    return sum(call.args[-1] for call in spy.call_args_list)
